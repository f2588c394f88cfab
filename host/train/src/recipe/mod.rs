//! A recipe: what to train, on what, and how. `docs/training.md` describes each field.

mod including;
mod reading;

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;
use tagtone_core::blob::Dimensions;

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
    /// With it, they have theme heads too, and the students' vectors are this long.
    pub theme_width: Option<usize>,
    /// The tags of the languages that its students read.
    #[serde(default)]
    pub languages: Vec<String>,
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
    /// Its text, if that does not come from `--corpus` or from a set.
    #[serde(skip_serializing)]
    pub files: Vec<PathBuf>,
    pub manner: String,
    pub weight: f64,
    /// How many lines a student reads for each one that the teacher labels.
    pub candidates: usize,
    /// The manner of its aspects, if that is not the manner of its opinions.
    pub aspect_manner: Option<String>,
    /// How many lines to add for each of its own, by splicing them.
    pub spliced: f64,
}

impl Default for CorpusFile {
    fn default() -> Self {
        Self {
            files: Vec::new(),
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
    #[serde(default)]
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
    pub vocabulary: Option<Renewal>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Renewal {
    pub size: usize,
    /// A pretrained encoder, whose embeddings the new pieces start from.
    pub from: String,
    /// Whether the pieces are learned from the text, and not chosen among that encoder's.
    #[serde(default)]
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
    pub supplied_share: Option<f64>,
    /// The share of sentences that are names of themes.
    #[serde(default)]
    pub name_share: f64,
    /// Weights of sets and of the corpus's files, for this round alone.
    #[serde(default)]
    pub weights: BTreeMap<String, f64>,
    pub schedule: Schedule,
}

#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Schedule {
    pub sentences: usize,
    pub batch_pieces: usize,
    /// How many batches' gradients are averaged for each step: one by default.
    pub batches_a_step: Option<usize>,
    /// With it, sentences are drawn this many in a row, so that a batch holds themes that are hard to tell apart.
    pub neighbours: Option<usize>,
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
    /// The weight of a student's loss for hidden units that fire.
    #[serde(default)]
    pub sparsity: f64,
    pub topic_weight: Option<f64>,
    #[serde(default)]
    pub theme_weight: f64,
    /// Whether the rate stays as the warm-up leaves it. Only a run that stops early asks for that.
    #[serde(skip)]
    pub holds_rate: bool,
    /// Only a grid of the paper's runs asks for it.
    #[serde(skip)]
    pub head_dropout: f64,
}

fn default_manner() -> String {
    "review".into()
}

fn default_labels() -> Vec<Labels> {
    vec![Labels::Aspects]
}

fn one() -> f64 {
    1.0
}

impl Recipe {
    /// Makes every stage this many times as long.
    pub fn scale(&mut self, factor: f64) {
        let scale = |count: &mut usize| *count = (*count as f64 * factor).ceil() as usize;
        for tuning in self.supertagger.iter_mut().chain([&mut self.teacher]) {
            scale(&mut tuning.schedule.sentences);
        }
        for round in &mut self.rounds {
            scale(&mut round.label);
            scale(&mut round.schedule.sentences);
        }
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
