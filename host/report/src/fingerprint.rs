//! What tells a text from others, and whether a second one like it is chance.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// Different people write "fast delivery, great product" alike, but hardly anything this long.
const WORDS_OF_A_COPY: usize = 10;
const BYTES_OF_A_COPY: usize = 120;

/// What forms and scrapers put where there is no text, in lower case and without punctuation.
#[rustfmt::skip]
const PLACEHOLDERS: &[&str] = &[
    "blank", "deleted", "empty", "empty value", "missing", "missing value", "n a", "na", "nan", "nil", "no answer given",
    "no negative", "no positive", "none", "not applicable", "not provided", "not specified", "null", "null value",
    "redacted", "removed", "undefined", "there are no comments available for this review",
];

/// "No review text provided" is made of these, after its first word.
#[rustfmt::skip]
const LACKED: &[&str] = &["body", "comment", "comments", "content", "review", "text", "title"];
const GIVEN: &[&str] = &[
    "available",
    "entered",
    "given",
    "left",
    "provided",
    "was",
    "written",
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Repeat {
    #[default]
    Chance,
    Copy,
    Placeholder,
}

/// What tells a text from others. Its order is the reviews' own, whatever the order of the rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Fingerprint {
    /// The same for texts that differ only in case, spaces and punctuation.
    pub words: u64,
    /// What a second text with these words would be.
    pub repeat: Repeat,
    pub exact: u64,
}

impl Fingerprint {
    pub fn of(text: &str) -> Self {
        let (plain, count) = plain(text);
        let repeat = if is_stand_in(&plain) {
            Repeat::Placeholder
        } else if count >= WORDS_OF_A_COPY || plain.len() >= BYTES_OF_A_COPY {
            Repeat::Copy
        } else {
            Repeat::Chance
        };
        Self {
            words: xxh3_64(plain.as_bytes()),
            repeat,
            exact: xxh3_64(text.as_bytes()),
        }
    }
}

/// Its words in lower case, and how many there are.
fn plain(text: &str) -> (String, usize) {
    let lower = text.to_lowercase().replace(['\'', '’'], "");
    let words = lower.split(|letter: char| !letter.is_alphanumeric());
    let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
    (words.join(" "), words.len())
}

pub fn is_placeholder(text: &str) -> bool {
    text.len() < BYTES_OF_A_COPY / 2 && is_stand_in(&plain(text).0)
}

fn is_stand_in(plain: &str) -> bool {
    let lacks = |rest: &str| {
        rest.split(' ').any(|word| LACKED.contains(&word))
            && rest
                .split(' ')
                .all(|word| LACKED.contains(&word) || GIVEN.contains(&word))
    };
    // Of a course or a channel, "no content" is a complaint.
    PLACEHOLDERS.contains(&plain)
        || plain != "no content" && plain.strip_prefix("no ").is_some_and(lacks)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_placeholder_is_told_from_a_short_complaint() {
        for text in [
            "empty value",
            "N/A",
            "[deleted]",
            "No review text provided.",
            "No Negative",
        ] {
            assert!(is_placeholder(text), "{text}");
        }
        for text in [
            "No value",
            "no content",
            "No answer",
            "Empty shelves",
            "",
            "👍",
        ] {
            assert!(!is_placeholder(text), "{text}");
        }
    }
}
