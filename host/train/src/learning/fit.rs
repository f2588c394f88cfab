//! The training loop that every model shares.

use super::optimizer::Optimizer;
use super::plan::{self, Source};
use super::{checkpoint, losses};
use crate::network::Model;
use crate::recipe::Schedule;
use crate::{cache, progress};
use anyhow::{Result, ensure};
use std::path::Path;
use std::time::{Duration, Instant};
use tch::Tensor;

/// Checkpoints are a minute apart for each this many trained weights, so that writing them costs little.
const WEIGHTS_A_MINUTE: usize = 20_000_000;

pub struct Run<'a> {
    pub name: &'a str,
    pub schedule: &'a Schedule,
    pub seed: u64,
    /// Where the run is saved as it goes, and resumed from.
    pub checkpoint: &'a Path,
}

impl Run<'_> {
    /// Gives `model` its stored weights, and says whether they are those of the last step.
    pub fn load_if_ended(&self, model: &dyn Model) -> Result<bool> {
        Ok(self.checkpoint.exists()
            && checkpoint::load(self.checkpoint, model.parameters())?
                .moments
                .is_empty())
    }

    /// Trains `model` to the end of the schedule. The result does not depend on interruptions.
    pub fn fit(&self, model: &dyn Model, sources: &[Source]) -> Result<()> {
        self.fit_until(model, sources, usize::MAX)
    }

    pub fn steps(&self, sources: &[Source]) -> usize {
        let batches = plan::batches(sources, self.schedule, self.seed);
        batches.len().div_ceil(self.batches_a_step())
    }

    fn batches_a_step(&self) -> usize {
        self.schedule.batches_a_step.unwrap_or(1)
    }

    pub fn fit_until(&self, model: &dyn Model, sources: &[Source], last_step: usize) -> Result<()> {
        let lock = cache::lock_file(self.checkpoint)?;
        lock.lock()?;
        let (parameters, schedule) = (model.parameters(), self.schedule);
        let mut optimizer = match self.checkpoint.exists() {
            true => checkpoint::load(self.checkpoint, parameters)?,
            false => Optimizer::default(),
        };
        let batches = plan::batches(sources, schedule, self.seed);
        let steps = batches.chunks(self.batches_a_step());
        let (count, end) = (steps.len(), steps.len().min(last_step));
        let weights: usize = parameters.trained().map(|(_, tensor)| tensor.numel()).sum();
        let pause = Duration::from_mins(weights.div_ceil(WEIGHTS_A_MINUTE) as u64);
        let bar = progress::bar(self.name, count).with_position(optimizer.steps as u64);
        let (mut since, mut history, mut sentences) = (Instant::now(), Vec::new(), 0);
        for (step, batches) in steps.enumerate().take(end).skip(optimizer.steps) {
            tch::manual_seed(self.seed.wrapping_add(step as u64) as i64);
            for examples in batches {
                let losses = losses::losses(model, examples, schedule);
                let weighted = losses.iter().zip(losses::weights(schedule));
                let total: Tensor = weighted.map(|(loss, weight)| loss * weight).sum();
                (total / batches.len() as f64).backward();
                history.push(Tensor::stack(&losses, 0).detach());
                sentences += examples.len();
            }
            optimizer.step(parameters, schedule, pace(step, count, schedule));
            bar.inc(1);

            if since.elapsed() >= pause || step + 1 == end {
                let means =
                    Vec::<f32>::try_from(Tensor::stack(&history, 0).mean_dim(0, false, None))?;
                ensure!(
                    means.iter().all(|mean| mean.is_finite()),
                    "{} diverged: lower its rates",
                    self.name
                );
                // Only a run that goes on needs its moments, so their absence marks the end.
                if step + 1 == count {
                    optimizer.moments.clear();
                }
                checkpoint::save(self.checkpoint, parameters, &optimizer)?;
                let speed = sentences as f64 / since.elapsed().as_secs_f64();
                let named = losses::NAMES
                    .iter()
                    .zip(means)
                    .filter(|&(_, mean)| mean != 0.0);
                let named = Vec::from_iter(named.map(|(name, mean)| format!("{name} {mean:.4}")))
                    .join(", ");
                bar.suspend(|| {
                    eprintln!(
                        "{}: step {} of {count}, {speed:.0} sentences a second, losses: {named}",
                        self.name,
                        step + 1
                    );
                });
                (since, history, sentences) = (Instant::now(), Vec::new(), 0);
            }
        }
        bar.finish_and_clear();
        Ok(())
    }
}

/// The share of the full rate at a step: up in a line during the warm-up, then level or down in a line.
fn pace(step: usize, steps: usize, schedule: &Schedule) -> f64 {
    let done = (step as f64 + 0.5) / steps as f64;
    let after = match schedule.holds_rate {
        true => 1.0,
        false => (1.0 - done) / (1.0 - schedule.warm_up),
    };
    (done / schedule.warm_up).min(after)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rate_rises_and_then_falls_or_holds() {
        let text = "sentences = 1\nbatch_pieces = 1\nrate = 1\nwarm_up = 0.5\nsupertag_weight = 0";
        let mut schedule: Schedule = toml::from_str(text).unwrap();
        let paces = |schedule: &Schedule| [0, 1, 2, 3].map(|step| pace(step, 4, schedule));
        assert_eq!(paces(&schedule), [0.25, 0.75, 0.75, 0.25]);
        schedule.holds_rate = true;
        assert_eq!(paces(&schedule), [0.25, 0.75, 1.0, 1.0]);
    }
}
