//! A text and its labels, whatever format they came in.

use std::ops::Range;
use tagtone_core::{Aspect, Polarity};

/// A text and its aspects.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Labelled {
    /// The line of its file on which it starts, counted from 1.
    pub line: usize,
    /// A sentence or a whole review.
    pub text: String,
    /// Its aspects, in order.
    pub spans: Vec<Span>,
    /// Its tokens' CCG categories, if the file has them.
    pub supertags: Vec<Supertag>,
}

impl Labelled {
    pub(crate) fn new(line: usize, text: String, mut spans: Vec<Span>) -> Self {
        spans.sort();
        spans.dedup();
        Self {
            line,
            text,
            spans,
            supertags: Vec::new(),
        }
    }

    /// The text of one of its spans.
    pub fn term(&self, span: &Span) -> &str {
        &self.text[span.range()]
    }
}

/// An aspect's place, in bytes, and its polarity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// Its first byte.
    pub start: usize,
    /// The byte after its last.
    pub end: usize,
    /// The verdict.
    pub polarity: Polarity,
}

impl Span {
    pub(crate) fn new(range: Range<usize>, polarity: Polarity) -> Self {
        Self {
            start: range.start,
            end: range.end,
            polarity,
        }
    }

    /// Its bytes.
    pub fn range(&self) -> Range<usize> {
        self.start..self.end
    }
}

impl From<Aspect> for Span {
    fn from(aspect: Aspect) -> Self {
        Self::new(aspect.range(), aspect.polarity)
    }
}

/// A token's CCG category.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Supertag {
    /// The token's bytes.
    pub token: Range<usize>,
    /// The category, as the file spells it.
    pub category: String,
}
