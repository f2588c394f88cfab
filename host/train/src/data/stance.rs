//! What is known of one word's part in aspects and opinions.

use serde::Serialize;
use tagtone_core::Polarity;
use tagtone_core::decode::{Probabilities, label_index};

pub const OUTSIDE: Probabilities = [1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0];

/// Certainty that a word begins or continues a span.
pub fn label(polarity: Polarity, begins: bool) -> Probabilities {
    std::array::from_fn(|index| f32::from(index == label_index(polarity, begins)))
}

/// A chance under this is not kept.
pub const FAINT: f32 = 0.02;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Stance {
    pub opinion: Probabilities,
    pub target: Probabilities,
    /// The likely topics of an opinion's word, or none if they are not known.
    pub topics: Vec<(u16, f32)>,
    /// The words that it is likely about, counted from itself so that sentences can be joined.
    pub links: Vec<(i32, f32)>,
}

impl Stance {
    pub const NONE: Self = Self {
        opinion: OUTSIDE,
        target: OUTSIDE,
        topics: Vec::new(),
        links: Vec::new(),
    };

    /// The chance that the word is in an opinion.
    pub fn weight(&self) -> f32 {
        1.0 - self.opinion[0]
    }
}
