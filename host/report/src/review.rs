//! A review as the report keeps it: everything but its text.

use std::ops::Range;

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use crate::fingerprint::Fingerprint;
use crate::texts::Place;

/// Places in `Polarity::ALL`.
pub const POSITIVE: usize = 0;
pub const NEGATIVE: usize = 1;
pub const NEUTRAL: usize = 2;

/// Some bytes of a review.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Span(pub u32, pub u32);

impl Span {
    pub fn new(range: Range<usize>) -> Self {
        Self(range.start as u32, range.end as u32)
    }

    pub fn range(self) -> Range<usize> {
        self.0 as usize..self.1 as usize
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.0 < other.1 && other.0 < self.1
    }

    /// From the first's start to the last's end.
    pub fn joined(self, other: Self) -> Self {
        Self(self.0.min(other.0), self.1.max(other.1))
    }
}

#[derive(Default)]
pub struct Review {
    pub text: Place,
    pub fingerprint: Fingerprint,
    pub file: u32,
    pub row: usize,
    pub group: Option<u32>,
    pub day: Option<NaiveDate>,
    pub period: Option<u32>,
    pub stars: Option<f32>,
    pub opinions: Box<[Opinion]>,
    /// Its aspects.
    pub mentions: Box<[Mention]>,
    /// Where it speaks of the user's topics.
    pub own_topics: Box<[Mention]>,
}

#[derive(Clone, Copy)]
pub struct Opinion {
    pub words: Span,
    pub aspect: Option<Span>,
    pub sentence: Span,
    pub confidence: f32,
    /// An index into the [`Phrases`](crate::findings::Phrases).
    pub phrase: u32,
}

impl Opinion {
    /// Its words, its aspect and all between.
    pub fn extent(&self) -> Span {
        self.aspect
            .map_or(self.words, |aspect| aspect.joined(self.words))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mention {
    pub span: Span,
    /// The index of an aspect, or of one of the user's topics.
    pub of: u32,
    pub polarity: u8,
}
