//! Splits a review into sentences, as people type them rather than as editors print them.

use super::characters::{is_emoji, is_line_break};
use super::{Rules, Words};
use core::ops::Range;

/// A full stop after one of these never ends a sentence.
const LEADING_ABBREVIATIONS: &[&str] = &[
    "approx", "apt", "capt", "cf", "dr", "esp", "incl", "mr", "mrs", "ms", "mt", "prof", "rev",
    "sgt", "st", "vs",
];

/// A full stop after one of these ends a sentence only before a capital.
const TRAILING_ABBREVIATIONS: &[&str] = &[
    "appt", "aug", "ave", "avg", "blvd", "co", "corp", "dec", "dept", "etc", "feb", "ft", "gen",
    "hr", "hrs", "inc", "jan", "jr", "lb", "lbs", "ltd", "max", "min", "mins", "misc", "no", "nov",
    "oct", "oz", "pkg", "qt", "rd", "sec", "sep", "sept", "sq", "sr", "ver", "vol", "yr", "yrs",
];

/// The sentences of `text`. Each starts and ends with a word, and every word is in one. These are
/// [`Rules::V1`]; [`Rules::sentences`] gives a model's own.
///
/// ```
/// let text = "Arrived late.The screen cost $4.50 at Dr. Lee's\nGreat keys";
/// let sentences = tagtone_core::text::sentences(text).map(|range| &text[range]);
/// assert!(sentences.eq(["Arrived late.", "The screen cost $4.50 at Dr. Lee's", "Great keys"]));
/// ```
pub fn sentences(text: &str) -> Sentences<'_> {
    Rules::V1.sentences(text)
}

/// The iterator that [`sentences`] returns.
#[derive(Clone, Debug)]
pub struct Sentences<'a> {
    text: &'a str,
    words: Words<'a>,
    next_word: Option<Range<usize>>,
    rules: Rules,
}

impl<'a> Sentences<'a> {
    pub(super) fn new(text: &'a str, rules: Rules) -> Self {
        let mut words = rules.words(text);
        Self {
            text,
            next_word: words.next(),
            words,
            rules,
        }
    }
}

/// Whether a line break was lost between two words: they are glued, or an old system's separator
/// stands for it.
fn hides_line_break(word: &str, gap: &str, rest: &str) -> bool {
    let is_glued = gap.is_empty()
        && word.ends_with(char::is_lowercase)
        && rest.starts_with(char::is_uppercase);
    is_glued || gap.contains(['\u{1C}', '\u{1D}', '\u{1E}'])
}

impl Iterator for Sentences<'_> {
    type Item = Range<usize>;

    fn next(&mut self) -> Option<Range<usize>> {
        let mut word = self.next_word.take()?;
        let start = word.start;
        let mut ending = Ending::None;
        let mut has_content = false;
        for next in self.words.by_ref() {
            let (before, from_word) = self
                .text
                .get(start..)?
                .split_at_checked(word.start - start)?;
            ending = ending.after(before, from_word);
            // "1." opens an item of a list; it is not a sentence.
            has_content = has_content || from_word.starts_with(char::is_alphabetic);
            let gap = self.text.get(word.end..next.start)?;
            let rest = self.text.get(next.start..)?;
            if gap.contains(is_line_break)
                || (has_content && ending.holds_before(gap, rest))
                || (self.rules >= Rules::V2
                    && hides_line_break(self.text.get(word.clone())?, gap, rest))
            {
                self.next_word = Some(next);
                break;
            }
            word = next;
        }
        Some(start..word.end)
    }
}

/// How strongly the words so far suggest that the sentence is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Ending {
    None,
    /// An ellipsis, an emoji or a closing bracket: over only if a capital follows.
    Weak,
    /// Over if a space or a capitalised word follows.
    Strong,
}

impl Ending {
    /// The ending once the word that opens `rest` has been read.
    fn after(self, before: &str, rest: &str) -> Self {
        match rest.chars().next() {
            Some('!' | '?' | '。' | '！' | '？') => Self::Strong,
            Some('.') => Self::of_full_stop(before),
            Some('…') => Self::Weak,
            Some(closer) if is_closer(closer) && self != Self::None => Self::Weak,
            Some(emoji) if is_emoji(emoji) && self == Self::None => Self::Weak,
            Some(emoji) if is_emoji(emoji) => self,
            _ => Self::None,
        }
    }

    fn of_full_stop(before: &str) -> Self {
        let (earlier, word) = before.split_at(before.trim_end_matches(char::is_alphanumeric).len());
        let is_among = |list: &[&str]| list.iter().any(|entry| entry.eq_ignore_ascii_case(word));
        let is_letter = word.len() == 1 && word.starts_with(char::is_alphabetic);
        let is_dotted = is_letter && earlier.ends_with('.');
        let is_initial = is_letter && (earlier.is_empty() || earlier.ends_with(' ')) && word != "I";
        let is_latin = ["e.g", "i.e"].iter().any(|latin| before.ends_with(latin));
        if is_latin || is_initial || is_among(LEADING_ABBREVIATIONS) {
            Self::None
        } else if is_dotted || before.ends_with('.') || is_among(TRAILING_ABBREVIATIONS) {
            Self::Weak
        } else {
            Self::Strong
        }
    }

    /// Whether the sentence ends at `gap`, which `rest` follows.
    fn holds_before(self, gap: &str, rest: &str) -> bool {
        let mut next = rest.chars();
        let (Some(first), false) = (next.next(), self == Self::None) else {
            return false;
        };
        if gap.is_empty() {
            // "late.The" and "late.I", but not "4.50", "shop.com" or "ASP.NET".
            return first.is_uppercase()
                && next
                    .next()
                    .is_some_and(|second| second.is_lowercase() || " '’".contains(second));
        }
        match self {
            Self::Strong => !is_emoji(first) && !".!?,;:)]".contains(first),
            _ => first.is_uppercase(),
        }
    }
}

fn is_closer(character: char) -> bool {
    matches!(character, ')' | ']' | '"' | '\'' | '”' | '’' | '»')
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::{string::String, vec::Vec};

    /// Checks that the text splits exactly at each `|`.
    #[track_caller]
    fn check(marked: &str) {
        let text = marked.replace('|', "");
        let found: Vec<&str> = sentences(&text).map(|range| &text[range]).collect();
        assert_eq!(found, marked.split('|').map(str::trim).collect::<Vec<_>>());
    }

    #[test]
    fn terminators_end_sentences() {
        check("  Great pizza. |Rude staff!!! |Why? |no idea. |it's closed ");
        check("He said \"never again.\" |We left (fast!) and ran. |\"Fine,\" I said.");
    }

    #[test]
    fn a_missing_space_does_not_hide_an_end() {
        check("Arrived late.|The screen broke!|I'm done.|A shame");
    }

    #[test]
    fn numbers_and_names_keep_their_stops() {
        check("It cost $4.50 on shop.com and runs ASP.NET 4.8. |Dr. Lee and J. Smith agree.");
        check("Open at 9 a.m. daily, e.g. Monday. |Try the 8 oz. steak, fries etc. |Then leave.");
        check("1. Battery is weak\n|2. Keys are fine");
    }

    #[test]
    fn an_ellipsis_ends_a_sentence_only_before_a_capital() {
        check("The food was... okay… |I guess");
        check("Slow service...|Never again");
    }

    #[test]
    fn every_kind_of_line_break_ends_a_sentence() {
        check("great food\r\n|bad service\r|nice view\n\n|long wait\u{2028}|cheap");
    }

    #[test]
    fn emoji_stay_with_the_sentence_before_them() {
        check("Love it! 😍😍 |the case is thin 👎 |Battery is 🔥 though");
    }

    #[test]
    fn sentences_hold_exactly_the_words_of_any_text() {
        let parts = [
            "a", "Dr", "The", ".", ".", "!", " ", " ", "\n", "\"", "é", "\u{301}", "\u{200B}",
            "👍", "4", "…", "pool", "\u{1D}",
        ];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in (0..3000).step_by(crate::CASE_STEP) {
            let text: String = (0..random.usize(..24))
                .map(|_| parts[random.usize(..parts.len())])
                .collect();
            for rules in [Rules::V1, Rules::V2] {
                let by_sentence = rules.sentences(&text).flat_map(|sentence| {
                    rules
                        .words(&text[sentence.clone()])
                        .map(move |word| word.start + sentence.start..word.end + sentence.start)
                });
                assert!(by_sentence.eq(rules.words(&text)), "{text:?}");
            }
        }
    }
}
