//! The pipeline. Each stage asks for those that it needs, and finds them in the cache if it can.

mod choosing;
mod distillation;
mod labelling;
mod mixture;
mod report;
mod themes;
mod tuning;

use crate::cache::{self, Cache, Key};
use crate::data::corpus::{Corpus, Place};
use crate::data::gold::{self, GoldSet};
use crate::data::held_out::HeldOut;
use crate::data::sentence::Sentence;
use crate::data::soft_labels;
use crate::data::treebanks::Supertagged;
use crate::hardware::Hardware;
use crate::recipe::Recipe;
use anyhow::{Context, Result, bail, ensure};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

pub struct Pipeline {
    recipe: Recipe,
    pub hardware: Hardware,
    pub cache: Cache,
    sets: Vec<GoldSet>,
    held_out: HeldOut,
    pub treebanks: Supertagged,
    corpus: Corpus,
    /// From `--soft-labels`.
    given: Vec<(Place, Sentence)>,
    keys: InputKeys,
}

/// Digests of the inputs, taken once since they are large.
struct InputKeys {
    /// Of each set that has sentences to learn from, by name.
    sets: BTreeMap<String, Key>,
    treebanks: Key,
    /// Of each of its files.
    corpus: Vec<Key>,
    given: Key,
    teacher_start: Option<Key>,
}

impl Pipeline {
    /// Runs one stage and what it needs, and writes any model that it makes into `out`.
    pub fn run_stage(&self, stage: &str, out: &Path) -> Result<()> {
        let rounds: Vec<_> = (0..self.recipe.rounds.len())
            .map(|round| self.recipe.round_name(round))
            .collect();
        let round = rounds
            .iter()
            .position(|name| name == stage.trim_start_matches("labels-"));
        match (stage, round) {
            ("supertagger", _) => self.supertagger().map(drop),
            ("teacher", _) => self.deliver_teacher(out).map(drop),
            (_, Some(round)) if stage.starts_with("labels-") => self.make_labels(round),
            (_, Some(round)) => {
                cache::replace(&out.join(format!("{stage}.tagtone")), &self.student(round)?)
            }
            _ => bail!(
                "there is no stage {stage}: the recipe has supertagger, teacher, {}",
                rounds.join(", ")
            ),
        }
    }

    pub fn new(
        recipe: Recipe,
        hardware: Hardware,
        out: &Path,
        corpus: &[PathBuf],
        soft_labels: &[PathBuf],
    ) -> Result<Self> {
        fs::create_dir_all(out).with_context(|| out.display().to_string())?;
        let cache = Cache(out.join("cache"));
        let (sets, held_out) = gold::read(&recipe)?;
        let treebanks = Supertagged::derive(&recipe.treebanks, &held_out, &cache)?;
        let corpus = Corpus::read(corpus, &recipe, &sets, &held_out)?;
        let mut given = Vec::new();
        for path in soft_labels {
            let labelled = soft_labels::read(path, &corpus, &recipe.topics)?;
            let themes = labelled.iter().flat_map(|(_, sentence)| &sentence.themes);
            let mut widths = themes
                .flat_map(|theme| &theme.vector)
                .map(|vector| vector.len());
            ensure!(
                widths.all(|width| recipe.theme_width.is_none_or(|own| own == width)),
                "{}: its theme vectors are not as long as the recipe's theme_width",
                path.display()
            );
            given.extend(labelled);
        }
        given.retain(|(_, sentence)| !held_out.holds(&sentence.text));

        let trained_on = sets.iter().filter(|set| !set.train.is_empty());
        let keys = InputKeys {
            sets: (trained_on.map(|set| (set.name.clone(), cache::key(&set.train)))).collect(),
            treebanks: cache::key(&(&treebanks.inventory, &treebanks.train)),
            corpus: corpus.files.iter().map(cache::key).collect(),
            given: cache::key(&given),
            teacher_start: (recipe.teacher.start.as_deref().map(cache::file_key)).transpose()?,
        };
        Ok(Self {
            recipe,
            hardware,
            cache,
            sets,
            held_out,
            treebanks,
            corpus,
            given,
            keys,
        })
    }
}
