//! A file's usual language, which a review takes if it is too short to tell its own.

use std::cmp::Reverse;
use std::collections::HashMap;

use crate::language::{Language, detect};
use crate::markup;

/// So many of a file's first rows decide.
pub const FIRST_ROWS: usize = 200;

/// The commonest language of the first of these reviews, or English if none tells.
pub fn usual_language<'t>(texts: impl IntoIterator<Item = &'t str>) -> Language {
    let mut votes = Votes::default();
    (texts.into_iter().take(FIRST_ROWS)).for_each(|text| votes.add(text));
    votes.winner()
}

#[derive(Default)]
struct Votes(HashMap<Language, usize>);

impl Votes {
    fn add(&mut self, text: &str) {
        if let Some(language) = detect(&markup::blank(text)) {
            *self.0.entry(language).or_default() += 1;
        }
    }

    fn winner(&self) -> Language {
        let merit = |&(&language, &count): &(&Language, &usize)| {
            (
                count,
                language == Language::ENGLISH,
                Reverse(language.code()),
            )
        };
        let best = self.0.iter().max_by_key(merit);
        best.map_or(Language::ENGLISH, |(&language, _)| language)
    }
}

/// Holds a stream's rows back until their file's usual language is known.
pub struct FirstRows<T> {
    held: Vec<T>,
    votes: Votes,
    seen: usize,
    usual: Language,
}

impl<T> Default for FirstRows<T> {
    fn default() -> Self {
        Self {
            held: Vec::new(),
            votes: Votes::default(),
            seen: 0,
            usual: Language::ENGLISH,
        }
    }
}

impl<T> FirstRows<T> {
    /// Takes a file's next row, and gives those that may go on. If it is `urgent`, as a typed line
    /// is, the rows so far decide.
    pub fn add(
        &mut self,
        row: T,
        text: fn(&T) -> &str,
        urgent: bool,
    ) -> impl Iterator<Item = (T, Language)> {
        if self.seen < FIRST_ROWS {
            self.seen += 1;
            self.votes.add(text(&row));
            self.usual = self.votes.winner();
        }
        self.held.push(row);
        let ready = if urgent || self.seen == FIRST_ROWS {
            self.held.len()
        } else {
            0
        };
        let usual = self.usual;
        self.held.drain(..ready).map(move |row| (row, usual))
    }

    /// Ends a file, and gives the rows that were still held.
    pub fn end(&mut self) -> impl Iterator<Item = (T, Language)> + use<T> {
        let Self { held, usual, .. } = std::mem::take(self);
        held.into_iter().map(move |row| (row, usual))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GERMAN: &str = "Der Akku ist leider nach einer Woche kaputt.";
    const ENGLISH: &str = "The room was clean, but breakfast came late.";

    fn tags(texts: &[&'static str], urgent: bool) -> Vec<&'static str> {
        let (mut first_rows, mut rows) = (FirstRows::default(), Vec::new());
        for &text in texts {
            rows.extend(first_rows.add(text, |text| text, urgent));
        }
        rows.extend(first_rows.end());
        assert!(rows.iter().map(|(text, _)| text).eq(texts));
        rows.into_iter().map(|(_, usual)| usual.tag()).collect()
    }

    #[test]
    fn later_rows_decide_for_earlier_ones_unless_those_cannot_wait() {
        let texts = ["Top", GERMAN, ENGLISH, GERMAN];
        assert_eq!(tags(&texts, false), ["de"; 4]);
        assert_eq!(tags(&texts, true), ["en", "de", "en", "de"]);
    }

    #[test]
    fn only_the_first_rows_count() {
        let texts = [
            [GERMAN; FIRST_ROWS],
            [ENGLISH; FIRST_ROWS],
            [ENGLISH; FIRST_ROWS],
        ]
        .concat();
        assert!(tags(&texts, false).iter().all(|&tag| tag == "de"));
        assert_eq!(usual_language(texts).tag(), "de");
        assert_eq!(usual_language(["5/5"]), Language::ENGLISH);
    }
}
