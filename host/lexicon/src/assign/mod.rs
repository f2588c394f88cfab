//! Giving each word of a preprocessed tree its category.

pub(crate) mod ccgbank;
mod phrase_type;
pub(crate) mod pos;
mod punctuation;

use tagtone_core::ccg::{CategoryBuf, Slash};

/// The categories of one sentence.
pub(crate) struct Assignment {
    /// One for each word, or `None` where it would pass the size limit.
    pub categories: Vec<Option<CategoryBuf>>,
    /// What the words should combine into.
    pub goal: CategoryBuf,
}

/// The slash with which `from` looks at `to`.
fn towards(from: usize, to: usize) -> Slash {
    if to > from {
        Slash::Forward
    } else {
        Slash::Backward
    }
}
