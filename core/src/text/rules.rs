//! The rules by which text is split. A blob names its own, so that new rules change no model's answers.

use super::{Sentences, Words};

/// An edition of the rules for words, sentences and the ends of spans.
///
/// ```
/// use tagtone_core::text::Rules;
///
/// let text = "Nice poolThe iPhone app is slow";
/// let sentences = Rules::V2.sentences(text).map(|range| &text[range]);
/// assert!(sentences.eq(["Nice pool", "The iPhone app is slow"]));
/// assert_eq!(Rules::V1.sentences(text).count(), 1);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Rules {
    /// Those of every blob of format 1.
    V1 = 1,
    /// Also parts words that are glued together or have a control character between them. Spans
    /// hold `check-in` and `don't` whole, and neither start nor end in punctuation or `'s`.
    V2 = 2,
    /// Also knows Spanish, French, German, Italian and Portuguese: their abbreviations and quotes,
    /// `¿` and `¡`, `l'hôtel`, `ß` and `œ`, and words that only an accent tells apart.
    V3 = 3,
}

impl Rules {
    /// The rules with this number, if this build has them.
    pub const fn numbered(number: u8) -> Option<Self> {
        match number {
            1 => Some(Self::V1),
            2 => Some(Self::V2),
            3 => Some(Self::V3),
            _ => None,
        }
    }

    /// The words of `text`: each run of letters and digits, and each other visible character.
    ///
    /// ```
    /// let text = " Café's $4";
    /// let words = tagtone_core::text::Rules::V2.words(text).map(|range| &text[range]);
    /// assert!(words.eq(["Café", "'", "s", "$", "4"]));
    /// ```
    pub fn words(self, text: &str) -> Words<'_> {
        Words::new(text, self)
    }

    /// The sentences of `text`. Each starts and ends with a word, and every word is in one.
    pub fn sentences(self, text: &str) -> Sentences<'_> {
        Sentences::new(text, self)
    }
}
