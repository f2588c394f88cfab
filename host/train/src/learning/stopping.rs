//! Early stopping: trains until a score stops rising, and keeps the weights that scored best.

use super::checkpoint;
use super::fit::Run;
use super::optimizer::Optimizer;
use super::plan::Source;
use crate::cache;
use crate::network::Model;
use anyhow::{Context, Result};
use std::fs;

#[derive(Clone, Copy)]
pub struct Stopping {
    /// The schedule is scored after each of this many equal parts.
    pub epochs: usize,
    /// How many epochs in a row may fail to beat the best, once the warm-up is over.
    pub patience: usize,
}

impl Stopping {
    /// Leaves `model` with its best weights, and gives the score after each epoch.
    pub fn fit(
        self,
        run: &Run,
        model: &dyn Model,
        sources: &[Source],
        score: impl Fn() -> Result<f64>,
    ) -> Result<Vec<f64>> {
        let [best, stored] =
            ["best.safetensors", "scores.json"].map(|name| run.checkpoint.with_file_name(name));
        let mut scores: Vec<f64> = match stored.exists() {
            true => serde_json::from_slice(&fs::read(&stored)?)
                .with_context(|| stored.display().to_string())?,
            false => Vec::new(),
        };
        let steps = run.steps(sources);
        while !self.is_over(&scores, run.schedule.warm_up) {
            let epoch = scores.len() + 1;
            run.fit_until(model, sources, steps * epoch / self.epochs)?;
            let score = score()?;
            eprintln!("{}: {score:.1} after epoch {epoch}", run.name);
            scores.push(score);
            if best_epoch(&scores) == epoch {
                checkpoint::save(&best, model.parameters(), &Optimizer::default())?;
            }
            cache::replace(&stored, &serde_json::to_vec(&scores)?)?;
        }
        checkpoint::load(&best, model.parameters())?;
        Ok(scores)
    }

    fn is_over(self, scores: &[f64], warm_up: f64) -> bool {
        let warming = (warm_up * self.epochs as f64).ceil() as usize;
        // A model that has found nothing yet has not begun to rise.
        let has_risen = scores.iter().any(|&score| score > 0.0);
        scores.len() >= self.epochs
            || has_risen && scores.len() >= best_epoch(scores).max(warming) + self.patience
    }
}

/// The first with the highest score, counted from 1.
fn best_epoch(scores: &[f64]) -> usize {
    let highest = scores.iter().copied().fold(f64::MIN, f64::max);
    1 + scores.iter().take_while(|&&score| score < highest).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_ends_when_its_patience_or_its_epochs_do() {
        let stopping = Stopping {
            epochs: 6,
            patience: 2,
        };
        for (scores, warm_up, is_over) in [
            (&[][..], 0.0, false),
            (&[5.0, 7.0, 6.0], 0.0, false),
            (&[5.0, 7.0, 6.0, 7.0], 0.0, true),
            (&[5.0, 7.0, 6.0, 7.5], 0.0, false),
            (&[5.0, 7.0, 6.0, 6.0], 0.5, false),
            (&[0.0; 5], 0.0, false),
            (&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0], 0.0, true),
        ] {
            assert_eq!(stopping.is_over(scores, warm_up), is_over, "{scores:?}");
        }
    }
}
