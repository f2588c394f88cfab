//! Splits text into words.

use super::characters::{Role, role};
use core::ops::Range;
use core::str::CharIndices;

/// The words of `text`: each run of letters and digits, and each other visible character.
///
/// ```
/// let text = " Café's $4";
/// let words = tagtone_core::text::words(text).map(|range| &text[range]);
/// assert!(words.eq(["Café", "'", "s", "$", "4"]));
/// ```
pub fn words(text: &str) -> Words<'_> {
    Words {
        characters: text.char_indices(),
    }
}

/// The iterator that [`words`] returns.
#[derive(Clone, Debug)]
pub struct Words<'a> {
    characters: CharIndices<'a>,
}

impl Iterator for Words<'_> {
    type Item = Range<usize>;

    fn next(&mut self) -> Option<Range<usize>> {
        let (start, first) = self
            .characters
            .by_ref()
            .map(|(at, character)| (at, role(character)))
            .find(|(_, role)| matches!(role, Role::Letter | Role::Single))?;
        let mut end = self.characters.offset();
        let mut ahead = self.characters.clone();
        while let Some((_, character)) = ahead.next() {
            match role(character) {
                Role::Letter if first == Role::Letter => end = ahead.offset(),
                Role::Mark => end = ahead.offset(),
                Role::Invisible => {}
                _ => break,
            }
            self.characters = ahead.clone();
        }
        Some(start..end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::vec::Vec;

    fn split(text: &str) -> Vec<&str> {
        words(text).map(|range| &text[range]).collect()
    }

    #[test]
    fn an_emoji_is_a_word_and_keeps_its_modifiers() {
        assert_eq!(split("good👍🏽❤️pizza"), ["good", "👍🏽", "❤️", "pizza"]);
    }

    #[test]
    fn a_combining_accent_stays_with_its_word() {
        assert_eq!(split("cafe\u{301} \u{301}x"), ["cafe\u{301}", "x"]);
    }

    #[test]
    fn invisible_characters_neither_split_nor_pad_a_word() {
        assert_eq!(
            split("\u{FEFF}bat\u{AD}tery\u{200B}\r\n\0life\u{A0}!"),
            ["bat\u{AD}tery", "life", "!"]
        );
    }

    #[test]
    fn blank_text_has_no_words() {
        assert!(split("").is_empty());
        assert!(split(" \t\r\n\u{200D}").is_empty());
    }
}
