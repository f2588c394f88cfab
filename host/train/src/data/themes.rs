//! What an opinion is about, in the words of an analyst: its theme's name, and its vector.

use serde::Serialize;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

/// How much its whole sentence counts in a theme vector, beside an opinion's own words, as in `core`.
const SENTENCE_WEIGHT: f32 = 0.4;

/// Of length 1. It is shared, since a sentence is copied into many parts of a mixture.
pub type Vector = Arc<[f32]>;

/// A vector for each name.
pub type Names = BTreeMap<Arc<str>, Vector>;

/// The theme of one opinion. Its ranges count words.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Theme {
    pub words: Range<usize>,
    /// Empty if it has none.
    pub aspect: Range<usize>,
    pub name: Option<Arc<str>>,
    /// Where it should point. Nothing is learned from a theme without one.
    pub vector: Option<Vector>,
}

impl Theme {
    /// What each word of its sentence counts in its vector.
    pub fn write_weights(&self, weights: &mut [f32]) {
        weights.fill(SENTENCE_WEIGHT / weights.len() as f32);
        let share = if self.aspect.is_empty() { 1.0 } else { 0.5 };
        for part in [&self.words, &self.aspect] {
            for weight in &mut weights[part.clone()] {
                *weight += share / part.len() as f32;
            }
        }
    }

    /// The same where these words of its sentence start at word `to`, unless it reaches outside them.
    pub fn moved(&self, from: &Range<usize>, to: usize) -> Option<Self> {
        let moved = |part: &Range<usize>| match part.is_empty() {
            true => Some(0..0),
            false => (from.start <= part.start && part.end <= from.end)
                .then(|| part.start - from.start + to..part.end - from.start + to),
        };
        Some(Self {
            words: moved(&self.words)?,
            aspect: moved(&self.aspect)?,
            ..self.clone()
        })
    }
}

pub fn unit(numbers: &[f32]) -> Vector {
    let length = dot(numbers, numbers).sqrt().max(f32::MIN_POSITIVE);
    numbers.iter().map(|number| number / length).collect()
}

pub fn dot(left: &[f32], right: &[f32]) -> f32 {
    left.iter().zip(right).map(|(one, other)| one * other).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    const THEME: Theme = Theme {
        words: 2..4,
        aspect: 1..2,
        name: None,
        vector: None,
    };

    #[test]
    fn words_and_aspect_weigh_half_each() {
        let mut weights = [0.0; 4];
        THEME.write_weights(&mut weights);
        assert_eq!(weights, [0.1, 0.6, 0.35, 0.35]);
    }

    #[test]
    fn a_theme_follows_its_words_and_is_not_cut() {
        let moved = THEME.moved(&(1..4), 5).unwrap();
        assert_eq!((moved.words, moved.aspect), (6..8, 5..6));
        assert_eq!(THEME.moved(&(2..4), 0), None);
    }
}
