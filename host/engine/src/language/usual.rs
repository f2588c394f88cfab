//! A file's usual language, which a review takes if it is too short to tell its own.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::{Language, detect};
use crate::markup;

/// So many of a file's first reviews decide.
const FIRST_REVIEWS: usize = 200;

/// The languages of a file's first reviews.
#[derive(Debug, Default)]
pub struct Usual {
    votes: HashMap<Language, usize>,
    seen: usize,
}

impl Usual {
    /// The usual language of reviews that are all at hand.
    pub fn of<'t>(texts: impl IntoIterator<Item = &'t str>) -> Language {
        let mut usual = Self::default();
        (texts.into_iter().take(FIRST_REVIEWS)).for_each(|text| usual.add(text));
        usual.language()
    }

    /// Takes the next review.
    pub fn add(&mut self, text: &str) {
        if !self.is_settled() {
            self.seen += 1;
            if let Some(language) = detect(&markup::blank(text)) {
                *self.votes.entry(language).or_default() += 1;
            }
        }
    }

    /// Whether no later review can change the language.
    pub fn is_settled(&self) -> bool {
        self.seen == FIRST_REVIEWS
    }

    /// The commonest so far, or English if no review tells.
    pub fn language(&self) -> Language {
        let best = self.votes.iter().max_by_key(|&(&language, &count)| {
            (
                count,
                language == Language::ENGLISH,
                Reverse(language.code()),
            )
        });
        best.map_or(Language::ENGLISH, |(&language, _)| language)
    }
}
