//! Cutting a review into sentences, and telling which are fit to learn from.
//!
//! Labels find their sentences by key, so these rules must stay as they are, and cannot be the core's.

use std::ops::RangeInclusive;
use xxhash_rust::xxh64::xxh64;

const WORDS: RangeInclusive<usize> = 2..=55;
/// As many as a telephone or account number has.
const DIGITS_OF_LONG_NUMBER: usize = 7;

/// A sentence's name, whatever its spacing.
pub type Key = u64;

pub fn key(words: &[&str]) -> Key {
    xxh64(words.concat().as_bytes(), 0)
}

pub fn words(text: &str) -> Vec<&str> {
    text.split_whitespace().collect()
}

/// A sentence ends with a word that ends in `.`, `!` or `?`.
pub fn split<'a>(
    words: &'a [&'a str],
    starts_with_capital: bool,
) -> impl Iterator<Item = &'a [&'a str]> {
    words.chunk_by(move |word, next| {
        let ends = matches!(word.as_bytes(), [.., b'.' | b'!' | b'?']);
        !ends || starts_with_capital && !next.starts_with(char::is_uppercase)
    })
}

pub fn is_fit(words: &[&str]) -> bool {
    WORDS.contains(&words.len()) && !words.iter().any(|word| is_address_or_long_number(word))
}

fn is_address_or_long_number(word: &str) -> bool {
    let word = word.to_lowercase();
    word.contains("://")
        || word.contains("www.")
        || word.trim_matches('@').contains('@')
        || word.bytes().filter(u8::is_ascii_digit).count() >= DIGITS_OF_LONG_NUMBER
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_review_is_cut_at_space_after_a_stop() {
        let words = words("It cost 4.50!  why?\nNo idea.Really");
        let cut = |capital| Vec::from_iter(split(&words, capital).map(|words| words.join(" ")));
        assert_eq!(cut(false), ["It cost 4.50!", "why?", "No idea.Really"]);
        assert_eq!(cut(true), ["It cost 4.50! why?", "No idea.Really"]);
    }

    #[test]
    fn addresses_long_numbers_and_odd_lengths_are_unfit() {
        for fit in ["Too slow", "Dinner @ 8 cost 120.50", &"so ".repeat(55)] {
            assert!(is_fit(&words(fit)), "{fit}");
        }
        for unfit in [
            "Slow",
            &"so ".repeat(56),
            "See https://example.org",
            "See WWW.example.org",
            "Ask me@example.org",
            "Ring 555-0100",
        ] {
            assert!(!is_fit(&words(unfit)), "{unfit}");
        }
    }
}
