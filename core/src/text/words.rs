//! Splits text into words.

use super::Rules;
use super::characters::{Role, role};
use super::glue::is_glued;
use core::ops::Range;
use core::str::CharIndices;

/// The iterator that [`Rules::words`] returns.
#[derive(Clone, Debug)]
pub struct Words<'a> {
    text: &'a str,
    characters: CharIndices<'a>,
    rules: Rules,
}

impl<'a> Words<'a> {
    pub(super) fn new(text: &'a str, rules: Rules) -> Self {
        Self {
            text,
            characters: text.char_indices(),
            rules,
        }
    }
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
        let parts_more = self.rules >= Rules::V2;
        while let Some((at, character)) = ahead.next() {
            match role(character) {
                Role::Letter
                    if character.is_uppercase()
                        && parts_more
                        && is_glued(&self.text[start..at], &self.text[at..]) =>
                {
                    break;
                }
                Role::Invisible if parts_more && character.is_control() => break,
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
        Rules::V2.words(text).map(|range| &text[range]).collect()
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
    fn the_second_rules_part_glued_words_and_keep_names_whole() {
        for marked in [
            "location|The",
            "pool|Breakfast",
            "Great|The",
            "ok|We",
            "good|I",
            "screen\u{1D}|2",
            "iPhone",
            "MacBook",
            "eBay",
            "easyJet",
            "macOS",
            "McDonald",
            "OneNote",
            "SetItUp",
            "bat\u{AD}tery",
        ] {
            let text = marked.replace('|', "");
            let found = Rules::V2.words(&text).map(|range| &text[range]);
            let expected = marked
                .split('|')
                .map(|word| word.trim_end_matches('\u{1D}'));
            assert!(found.eq(expected), "{marked}");
            assert_eq!(Rules::V1.words(&text).count(), 1);
        }
    }

    #[test]
    fn blank_text_has_no_words() {
        assert!(split("").is_empty());
        assert!(split(" \t\r\n\u{200D}").is_empty());
    }
}
