//! Supertagged sentences, derived from dependency treebanks by Brewster's method.

use super::held_out::HeldOut;
use super::sentence::Sentence;
use crate::cache::{self, Cache};
use crate::recipe::Treebanks;
use anyhow::{Result, ensure};
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use tagtone_corpus::join_tokens;
use tagtone_lexicon::{Atoms, FALLBACK, supertag_treebank};

/// Each token and its category.
type Tagged = Vec<(String, String)>;

pub struct Supertagged {
    /// The commonest categories of the training part, in order.
    pub inventory: Vec<String>,
    pub train: Vec<Sentence>,
    pub dev: Vec<Sentence>,
    pub test: Vec<Sentence>,
}

impl Supertagged {
    pub fn derive(treebanks: &Treebanks, held_out: &HeldOut, cache: &Cache) -> Result<Self> {
        let derive_all = |paths: &[PathBuf]| {
            let files = paths.iter().map(|path| derive(path, cache));
            anyhow::Ok(files.collect::<Result<Vec<_>>>()?.concat())
        };
        let parts = [
            derive_all(&treebanks.train)?,
            derive_all(&treebanks.dev)?,
            derive_all(&treebanks.test)?,
        ];
        let inventory = commonest(&parts[0], treebanks.categories);
        ensure!(
            !inventory.is_empty(),
            "the treebanks give no category to train on"
        );
        let [mut train, dev, test] = parts.map(|part| {
            part.iter()
                .map(|tagged| sentence(tagged, &inventory))
                .collect::<Vec<_>>()
        });

        let mut own_held_out = HeldOut::default();
        dev.iter()
            .chain(&test)
            .for_each(|sentence| own_held_out.add(&sentence.text));
        train.retain(|sentence| {
            !held_out.holds(&sentence.text) && !own_held_out.holds(&sentence.text)
        });
        Ok(Self {
            inventory,
            train,
            dev,
            test,
        })
    }
}

/// Kept like a stage, so that a run which resumes goes on with the categories that it began with.
fn derive(path: &Path, cache: &Cache) -> Result<Vec<Tagged>> {
    let key = cache::key(&(cache::file_key(path)?, env!("CARGO_PKG_VERSION")));
    let stored = cache.folder("treebank", key)?.join("supertagged.json");
    if stored.exists() {
        return Ok(serde_json::from_str(&tagtone_corpus::read_text(&stored)?)?);
    }
    let sentences = supertag_treebank(path, Atoms::Ccgbank)?.into_iter();
    let tagged: Vec<Tagged> = sentences
        .map(|words| {
            words
                .into_iter()
                .map(|word| (word.form, word.category))
                .collect()
        })
        .collect();
    cache::replace(&stored, &serde_json::to_vec(&tagged)?)?;
    Ok(tagged)
}

fn commonest(sentences: &[Tagged], limit: usize) -> Vec<String> {
    let mut counts = BTreeMap::<&str, usize>::new();
    for (_, category) in sentences
        .iter()
        .flatten()
        .filter(|(_, category)| category != FALLBACK)
    {
        *counts.entry(category).or_default() += 1;
    }
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(_, count)| Reverse(count));
    counts
        .into_iter()
        .take(limit)
        .map(|(category, _)| category.into())
        .collect()
}

fn sentence(tagged: &Tagged, inventory: &[String]) -> Sentence {
    let (text, ranges) = join_tokens(tagged.iter().map(|(token, _)| token.as_str()));
    let categories = tagged.iter().map(|(_, category)| category.as_str());
    Sentence::new(&text).with_supertags(ranges.into_iter().zip(categories), inventory)
}
