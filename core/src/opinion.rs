//! The answer in full: the words that praise or complain, what they are about, and their topic.

use core::ops::Range;

use crate::Polarity;

/// One praise or complaint. Words that judge two things are two opinions.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Opinion {
    /// The byte at which its words start.
    pub start: usize,
    /// The byte after their last.
    pub end: usize,
    /// The verdict.
    pub polarity: Polarity,
    /// The chance, from 0 to 1, that the text gives this verdict in these words or some of them.
    pub confidence: f32,
    /// An index into [`Blob::topics`](crate::Blob::topics).
    pub topic: usize,
    /// What it is about, if the sentence names that.
    pub aspect: Option<Target>,
}

impl Opinion {
    /// Its words' bytes in the analysed text.
    pub const fn range(&self) -> Range<usize> {
        self.start..self.end
    }
}

/// The thing that an opinion judges, or that an event befell. It need not be an
/// [`Aspect`](crate::Aspect), which is never the product as a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Target {
    /// The byte at which the term starts.
    pub start: usize,
    /// The byte after the term's last.
    pub end: usize,
}

impl Target {
    /// The term's bytes in the analysed text.
    pub const fn range(&self) -> Range<usize> {
        self.start..self.end
    }
}
