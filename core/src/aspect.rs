//! The answer: what a review praises or faults.

use core::fmt;
use core::ops::Range;

/// What a review thinks of an aspect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Polarity {
    /// Praised.
    Positive = 0,
    /// Faulted.
    Negative = 1,
    /// Mentioned without a verdict.
    Neutral = 2,
}

impl Polarity {
    /// Every polarity, in the order of the model's labels.
    pub const ALL: [Self; 3] = [Self::Positive, Self::Negative, Self::Neutral];

    /// `positive`, `negative` or `neutral`.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Positive => "positive",
            Self::Negative => "negative",
            Self::Neutral => "neutral",
        }
    }
}

impl fmt::Display for Polarity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.as_str())
    }
}

/// A term that a review speaks of, and its verdict.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Aspect {
    /// The byte at which the term starts.
    pub start: usize,
    /// The byte after the term's last.
    pub end: usize,
    /// The verdict.
    pub polarity: Polarity,
    /// The chance, from 0 to 1, that both the span and the polarity are right.
    pub confidence: f32,
}

impl Aspect {
    /// The term's bytes in the analysed text.
    pub const fn range(&self) -> Range<usize> {
        self.start..self.end
    }
}
