//! The training loop that every model shares.

use super::checkpoint;
use super::optimizer::Optimizer;
use crate::network::batch::{Batch, Example, group};
use crate::network::head::{self, Dropout};
use crate::network::{Model, sparsity};
use crate::recipe::Schedule;
use crate::{cache, progress};
use anyhow::{Result, ensure};
use fastrand::Rng;
use std::path::Path;
use std::time::{Duration, Instant};
use tch::{Kind, Reduction, Tensor};

/// Checkpoints are a minute apart for each this many trained weights, so that writing them costs little.
const WEIGHTS_A_MINUTE: usize = 20_000_000;

/// Sentences are sorted by length this many batches at a time.
const POOL_BATCHES: usize = 400;

/// Examples, and their weight in the mix.
pub struct Source {
    pub examples: Vec<Example>,
    pub weight: f64,
}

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
        self.plan(sources).len()
    }

    pub fn fit_until(&self, model: &dyn Model, sources: &[Source], last_step: usize) -> Result<()> {
        let lock = cache::lock_file(self.checkpoint)?;
        lock.lock()?;
        let parameters = model.parameters();
        let mut optimizer = match self.checkpoint.exists() {
            true => checkpoint::load(self.checkpoint, parameters)?,
            false => Optimizer::default(),
        };
        let batches = self.plan(sources);
        let end = batches.len().min(last_step);
        let weights: usize = parameters.trained().map(|(_, tensor)| tensor.numel()).sum();
        let pause = Duration::from_mins(weights.div_ceil(WEIGHTS_A_MINUTE) as u64);
        let bar = progress::bar(self.name, batches.len()).with_position(optimizer.steps as u64);
        let (mut since, mut losses, mut sentences) = (Instant::now(), Vec::new(), 0);
        for (step, examples) in batches.iter().enumerate().take(end).skip(optimizer.steps) {
            tch::manual_seed(self.seed.wrapping_add(step as u64) as i64);
            let [labels, opinions, supertags, density] = self.losses(model, examples);
            (&labels
                + &opinions
                + &supertags * self.schedule.supertag_weight
                + density * self.schedule.sparsity)
                .backward();
            optimizer.step(
                parameters,
                self.schedule,
                pace(step, batches.len(), self.schedule),
            );
            losses.push(Tensor::stack(
                &[labels.detach(), opinions.detach(), supertags.detach()],
                0,
            ));
            sentences += examples.len();
            bar.inc(1);

            if since.elapsed() >= pause || step + 1 == end {
                let mean = Tensor::stack(&losses, 0).mean_dim(0, false, None);
                let [labels, opinions, supertags] =
                    [0, 1, 2].map(|index| mean.double_value(&[index]));
                ensure!(
                    (labels + opinions + supertags).is_finite(),
                    "{} diverged: lower its rates",
                    self.name
                );
                // Only a run that goes on needs its moments, so their absence marks the end.
                if step + 1 == batches.len() {
                    optimizer.moments.clear();
                }
                checkpoint::save(self.checkpoint, parameters, &optimizer)?;
                let speed = sentences as f64 / since.elapsed().as_secs_f64();
                bar.suspend(|| {
                    eprintln!("{}: step {} of {}, label loss {labels:.4}, opinion loss {opinions:.4}, supertag loss {supertags:.3}, {speed:.0} sentences a second", self.name, step + 1, batches.len());
                });
                (since, losses, sentences) = (Instant::now(), Vec::new(), 0);
            }
        }
        bar.finish_and_clear();
        Ok(())
    }

    /// Every batch of the run. Each source is gone through whole before any of it repeats.
    fn plan<'s>(&self, sources: &'s [Source]) -> Vec<Vec<&'s Example>> {
        let mut random = Rng::with_seed(self.seed);
        let sources: Vec<_> = sources
            .iter()
            .filter(|source| !source.examples.is_empty())
            .collect();
        let total_weight: f64 = sources.iter().map(|source| source.weight).sum();
        let mut timed = Vec::new();
        for source in sources {
            let count =
                (self.schedule.sentences as f64 * source.weight / total_weight).round() as usize;
            let mut order: Vec<_> = source.examples.iter().collect();
            for draw in 0..count {
                if draw % order.len() == 0 {
                    random.shuffle(&mut order);
                }
                timed.push((
                    (draw as f64 + 0.5) / count as f64,
                    order[draw % order.len()],
                ));
            }
        }
        timed.sort_by(|left, right| left.0.total_cmp(&right.0));
        let mut drawn: Vec<_> = timed.into_iter().map(|(_, example)| example).collect();

        let pieces: usize = drawn.iter().map(|example| example.len()).sum();
        let pools = pieces
            .div_ceil(POOL_BATCHES * self.schedule.batch_pieces)
            .max(1);
        let pool_size = drawn.len().div_ceil(pools).max(1);
        let shuffled_batches = |pool: &mut [&'s Example]| {
            random.shuffle(pool);
            let mut batches = group(pool, self.schedule.batch_pieces, |example| example.len());
            random.shuffle(&mut batches);
            batches
        };
        drawn
            .chunks_mut(pool_size)
            .flat_map(shuffled_batches)
            .collect()
    }

    /// The losses of aspect labels, opinions, supertags and hidden units that fire. The first is measured
    /// from the targets' own entropy, so that it is 0 when the model agrees with soft labels.
    fn losses(&self, model: &dyn Model, examples: &[&Example]) -> [Tensor; 4] {
        let mut batch = Batch::new(examples, model.parameters().hardware);
        if self.schedule.masking > 0.0 {
            let hidden = batch
                .ids
                .to_kind(Kind::Float)
                .rand_like()
                .lt(self.schedule.masking);
            batch.ids = batch
                .ids
                .masked_fill(&hidden, i64::from(model.mask_piece()));
        }
        let dropout = Dropout {
            layers: self.schedule.dropout,
            head: self.schedule.head_dropout,
        };
        let output = head::forward(model, &batch, dropout);
        let divergence =
            output
                .label_logits
                .log_softmax(-1, None)
                .kl_div(&batch.labels, Reduction::Sum, false);
        let labels = divergence / self.schedule.batch_pieces as f64;
        let opinions = output.opinions.map_or_else(
            || labels.zeros_like(),
            |output| {
                output.loss(examples, self.schedule.topic_weight)
                    / self.schedule.batch_pieces as f64
            },
        );

        let targets = batch.supertags.view(-1);
        let supertags = match output.supertag_vectors.zip(batch.tagged) {
            None => labels.zeros_like(),
            Some((vectors, tagged)) => {
                head::supertag_logits(model, &vectors.flatten(0, 1).index_select(0, &tagged))
                    .cross_entropy_for_logits(&targets.index_select(0, &tagged))
            }
        };
        let layers = output.units.iter().filter(|_| self.schedule.sparsity > 0.0);
        let density = layers.fold(labels.zeros_like(), |sum, units| {
            sum + sparsity::density(units) / output.units.len() as f64
        });
        [labels, opinions, supertags, density]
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
