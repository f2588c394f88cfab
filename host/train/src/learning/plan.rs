//! Which examples each step of a run learns from.

use crate::network::batch::{Example, group};
use crate::recipe::Schedule;
use fastrand::Rng;

/// Sentences are sorted by length this many batches at a time.
const POOL_BATCHES: usize = 400;

/// Examples, and their weight in the mix.
pub struct Source {
    pub examples: Vec<Example>,
    pub weight: f64,
}

/// Every batch of a run.
pub fn batches<'s>(sources: &'s [Source], schedule: &Schedule, seed: u64) -> Vec<Vec<&'s Example>> {
    let mut random = Rng::with_seed(seed);
    let mut drawn = draw(sources, schedule, &mut random);
    let pieces: usize = drawn.iter().map(|example| example.len()).sum();
    if schedule.neighbours.is_some() {
        let mut so_far = 0;
        let is_same_batch = |last: &&Example, _: &&Example| {
            so_far += last.len();
            so_far / schedule.batch_pieces == (so_far - last.len()) / schedule.batch_pieces
        };
        return drawn.chunk_by(is_same_batch).map(Vec::from).collect();
    }
    let pools = pieces.div_ceil(POOL_BATCHES * schedule.batch_pieces).max(1);
    let pool_size = drawn.len().div_ceil(pools).max(1);
    let shuffled_batches = |pool: &mut [&'s Example]| {
        random.shuffle(pool);
        let mut batches = group(pool, schedule.batch_pieces, |example| example.len());
        random.shuffle(&mut batches);
        batches
    };
    drawn
        .chunks_mut(pool_size)
        .flat_map(shuffled_batches)
        .collect()
}

/// Each source is spread evenly over the run, and is gone through whole before any of it repeats.
fn draw<'s>(sources: &'s [Source], schedule: &Schedule, random: &mut Rng) -> Vec<&'s Example> {
    let sources = sources.iter().filter(|source| !source.examples.is_empty());
    let total_weight: f64 = sources.clone().map(|source| source.weight).sum();
    let together = schedule.neighbours.unwrap_or(1);
    let mut timed = Vec::new();
    for source in sources {
        let count = (schedule.sentences as f64 * source.weight / total_weight).round() as usize;
        let mut drawn = 0;
        while drawn < count {
            // Each pass cuts the source in other places.
            let (first, rest) =
                (source.examples).split_at(random.usize(..together.min(source.examples.len())));
            let mut runs = Vec::from_iter(rest.chunks(together).chain([first]));
            random.shuffle(&mut runs);
            for run in runs {
                let run = &run[..run.len().min(count - drawn)];
                timed.push(((drawn as f64 + 0.5) / count as f64, run));
                drawn += run.len();
            }
        }
    }
    timed.sort_by(|left, right| left.0.total_cmp(&right.0));
    timed.into_iter().flat_map(|(_, run)| run).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_example_comes_as_often_as_any_and_neighbours_stay_together() {
        let mut examples = vec![Example::default(); 40];
        (0..)
            .zip(&mut examples)
            .for_each(|(id, example)| example.pieces.ids = vec![id; 3]);
        let sources = [Source {
            examples,
            weight: 1.0,
        }];
        for (neighbours, following) in [(None, 0..20), (Some(8), 65..80)] {
            let schedule = Schedule {
                sentences: 80,
                batch_pieces: 12,
                neighbours,
                ..Schedule::default()
            };
            let batches = batches(&sources, &schedule, 1);
            assert!(batches.iter().all(|batch| batch.len() == 4));
            let mut ids =
                Vec::from_iter(batches.concat().iter().map(|example| example.pieces.ids[0]));
            let count = ids
                .array_windows()
                .filter(|[last, next]| last + 1 == *next)
                .count();
            assert!(following.contains(&count), "{count}");
            ids.sort();
            assert_eq!(ids, Vec::from_iter((0..80).map(|index| index / 2)));
        }
    }
}
