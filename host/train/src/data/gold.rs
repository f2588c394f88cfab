//! The labelled sets of a recipe.

use super::held_out::HeldOut;
use super::opinions::KnownOpinion;
use super::patterns;
use super::sentence::Sentence;
use crate::recipe::{Labels, Recipe, Set};
use anyhow::{Result, ensure};
use std::path::PathBuf;
use tagtone_corpus::Labelled;

pub struct GoldSet {
    pub name: String,
    pub manner: String,
    pub weight: f64,
    pub student_weight: f64,
    pub calibrates: bool,
    pub labels: Vec<Labels>,
    pub train: Vec<Sentence>,
    pub dev: Vec<Labelled>,
    pub test: Vec<Labelled>,
}

/// Reads every set, with no development or test sentence of any left in the training part of any.
pub fn read(recipe: &Recipe) -> Result<(Vec<GoldSet>, HeldOut)> {
    let mut held_out = HeldOut::default();
    let mut hold_out = |paths| {
        let records = read_all(paths)?;
        records.iter().for_each(|record| held_out.add(&record.text));
        anyhow::Ok(records)
    };
    hold_out(&recipe.held_out)?;
    let mut sets = Vec::new();
    for (name, set) in &recipe.sets {
        let (dev, test) = (hold_out(&set.dev)?, hold_out(&set.test)?);
        let (dev, test) = (with_labels_of(set, dev), with_labels_of(set, test));
        sets.push(GoldSet {
            name: name.clone(),
            manner: set.manner.clone(),
            weight: set.weight,
            calibrates: set.calibrates,
            labels: set.labels.clone(),
            student_weight: set.student_weight.unwrap_or(set.weight),
            train: Vec::new(),
            dev,
            test,
        });
    }
    for (set, files) in sets.iter_mut().zip(recipe.sets.values()) {
        let records = with_labels_of(files, read_all(&files.train)?);
        set.train = records
            .iter()
            .flat_map(|record| sentence(record, files, &recipe.topics).split())
            .chain(patterns::make(files.patterns, &recipe.topics, recipe.seed))
            .filter(|sentence| !(sentence.labels.is_empty() && sentence.stances.is_empty()))
            .collect();
        let read = set.train.len();
        ensure!(
            read > 0 || records.is_empty(),
            "the files of [sets.{}] have none of the labels that it names",
            set.name
        );
        set.train.retain(|sentence| !held_out.holds(&sentence.text));
        if read > 0 {
            eprintln!(
                "{}: {} sentences, after removing {} that are held out",
                set.name,
                set.train.len(),
                read - set.train.len()
            );
        }
    }
    ensure!(
        sets.iter()
            .any(|set| set.weight + set.student_weight > 0.0 && !set.train.is_empty()),
        "no set has sentences to train on"
    );
    Ok((sets, held_out))
}

/// Where a set teaches both kinds of label and a file has no aspects, they are what its opinions are about.
fn with_labels_of(set: &Set, records: Vec<Labelled>) -> Vec<Labelled> {
    match Labels::ALL.iter().all(|kind| set.labels.contains(kind)) {
        true => Vec::from_iter(records.into_iter().map(Labelled::with_aspects_of_opinions)),
        false => records,
    }
}

/// A record with those of its labels that its set teaches.
fn sentence(record: &Labelled, set: &Set, topics: &[String]) -> Sentence {
    let sentence = match set.labels.contains(&Labels::Aspects) {
        true => Sentence::labelled(record),
        false => Sentence::new(&record.text),
    };
    match KnownOpinion::all(record, topics).filter(|_| set.labels.contains(&Labels::Opinions)) {
        Some(opinions) => sentence.with_opinions(&opinions),
        None => sentence,
    }
}

fn read_all(paths: &[PathBuf]) -> Result<Vec<Labelled>> {
    let mut records = Vec::new();
    for path in paths {
        records.extend(tagtone_corpus::read(path)?);
    }
    Ok(records)
}
