//! Which lines of the corpus the teacher labels: those that a student is least sure of.

use crate::data::corpus::{Corpus, Place};
use crate::measure;
use anyhow::Result;
use fastrand::Rng;

/// Hands out each file's lines in a random order, in proportion to the files' weights.
pub struct Candidates<'a> {
    corpus: &'a Corpus,
    weights: Vec<f64>,
    /// For each file, the lines not yet handed out.
    waiting: Vec<Vec<Place>>,
}

/// Lines of one file, of which `keep` are to be labelled.
pub struct Offer {
    places: Vec<Place>,
    keep: usize,
}

impl<'a> Candidates<'a> {
    pub fn new(
        corpus: &'a Corpus,
        weights: Vec<f64>,
        seed: u64,
        is_wanted: impl Fn(Place) -> bool,
    ) -> Self {
        let mut random = Rng::with_seed(seed);
        let waiting = corpus.files.iter().enumerate().map(|(file, text)| {
            let places = (0..text.lines.len()).map(|line| Place { file, line });
            let mut places: Vec<_> = places
                .filter(|&place| weights[file] > 0.0 && is_wanted(place))
                .collect();
            random.shuffle(&mut places);
            places
        });
        Self {
            corpus,
            waiting: waiting.collect(),
            weights,
        }
    }

    /// Hands out these lines of each file before its others.
    pub fn prefer(&mut self, is_preferred: impl Fn(&Place) -> bool) {
        self.waiting
            .iter_mut()
            .for_each(|places| places.sort_by_cached_key(&is_preferred));
    }

    /// Offers for about `count` lines, or none once the corpus is spent. With no student to choose,
    /// each offer holds only the lines to keep.
    pub fn next(&mut self, count: usize, has_student: bool) -> Vec<Offer> {
        let files = self
            .corpus
            .files
            .iter()
            .map(|file| file.settings.candidates)
            .zip(&self.weights)
            .zip(&mut self.waiting);
        let open: Vec<_> = files.filter(|(_, waiting)| !waiting.is_empty()).collect();
        let total_weight: f64 = open.iter().map(|&((_, weight), _)| weight).sum();
        let offers = open.into_iter().map(|((candidates, weight), waiting)| {
            let keep = (count as f64 * weight / total_weight).ceil() as usize;
            let offered = keep.saturating_mul(if has_student { candidates } else { 1 });
            Offer {
                places: waiting.split_off(waiting.len().saturating_sub(offered)),
                keep,
            }
        });
        offers.collect()
    }
}

impl Offer {
    pub fn choose(self, corpus: &Corpus, student: Option<&[u8]>) -> Result<Vec<Place>> {
        let Some(student) = student.filter(|_| self.keep < self.places.len()) else {
            return Ok(self.places);
        };
        let texts: Vec<_> = self
            .places
            .iter()
            .map(|&place| corpus.text(place))
            .collect();
        let mut ranked: Vec<_> = measure::doubts(student, &texts)?
            .into_iter()
            .zip(self.places)
            .collect();
        ranked.sort_by(|left, right| right.0.total_cmp(&left.0));
        Ok(ranked
            .into_iter()
            .take(self.keep)
            .map(|(_, place)| place)
            .collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::corpus::TextFile;
    use std::collections::HashSet;

    #[test]
    fn files_share_by_weight_until_they_are_spent() {
        let file = |lines| TextFile {
            name: String::new(),
            settings: Default::default(),
            lines: vec!["Text".into(); lines],
        };
        let corpus = Corpus {
            files: vec![file(7), file(12), file(5)],
        };
        let mut candidates =
            Candidates::new(&corpus, vec![3.0, 1.0, 0.0], 1, |place| place.line > 0);
        let mut seen = HashSet::new();
        for sizes in [&[6, 2][..], &[8], &[1], &[]] {
            let offers = candidates.next(8, false);
            assert_eq!(
                Vec::from_iter(offers.iter().map(|offer| offer.places.len())),
                sizes
            );
            assert!(
                offers
                    .iter()
                    .flat_map(|offer| &offer.places)
                    .all(|&place| place.line > 0 && seen.insert(place))
            );
        }
    }
}
