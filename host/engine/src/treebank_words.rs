//! Splits English into words as the Universal Dependencies treebanks do.
//!
//! The models' own words end at every mark. Here those that touch are joined again, or cut elsewhere.

use std::ops::Range;

use tagtone_core::text::Rules;

/// After an apostrophe, these make a word with it.
const CLITICS: &[&str] = &["s", "m", "d", "re", "ve", "ll"];

/// A hyphen after these stays inside its word.
const PREFIXES: &[&str] = &[
    "anti", "co", "counter", "e", "ex", "inter", "mid", "mis", "multi", "non", "over", "post",
    "pre", "pro", "re", "semi", "sub", "un",
];

/// Two words that are typed as one.
#[rustfmt::skip]
const FUSED: &[(&str, &str)] = &[
    ("can", "not"), ("gon", "na"), ("wan", "na"), ("got", "ta"), ("i", "m"), ("i", "ve"), ("that", "s"),
    ("ca", "nt"), ("wo", "nt"), ("do", "nt"), ("does", "nt"), ("did", "nt"), ("is", "nt"), ("was", "nt"),
    ("could", "nt"), ("would", "nt"), ("have", "nt"),
];

/// The bytes of each word of each sentence.
pub(crate) fn sentences(rules: Rules, text: &str) -> Vec<Vec<Range<usize>>> {
    let words = |sentence: Range<usize>| {
        let parts = rules.words(&text[sentence.clone()]);
        let parts = Vec::from_iter(
            parts.map(|part| sentence.start + part.start..sentence.start + part.end),
        );
        let last_word = parts
            .iter()
            .rfind(|part| is_word(&text[(*part).clone()]))
            .map_or(0, |part| part.start);
        let mut words = Vec::new();
        for run in parts.chunk_by(|left, right| left.end == right.start) {
            Run {
                text,
                parts: run,
                last_word,
            }
            .split(&mut words);
        }
        words
    };
    rules.sentences(text).map(words).collect()
}

fn is_word(part: &str) -> bool {
    part.starts_with(char::is_alphanumeric)
}

fn is_among(part: &str, list: &[&str]) -> bool {
    list.iter().any(|listed| listed.eq_ignore_ascii_case(part))
}

/// Some of a model's words with no space between them.
struct Run<'a> {
    text: &'a str,
    parts: &'a [Range<usize>],
    /// Where the sentence's last word starts. A full stop before it marks an abbreviation.
    last_word: usize,
}

impl Run<'_> {
    /// Empty past the end.
    fn part(&self, index: usize) -> &str {
        self.parts
            .get(index)
            .map_or("", |part| &self.text[part.clone()])
    }

    fn split(&self, words: &mut Vec<Range<usize>>) {
        let address_end = self.address_end();
        let mut first = 0;
        while first < self.parts.len() {
            let last = match is_word(self.part(first)) {
                true if first < address_end => address_end,
                true => self.end_of_word(first),
                false => self.end_of_marks(first),
            };
            let word = self.parts[first].start..self.parts[last].end;
            let cut = second_word(&self.text[word.clone()])
                .map_or(word.end, |offset| word.start + offset);
            words.extend(
                [word.start..cut, cut..word.end]
                    .into_iter()
                    .filter(|word| !word.is_empty()),
            );
            first = last + 1;
        }
    }

    /// The last part of a web or mail address, or 0 if the run holds none.
    fn address_end(&self) -> usize {
        let is_address = (0..self.parts.len()).any(|index| {
            match [0, 1, 2, 3].map(|ahead| self.part(index + ahead)) {
                [name, "@", host, _] => is_word(name) && is_word(host),
                next => matches!(next, ["www", ".", ..] | [_, ":", "/", "/"]),
            }
        });
        (0..self.parts.len())
            .rfind(|&index| is_address && is_word(self.part(index)))
            .unwrap_or(0)
    }

    fn end_of_word(&self, mut last: usize) -> usize {
        loop {
            let [before, mark, after] = [0, 1, 2].map(|ahead| self.part(last + ahead));
            let is_number =
                before.ends_with(char::is_numeric) && after.starts_with(char::is_numeric);
            let joins = is_word(after)
                && match mark {
                    "." | "_" | "&" => true,
                    "," | ":" | "/" => is_number,
                    "-" => is_number || is_among(before, PREFIXES),
                    "'" | "’" => !is_among(after, CLITICS),
                    _ => false,
                };
            if !joins {
                let is_abbreviation =
                    mark == "." && after != "." && self.parts[last].start < self.last_word;
                return last + usize::from(is_abbreviation);
            }
            last += 2;
        }
    }

    fn end_of_marks(&self, first: usize) -> usize {
        let is_stop = |mark: &str| matches!(mark, "." | "!" | "?");
        match [0, 1, 2].map(|ahead| self.part(first + ahead)) {
            ["'" | "’", clitic, _] if first > 0 && is_among(clitic, CLITICS) => first + 1,
            [":" | ";", "-", ")" | "("] => first + 2,
            [":" | ";", ")" | "(", ""] => first + 1,
            ["(" | ")" | "[" | "]" | "\"" | "'", ..] => first,
            [mark, ..] => {
                let is_alike = |&next: &usize| {
                    self.part(next) == mark || is_stop(mark) && is_stop(self.part(next))
                };
                first + (first + 1..).take_while(is_alike).count()
            }
        }
    }
}

/// Where a second word starts inside this one.
fn second_word(word: &str) -> Option<usize> {
    let has_ending = |ending: &str| {
        let cut = word.len().checked_sub(ending.len())?;
        word.get(cut..)?.eq_ignore_ascii_case(ending).then_some(cut)
    };
    let fused = |&(first, second): &(&str, &str)| {
        has_ending(second).filter(|&cut| word[..cut].eq_ignore_ascii_case(first))
    };
    has_ending("n't")
        .or_else(|| has_ending("n’t"))
        .or_else(|| FUSED.iter().find_map(fused))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_the_treebanks() {
        for (text, expected) in [
            ("John's dog doesn't bark.", "John 's dog does n't bark ."),
            (
                "Mr. O’Neil won’t, and I cannot. We're (very) sure!?",
                "Mr. O’Neil wo n’t , and I can not . | We 're ( very ) sure !?",
            ),
            (
                "The U.S. e-mail cost $1,200.50 at 10:30...",
                "The U.S. e-mail cost $ 1,200.50 at 10:30 ...",
            ),
            (
                "a well-kept and/or dont :-) --",
                "a well - kept and / or do nt :-) --",
            ),
            (
                "Ask (a.b@example.org), see http://example.org/a-b?c=1.",
                "Ask ( a.b@example.org ) , see http://example.org/a-b?c=1 .",
            ),
            ("'Dogs' n't", "' Dogs ' n't"),
        ] {
            let spell = |words: Vec<Range<usize>>| {
                Vec::from_iter(words.into_iter().map(|word| &text[word])).join(" ")
            };
            assert_eq!(
                Vec::from_iter(sentences(Rules::V2, text).into_iter().map(spell)).join(" | "),
                expected
            );
        }
    }
}
