//! Splits a review into sentences, as people type them rather than as editors print them.

use super::characters::is_line_break;
use super::ending::Ending;
use super::{Rules, Words};
use core::ops::Range;

/// The iterator that [`Rules::sentences`] returns.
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
            ending = ending.after(self.rules, before, from_word);
            // "1." opens an item of a list; it is not a sentence.
            has_content = has_content || from_word.starts_with(char::is_alphabetic);
            let gap = self.text.get(word.end..next.start)?;
            let rest = self.text.get(next.start..)?;
            if gap.contains(is_line_break)
                || (has_content && ending.holds_before(self.rules, gap, rest))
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

#[cfg(test)]
mod tests {
    use super::*;
    use std::{string::String, vec::Vec};

    /// Checks that the text splits exactly at each `|`.
    #[track_caller]
    fn check(marked: &str) {
        let text = marked.replace('|', "");
        for rules in [Rules::V1, Rules::V2, Rules::V3] {
            assert_eq!(split(rules, &text), parts(marked), "{rules:?}");
        }
    }

    fn split(rules: Rules, text: &str) -> Vec<&str> {
        rules.sentences(text).map(|range| &text[range]).collect()
    }

    fn parts(marked: &str) -> Vec<&str> {
        marked.split('|').map(str::trim).collect()
    }

    #[test]
    fn only_the_third_rules_know_other_languages() {
        for marked in [
            "La Sra. García tardó aprox. dos horas. |Mal.",
            "Muy caro.|¿Por qué? |No sé... |¡Nunca más!",
            "Merci à Mme. Roy. |Bravo",
            "On a dit « Super ! » |Puis rien.",
            "Kam am 3. Mai nach ca. 5 Tagen. |Note 3. |Naja.",
            "Gut für z.B. Tee bzw. Kaffee. |Top",
            "Er sagte „Geht nicht.“ |Das war alles.",
            "Il Sig. Rossi porta cavi ecc. ma tardi.",
            "A Dra. Lima é ótima. |Gostei",
        ] {
            let text = marked.replace('|', "");
            assert_eq!(split(Rules::V3, &text), parts(marked));
            assert_ne!(split(Rules::V2, &text), parts(marked));
        }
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
            "👍", "4", "…", "pool", "\u{1D}", "¿", "»", "am",
        ];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in (0..3000).step_by(crate::CASE_STEP) {
            let text: String = (0..random.usize(..24))
                .map(|_| parts[random.usize(..parts.len())])
                .collect();
            for rules in [Rules::V1, Rules::V2, Rules::V3] {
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
