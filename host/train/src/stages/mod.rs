//! The pipeline. Each stage asks for those that it needs, and finds them in the cache if it can.

mod choosing;
mod distillation;
mod labelling;
mod mixture;
mod report;
mod tuning;

use crate::cache::{self, Cache, Key};
use crate::data::corpus::{Corpus, Place};
use crate::data::gold::{self, GoldSet};
use crate::data::held_out::HeldOut;
use crate::data::sentence::Sentence;
use crate::data::soft_labels;
use crate::data::treebanks::Supertagged;
use crate::hardware::{self, Hardware};
use crate::recipe::Recipe;
use anyhow::{Context, Result, bail};
use std::fs;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Arguments {
    /// What to train, on what, and how.
    #[arg(long, default_value = "models/recipes/default.toml")]
    recipe: PathBuf,

    /// The folder that `cargo xtask data` filled.
    #[arg(long, default_value = "data")]
    data: PathBuf,

    /// Unlabelled text for the teacher to label, a sentence on each line: .txt or .txt.gz files, or folders of them.
    #[arg(long, num_args = 1.., value_name = "PATH")]
    corpus: Vec<PathBuf>,

    /// Labels that another teacher gave to lines of the corpus.
    #[arg(long, num_args = 1.., value_name = "FILE")]
    soft_labels: Vec<PathBuf>,

    /// Runs only this stage and what it needs, and scores no test split: supertagger, teacher, a round such as small-2, or its labels-small-2.
    #[arg(long, value_name = "NAME")]
    stage: Option<String>,

    /// Where the models and their reports go. Its `cache` folder keeps every stage.
    #[arg(long, default_value = "runs")]
    out: PathBuf,

    #[command(flatten)]
    hardware: hardware::Arguments,
}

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
    gold: Key,
    treebanks: Key,
    corpus: Key,
    given: Key,
    /// Of the topics and the teacher's start, if there is either.
    start: Option<Key>,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let recipe = Recipe::read(&arguments.recipe, &arguments.data)?;
    let hardware = Hardware::choose(&arguments.hardware)?;
    let pipeline = Pipeline::new(
        recipe,
        hardware,
        &arguments.out,
        &arguments.corpus,
        &arguments.soft_labels,
    )?;
    let Some(stage) = &arguments.stage else {
        return pipeline.deliver(&arguments.out);
    };
    let rounds: Vec<_> = (0..pipeline.recipe.rounds.len())
        .map(|round| pipeline.recipe.round_name(round))
        .collect();
    let round = rounds
        .iter()
        .position(|name| name == stage.trim_start_matches("labels-"));
    match (stage.as_str(), round) {
        ("supertagger", _) => pipeline.supertagger().map(drop),
        ("teacher", _) => pipeline.deliver_teacher(&arguments.out).map(drop),
        (_, Some(round)) if stage.starts_with("labels-") => pipeline.make_labels(round),
        (_, Some(round)) => cache::replace(
            &arguments.out.join(format!("{stage}.tagtone")),
            &pipeline.student(round)?,
        ),
        _ => bail!(
            "there is no stage {stage}: the recipe has supertagger, teacher, {}",
            rounds.join(", ")
        ),
    }
}

impl Pipeline {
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
            given.extend(soft_labels::read(path, &corpus, &recipe.topics)?);
        }
        given.retain(|(_, sentence)| !held_out.holds(&sentence.text));

        let trained_on = sets.iter().filter(|set| !set.train.is_empty());
        let keys = InputKeys {
            gold: cache::key(&Vec::from_iter(
                trained_on.map(|set| (&set.manner, set.weight, &set.train)),
            )),
            treebanks: cache::key(&(&treebanks.inventory, &treebanks.train)),
            corpus: cache::key(&corpus),
            given: cache::key(&given),
            start: match &recipe.teacher.start {
                None if recipe.topics.is_empty() => None,
                start => Some(cache::key(&(
                    &recipe.topics,
                    start.as_deref().map(cache::file_key).transpose()?,
                ))),
            },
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
