//! A recipe: what to train, on what, and how. `docs/training.md` describes each field.

use crate::finder::Finder;
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use tagtone_core::blob::{Dimensions, MAX_TOPICS};

/// Version 2 adds opinions. Every recipe of version 1 is one of version 2 too.
const VERSION: u32 = 2;

const MOST_SPLICED: f64 = 100.0;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    version: u32,
    pub seed: u64,
    /// Test files beyond those of `sets`, whose sentences must stay out of training too.
    #[serde(default)]
    pub held_out: Vec<PathBuf>,
    /// With these, the teacher and the students have opinion heads.
    #[serde(default)]
    pub topics: Vec<String>,
    /// A blob whose answers teach students the aspects of sentences that have only opinions.
    pub aspects_from: Option<PathBuf>,
    pub sets: BTreeMap<String, Set>,
    pub treebanks: Treebanks,
    #[serde(default)]
    pub corpus: BTreeMap<String, CorpusFile>,
    /// Needed only if the teacher learns supertags.
    pub supertagger: Option<Tuning>,
    pub teacher: Tuning,
    pub students: BTreeMap<String, Student>,
    pub rounds: Vec<Round>,
}

/// A kind of label, and the head that learns it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Labels {
    Aspects,
    Opinions,
}

impl Labels {
    pub const ALL: [Self; 2] = [Self::Aspects, Self::Opinions];
}

/// A labelled data set.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Set {
    /// Which of its labels are learned and scored.
    #[serde(default = "default_labels")]
    pub labels: Vec<Labels>,
    /// Whether it is left out, and not an error, if any of its files is missing.
    #[serde(default)]
    optional: bool,
    /// How many made-up sentences of scores, emoji and negations it holds.
    #[serde(default)]
    pub patterns: usize,
    #[serde(default = "default_manner")]
    pub manner: String,
    #[serde(default = "one")]
    pub weight: f64,
    /// Its weight for students, if that differs from its weight for the teacher.
    pub student_weight: Option<f64>,
    /// Whether confidences are corrected to fit its development split.
    #[serde(default)]
    pub calibrates: bool,
    #[serde(default)]
    pub train: Vec<PathBuf>,
    #[serde(default)]
    pub dev: Vec<PathBuf>,
    #[serde(default)]
    pub test: Vec<PathBuf>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Treebanks {
    pub categories: usize,
    pub train: Vec<PathBuf>,
    pub dev: Vec<PathBuf>,
    pub test: Vec<PathBuf>,
}

/// How a file of unlabelled text is labelled.
#[derive(Clone, Deserialize, Serialize)]
#[serde(deny_unknown_fields, default)]
pub struct CorpusFile {
    pub manner: String,
    pub weight: f64,
    /// How many lines a student reads for each one that the teacher labels.
    pub candidates: usize,
    /// The manner of its aspects, if that is not the manner of its opinions.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub aspect_manner: Option<String>,
    /// How many lines to add for each of its own, by splicing them.
    #[serde(skip_serializing_if = "is_zero")]
    pub spliced: f64,
}

impl Default for CorpusFile {
    fn default() -> Self {
        Self {
            manner: default_manner(),
            weight: 1.0,
            candidates: 3,
            aspect_manner: None,
            spliced: 0.0,
        }
    }
}

/// How a pretrained encoder is fine-tuned.
#[derive(Clone, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Tuning {
    pub encoder: String,
    /// Adapters to go on from.
    #[serde(skip_serializing)]
    pub start: Option<PathBuf>,
    /// Without it, the encoder's own weights are trained.
    pub adapter_rank: Option<i64>,
    #[serde(default)]
    pub frozen_layers: usize,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub trains_embeddings: bool,
    pub head_width: usize,
    pub schedule: Schedule,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Student {
    /// A pretrained WordPiece encoder to take the vocabulary and embeddings from, or a blob.
    pub start: String,
    #[serde(default)]
    pub copy_layers: bool,
    /// Not needed when `start` is a blob.
    pub shape: Option<Shape>,
    /// For a blob whose pieces are to be chosen again, for this recipe's text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vocabulary: Option<Renewal>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Renewal {
    pub size: usize,
    /// A pretrained encoder, whose embeddings the new pieces start from.
    pub from: String,
    /// Whether the pieces are learned from the text, and not chosen among that encoder's.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub learned: bool,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Shape {
    pub vocabulary: usize,
    pub rank: usize,
    pub width: usize,
    pub layers: usize,
    pub heads: usize,
    pub feed_forward: usize,
    pub head_width: usize,
    pub window: usize,
}

impl Shape {
    pub fn dimensions(self, supertags: usize) -> Dimensions {
        let Self {
            vocabulary,
            rank,
            width,
            layers,
            heads,
            feed_forward,
            head_width,
            window,
        } = self;
        Dimensions {
            vocabulary,
            rank,
            width,
            layers,
            heads,
            feed_forward,
            head_width,
            window,
            supertags,
        }
    }
}

/// One spell of a student's training. It goes on from that student's round before.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Round {
    pub student: String,
    /// How many more sentences the teacher labels first.
    #[serde(default)]
    pub label: usize,
    pub gold_share: f64,
    pub treebank_share: f64,
    /// The share of the teacher's sentences that are put in another letter case.
    #[serde(default)]
    pub recased_share: f64,
    /// The share of sentences made by joining two of the teacher's that have opposite polarities.
    #[serde(default)]
    pub joined_share: f64,
    /// The share of sentences from `--soft-labels`. Without it they are drawn along with the teacher's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub supplied_share: Option<f64>,
    pub schedule: Schedule,
}

#[derive(Clone, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Schedule {
    pub sentences: usize,
    pub batch_pieces: usize,
    pub rate: f64,
    pub head_rate: Option<f64>,
    /// With it, the encoder's matrices are trained by Muon at this rate.
    pub muon_rate: Option<f64>,
    #[serde(default)]
    pub weight_decay: f64,
    pub warm_up: f64,
    pub supertag_weight: f64,
    #[serde(default)]
    pub dropout: f64,
    #[serde(default)]
    pub masking: f64,
    /// The weight of a student's loss for hidden units that fire. Left out of cache keys at zero, so that
    /// checkpoints made without it are still found.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub sparsity: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub topic_weight: Option<f64>,
}

fn default_manner() -> String {
    "review".into()
}

fn default_labels() -> Vec<Labels> {
    vec![Labels::Aspects]
}

fn is_zero(number: &f64) -> bool {
    *number == 0.0
}

fn one() -> f64 {
    1.0
}

impl Recipe {
    pub fn read(path: &Path, data: &Path) -> Result<Self> {
        let text = tagtone_corpus::read_text(path)?;
        let mut recipe = Self::parse(&text).with_context(|| path.display().to_string())?;
        let finder = Finder {
            naming_file: path,
            data,
        };
        recipe.sets.retain(|name, set| {
            let mut files = [&set.train, &set.dev, &set.test].into_iter().flatten();
            let missing =
                files.find(|&file| set.optional && finder.file(&mut file.clone()).is_err());
            missing
                .inspect(|file| eprintln!("{name}: left out, since there is no {}", file.display()))
                .is_none()
        });
        let Treebanks {
            train, dev, test, ..
        } = &mut recipe.treebanks;
        let sets = recipe
            .sets
            .values_mut()
            .flat_map(|set| [&mut set.train, &mut set.dev, &mut set.test]);
        for file in sets
            .chain([train, dev, test, &mut recipe.held_out])
            .flatten()
            .chain(&mut recipe.aspects_from)
            .chain(&mut recipe.teacher.start)
        {
            finder.file(file)?;
        }
        for Student {
            start, vocabulary, ..
        } in recipe.students.values_mut()
        {
            finder.model(start);
            vocabulary
                .iter_mut()
                .for_each(|renewal| finder.model(&mut renewal.from));
        }
        for tuning in recipe.supertagger.iter_mut().chain([&mut recipe.teacher]) {
            finder.model(&mut tuning.encoder);
        }
        Ok(recipe)
    }

    fn parse(text: &str) -> Result<Self> {
        let recipe: Self = toml::from_str(text)?;
        ensure!(
            (1..=VERSION).contains(&recipe.version),
            "version {} is unknown: this trainer reads 1 to {VERSION}",
            recipe.version
        );
        let weights = recipe
            .sets
            .values()
            .flat_map(|set| [set.weight, set.student_weight.unwrap_or(0.0)]);
        ensure!(
            weights
                .chain(recipe.corpus.values().map(|file| file.weight))
                .all(|weight| weight.is_finite() && weight >= 0.0),
            "a weight is negative or not finite"
        );
        ensure!(
            recipe.corpus.values().all(|file| file.candidates > 0),
            "candidates must be at least 1"
        );
        ensure!(
            (recipe.corpus.values()).all(|file| (0.0..=MOST_SPLICED).contains(&file.spliced)),
            "spliced must be from 0 to {MOST_SPLICED}"
        );
        ensure!(
            recipe.topics.len() <= MAX_TOPICS,
            "there are more than {MAX_TOPICS} topics"
        );
        for (name, set) in &recipe.sets {
            ensure!(
                !(recipe.topics.is_empty() && set.labels.contains(&Labels::Opinions)),
                "[sets.{name}] has opinions, so the recipe needs topics"
            );
        }
        if let Some(supertagger) = &recipe.supertagger {
            ensure!(
                supertagger.start.is_none(),
                "[supertagger]: only the teacher takes a start"
            );
            supertagger.schedule.check().context("[supertagger]")?;
        }
        if !recipe.teacher.is_ready_made() {
            recipe.teacher.schedule.check().context("[teacher]")?;
        }
        for (name, student) in &recipe.students {
            if let Some(shape) = student.shape {
                shape
                    .dimensions(recipe.treebanks.categories)
                    .check()
                    .with_context(|| format!("[students.{name}]"))?;
            }
        }
        for (round, number) in recipe.rounds.iter().zip(1..) {
            recipe
                .check_round(round)
                .with_context(|| format!("round {number}"))?;
        }
        Ok(recipe)
    }

    fn check_round(&self, round: &Round) -> Result<()> {
        ensure!(
            self.students.contains_key(&round.student),
            "there is no [students.{}]",
            round.student
        );
        let supplied_share = round.supplied_share.unwrap_or(0.0);
        ensure!(
            round.gold_share > 0.0
                && round.treebank_share >= 0.0
                && round.joined_share >= 0.0
                && supplied_share >= 0.0
                && round.gold_share + round.treebank_share + round.joined_share + supplied_share
                    <= 1.0,
            "gold_share must be above 0, and add up with the treebank, joined and supplied shares to at most 1"
        );
        ensure!(
            (0.0..=1.0).contains(&round.recased_share),
            "recased_share must be from 0 to 1"
        );
        round.schedule.check()
    }

    /// The same student's round before this one.
    pub fn round_before(&self, round: usize) -> Option<usize> {
        self.rounds[..round]
            .iter()
            .rposition(|earlier| earlier.student == self.rounds[round].student)
    }

    /// A round's name, such as `small-2`.
    pub fn round_name(&self, round: usize) -> String {
        let student = &self.rounds[round].student;
        let number = self.rounds[..=round]
            .iter()
            .filter(|other| &other.student == student)
            .count();
        format!("{student}-{number}")
    }
}

impl Tuning {
    /// Whether it is its start, with no more training.
    pub fn is_ready_made(&self) -> bool {
        self.start.is_some() && self.schedule.sentences == 0
    }
}

impl Schedule {
    pub fn check(&self) -> Result<()> {
        ensure!(
            self.sentences > 0 && self.batch_pieces > 0,
            "sentences and batch_pieces must be above 0"
        );
        let rates = [Some(self.rate), self.head_rate, self.muon_rate];
        ensure!(
            rates.into_iter().flatten().all(|rate| rate > 0.0),
            "a rate must be above 0"
        );
        ensure!(
            self.topic_weight.is_none_or(|weight| weight >= 0.0),
            "topic_weight must not be below 0"
        );
        ensure!(
            [self.warm_up, self.dropout, self.masking, self.sparsity]
                .iter()
                .all(|share| (0.0..1.0).contains(share)),
            "warm_up, dropout, masking and sparsity must be from 0 to below 1"
        );
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const QUICK: &str = include_str!("../../../models/recipes/quick.toml");

    fn refusal(from: &str, to: &str) -> String {
        assert!(QUICK.contains(from));
        format!(
            "{:#}",
            Recipe::parse(&QUICK.replacen(from, to, 1)).err().unwrap()
        )
    }

    #[test]
    fn rounds_are_named_and_chained_by_student() {
        let recipe = Recipe::parse(include_str!("../../../models/recipes/aspects.toml")).unwrap();
        let second = (0..recipe.rounds.len())
            .find(|&round| recipe.round_name(round) == "nano-2")
            .unwrap();
        assert_eq!(
            recipe.round_name(recipe.round_before(second).unwrap()),
            "nano-1"
        );
    }

    #[test]
    fn mistakes_are_named() {
        assert!(refusal("version = 2", "version = 3").contains("version 3 is unknown"));
        assert!(refusal("warm_up", "warmup").contains("unknown field `warmup`"));
        assert!(
            refusal("student = \"quick\"", "student = \"quack\"")
                .contains("round 1: there is no [students.quack]")
        );
        assert!(refusal("heads = 2", "heads = 3").contains("heads do not divide"));
    }
}
