//! A review as it waits to be counted and quoted.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tagtone_exports::dates::Reading;

/// A review that has aspects.
#[derive(Serialize, Deserialize)]
pub(super) struct Review {
    pub(super) file: Option<Arc<str>>,
    pub(super) row: usize,
    pub(super) text: String,
    pub(super) group: Option<usize>,
    pub(super) date: Option<Reading>,
    pub(super) mentions: Vec<Mention>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Mention {
    pub(super) start: usize,
    pub(super) end: usize,
    pub(super) aspect: usize,
    pub(super) polarity: usize,
}

impl Review {
    /// Each aspect and polarity once, however often the review repeats it.
    pub(super) fn verdicts(&self) -> BTreeSet<(usize, usize)> {
        self.mentions
            .iter()
            .map(|mention| (mention.aspect, mention.polarity))
            .collect()
    }
}
