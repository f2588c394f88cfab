//! The paper's data sets, and its protocol for splitting them.

use super::grid::SetFiles;
use anyhow::{Result, ensure};
use fastrand::Rng;
use std::ops::Range;
use tagtone_corpus::Labelled;

/// One sentence in this many is for development.
const DEVELOPMENT_ONE_IN: usize = 10;

pub struct Set {
    /// The training file's sentences, then each test file's.
    pub records: Vec<Labelled>,
    tests: Vec<Range<usize>>,
}

/// Indices into a set's records.
pub struct Split {
    pub train: Vec<usize>,
    pub dev: Vec<usize>,
    pub test: Vec<usize>,
}

impl Set {
    pub fn read(files: &SetFiles) -> Result<Self> {
        let mut records = files
            .train
            .as_deref()
            .map(tagtone_corpus::read)
            .transpose()?
            .unwrap_or_default();
        let mut tests = Vec::new();
        for path in &files.test {
            let start = records.len();
            records.extend(tagtone_corpus::read(path)?);
            tests.push(start..records.len());
        }
        let mut counts = [records.len(), 0, 0, 0];
        records
            .iter()
            .flat_map(|record| &record.spans)
            .for_each(|span| counts[1 + span.polarity as usize] += 1);
        ensure!(
            counts == files.counts,
            "its counts are {counts:?}, not {:?}",
            files.counts
        );
        Ok(Self { records, tests })
    }

    /// The same for every system and seed. As in the paper, test sentences that the training file
    /// repeats stay in it.
    pub fn split(&self, fold: Option<usize>) -> Split {
        let test = self.tests[fold.map_or(0, |fold| fold - 1)].clone();
        let mut train: Vec<_> = (0..self.records.len())
            .filter(|index| !test.contains(index))
            .collect();
        Rng::with_seed(0).shuffle(&mut train);
        let dev = train.split_off(train.len() - train.len() / DEVELOPMENT_ONE_IN);
        Split {
            train,
            dev,
            test: test.collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fold_is_tested_on_and_a_tenth_of_the_rest_is_for_development() {
        let set = Set {
            records: vec![Labelled::default(); 30],
            tests: vec![0..10, 10..20, 20..30],
        };
        let Split { train, dev, test } = set.split(Some(2));
        assert_eq!((dev.len(), &test), (2, &Vec::from_iter(10..20)));
        let mut all = [train, dev, test].concat();
        all.sort_unstable();
        assert_eq!(all, Vec::from_iter(0..30));
    }
}
