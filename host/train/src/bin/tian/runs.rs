//! Stored runs, picked out and pooled for the tables.

use super::outcome::{Counts, Outcome};
use super::statistics::mean;
use std::collections::BTreeMap;
use tagtone_train::network::systems::System;

pub struct Runs<'a>(pub Vec<&'a Outcome>);

impl Runs<'_> {
    fn filter(&self, keeps: impl Fn(&Outcome) -> bool) -> Self {
        Self(self.0.iter().copied().filter(|run| keeps(run)).collect())
    }

    pub fn of(&self, encoder: &str, system: System) -> Self {
        self.filter(|run| run.cell.encoder == encoder && run.cell.system == system)
    }

    pub fn on(&self, set: &str) -> Self {
        self.filter(|run| run.cell.set == set)
    }

    fn has(&self, seed: u64, fold: Option<usize>) -> bool {
        self.0
            .iter()
            .any(|run| (run.cell.seed, run.cell.fold) == (seed, fold))
    }

    pub fn shared_with(&self, other: &Self) -> Self {
        self.filter(|run| other.has(run.cell.seed, run.cell.fold))
    }

    pub fn mean(&self, value: impl Fn(&Outcome) -> f64) -> Option<f64> {
        (!self.0.is_empty()).then(|| mean(&Vec::from_iter(self.0.iter().map(|run| value(run)))))
    }

    /// Each seed's sentences, pooled over the folds that every seed has.
    pub fn by_seed(&self, keeps: fn(&Outcome, usize) -> bool) -> BTreeMap<u64, Vec<Counts>> {
        let mut complete = self
            .filter(|run| {
                self.0
                    .iter()
                    .all(|other| self.has(other.cell.seed, run.cell.fold))
            })
            .0;
        complete.sort_by_key(|run| run.cell.fold);
        let mut seeds = BTreeMap::<_, Vec<_>>::new();
        for run in complete {
            let kept = run
                .test
                .iter()
                .enumerate()
                .filter(|&(index, _)| keeps(run, index));
            seeds
                .entry(run.cell.seed)
                .or_default()
                .extend(kept.map(|(_, counts)| counts));
        }
        seeds
    }
}
