//! How many reviews are in each language, and how to say so.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;
use tagtone_engine::language::Language;
use tagtone_exports::wording::grouped;

/// A message names no more languages than this.
const MOST_NAMED: usize = 8;

/// Counts reviews by their language.
#[derive(Clone, Debug, Default)]
pub struct Languages(BTreeMap<&'static str, LanguageCount>);

/// The reviews in one language.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct LanguageCount {
    /// Its tag, such as `es`.
    pub language: &'static str,
    /// Its name in English.
    pub name: &'static str,
    /// How many there are.
    pub reviews: u64,
    /// Whether a model reads it.
    pub read: bool,
}

impl Languages {
    /// Counts one more review.
    pub fn add(&mut self, language: Language, read: bool) {
        let count = self.0.entry(language.tag()).or_insert(LanguageCount {
            language: language.tag(),
            name: language.name(),
            reviews: 0,
            read,
        });
        count.reviews += 1;
    }

    /// The commonest first.
    pub fn ranked(&self) -> Vec<LanguageCount> {
        let mut counts = Vec::from_iter(self.0.values().copied());
        counts.sort_by_key(|count| Reverse(count.reviews));
        counts
    }

    /// How many are in languages that no model reads.
    pub fn unread(&self) -> u64 {
        let unread = self.0.values().filter(|count| !count.read);
        unread.map(|count| count.reviews).sum()
    }

    /// Such as `Danish 40, Polish 2`, for the languages that are `read` or for the others. English
    /// alone goes without saying.
    pub fn listed(&self, read: bool) -> Option<String> {
        let mut counts = self.ranked();
        counts.retain(|count| count.read == read);
        let named = |count: &LanguageCount| format!("{} {}", count.name, grouped(count.reviews));
        let mut names = Vec::from_iter(counts.iter().take(MOST_NAMED).map(named));
        names.extend((counts.len() > MOST_NAMED).then(|| "and others".into()));
        let is_news = |count: &LanguageCount| !read || count.language != Language::ENGLISH.tag();
        counts.iter().any(is_news).then(|| names.join(", "))
    }
}
