//! One set of open reviews, as a file of sentences.

use super::labels::Labels;
use super::mirror::Mirror;
use super::original::{Fetched, Stored};
use super::sentences;
use anyhow::Result;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use tagtone_corpus::join_tokens;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Text {
    pub name: String,
    pub sha256: String,
    #[serde(default)]
    fetched: Vec<Fetched>,
    stored: Option<Stored>,
    /// Whether spaces stand before its punctuation.
    #[serde(default)]
    tokenised: bool,
    /// Whether only a capital starts a sentence, for a set that has spaces even inside "1. 5".
    #[serde(default)]
    starts_with_capital: bool,
    /// A sentence that holds any of these is dropped.
    #[serde(default)]
    without: Vec<String>,
    /// The most sentences to keep: the labelled ones, and then those with the lowest keys.
    sample: Option<usize>,
}

impl Text {
    pub fn file(&self) -> PathBuf {
        format!("open/text/{}.txt.gz", self.name).into()
    }

    /// Its sentences, one a line. They are in order of key, which shuffles them.
    pub fn fetch(&self, labels: &Labels, mirror: &mut Mirror, folder: &Path) -> Result<Vec<u8>> {
        let room = self.sample.unwrap_or(usize::MAX);
        let room = room.saturating_sub(labels.count());
        let (mut kept, mut others) = (BTreeMap::new(), BTreeMap::new());
        let mut take = |review: &str| {
            let review = html_escape::decode_html_entities(review);
            for words in sentences::split(&sentences::words(&review), self.starts_with_capital) {
                let key = sentences::key(words);
                let is_outside_sample = others.len() == room
                    && others.last_key_value().is_none_or(|(&last, _)| key > last);
                if labels.has(key) {
                    kept.entry(key).or_insert_with(|| self.join(words));
                } else if !is_outside_sample && !labels.holds_out(key) && self.is_fit(words) {
                    others.entry(key).or_insert_with(|| self.join(words));
                    if others.len() > room {
                        others.pop_last();
                    }
                }
            }
        };
        for original in &self.fetched {
            original.read(mirror, &mut take)?;
        }
        if let Some(original) = &self.stored {
            original.read(folder, &mut take)?;
        }
        kept.append(&mut others);
        let lines = kept.into_values().map(|sentence| sentence + "\n");
        Ok(lines.collect::<String>().into())
    }

    fn join(&self, words: &[&str]) -> String {
        match self.tokenised {
            true => join_tokens(words.iter().copied()).0,
            false => words.join(" "),
        }
    }

    fn is_fit(&self, words: &[&str]) -> bool {
        let is_unwanted = |word: &&str| self.without.iter().any(|part| word.contains(part));
        sentences::is_fit(words) && !words.iter().any(is_unwanted)
    }
}
