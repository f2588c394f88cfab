//! The labelled sets of a recipe.

use super::held_out::HeldOut;
use super::sentence::Sentence;
use crate::recipe::Recipe;
use anyhow::{Result, ensure};
use std::path::PathBuf;
use tagtone_corpus::Labelled;

pub struct GoldSet {
    pub name: String,
    pub manner: String,
    pub weight: f64,
    pub student_weight: f64,
    pub calibrates: bool,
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
        sets.push(GoldSet {
            name: name.clone(),
            manner: set.manner.clone(),
            weight: set.weight,
            calibrates: set.calibrates,
            student_weight: set.student_weight.unwrap_or(set.weight),
            train: Vec::new(),
            dev,
            test,
        });
    }
    for (set, files) in sets.iter_mut().zip(recipe.sets.values()) {
        let records = read_all(&files.train)?;
        set.train = records
            .iter()
            .flat_map(|record| Sentence::labelled(record).split())
            .collect();
        let read = set.train.len();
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
            .any(|set| set.weight > 0.0 && !set.train.is_empty()),
        "no set has sentences to train on"
    );
    Ok((sets, held_out))
}

fn read_all(paths: &[PathBuf]) -> Result<Vec<Labelled>> {
    let mut records = Vec::new();
    for path in paths {
        records.extend(tagtone_corpus::read(path)?);
    }
    Ok(records)
}
