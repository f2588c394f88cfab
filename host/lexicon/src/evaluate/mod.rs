//! Measures of a lexicon: those of §4.1, and checks that the thesis leaves to future work.

mod agreement;
mod derivability;
mod growth;
mod inventory;
#[cfg(feature = "plots")]
pub mod plots;
mod similarity;
mod statistics;

pub use agreement::{Agreement, Misaligned};
pub use derivability::Derivability;
pub use growth::Growth;
pub use inventory::Inventory;
pub use similarity::{Scores, Similarity};
pub use statistics::{AmbiguousWord, CategoryCount, ComplexityCount, Statistics};

use serde::Serialize;
use tagtone_core::ccg::CategoryBuf;

/// How many of some things passed a test. It prints as `75.0% (3 of 4)`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Share {
    /// How many passed.
    pub count: usize,
    /// How many were tested.
    pub total: usize,
}

impl Share {
    /// Counts one more thing.
    pub fn add(&mut self, has_passed: bool) {
        self.count += usize::from(has_passed);
        self.total += 1;
    }

    /// From 0 to 1. With nothing tested it is 0.
    pub fn fraction(self) -> f64 {
        self.count as f64 / self.total.max(1) as f64
    }
}

impl std::fmt::Display for Share {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "{:.1}% ({} of {})",
            100.0 * self.fraction(),
            self.count,
            self.total
        )
    }
}

/// The harmonic mean of precision and recall.
pub(crate) fn f_score(precision: f64, recall: f64) -> f64 {
    if precision + recall == 0.0 {
        0.0
    } else {
        2.0 * precision * recall / (precision + recall)
    }
}

/// A category that can match another. [`FALLBACK`](crate::FALLBACK) cannot, not even itself.
fn comparable(category: &str) -> Option<CategoryBuf> {
    CategoryBuf::parse(category)
        .ok()
        .filter(|_| category != crate::FALLBACK)
}

fn without_features(category: &str) -> Option<CategoryBuf> {
    Some(comparable(category)?.as_category().without_features())
}
