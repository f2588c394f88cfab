//! The reviews that are not in English, by language.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;
use tagtone_engine::language::{self, Language};

#[derive(Default)]
pub struct Languages(BTreeMap<Option<&'static str>, u64>);

#[derive(Serialize)]
pub struct Count {
    /// There is none for a text that is only known not to be English.
    language: Option<&'static str>,
    reviews: u64,
}

impl Languages {
    /// It counts the same reviews as the report does.
    pub fn add(&mut self, text: &str) {
        if language::looks_foreign(text) {
            let found = language::detect(text).filter(|&found| found != Language::ENGLISH);
            *self.0.entry(found.map(Language::name)).or_default() += 1;
        }
    }

    /// The commonest first, and the unnamed last.
    pub fn ranked(&self) -> Vec<Count> {
        let counts = self.0.iter();
        let mut counts =
            Vec::from_iter(counts.map(|(&language, &reviews)| Count { language, reviews }));
        counts.sort_by_key(|count| (count.language.is_none(), Reverse(count.reviews)));
        counts
    }
}
