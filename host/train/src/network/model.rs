//! What every network offers to those that train it, and how a sentence is made to fit one.

use super::batch::{Batch, Example, Pieces};
use super::parameters::Parameters;
use super::systems::{Head, System};
use super::theme_head::Lesson;
use crate::data::sentence::Sentence;
use tch::Tensor;

/// An encoder under the paper's head, with the tokenizer that feeds it.
pub trait Model {
    fn parameters(&self) -> &Parameters;

    fn head(&self) -> Head {
        Head::Labels(System::Full)
    }

    /// The topics of its opinion head: none if it has no such head.
    fn topics(&self) -> &[String];

    /// How it learns themes, if it has a theme head.
    fn theme_lesson(&self) -> Option<Lesson>;

    /// The most pieces that it reads at once.
    fn window(&self) -> usize;

    /// The piece that stands in for one that training hides.
    fn mask_piece(&self) -> i32;

    /// `manner` tells a teacher which data set's idea of an aspect to follow.
    fn tokenize(&self, sentence: &Sentence, manner: Option<&str>) -> Pieces;

    /// A vector for each piece: `[sentences, pieces, width]`.
    fn encode(&self, batch: &Batch, dropout: f64) -> Tensor;

    /// Also each layer's hidden units, if the engine runs faster when they are zero.
    fn encode_with_units(&self, batch: &Batch, dropout: f64) -> (Tensor, Vec<Tensor>) {
        (self.encode(batch, dropout), Vec::new())
    }
}

impl Example {
    /// Examples that hold each word once, in order: a sentence is halved until its parts fit.
    pub fn cover(model: &dyn Model, sentence: &Sentence, manner: Option<&str>) -> Vec<Self> {
        let count = sentence.words.len();
        if count == 0 {
            return Vec::new();
        }
        let mut pieces = model.tokenize(sentence, manner);
        if pieces.ids.len() > model.window() && count > 1 {
            let halves = [0..count / 2, count / 2..count];
            return halves
                .into_iter()
                .flat_map(|half| Self::cover(model, &sentence.part(half), manner))
                .collect();
        }
        pieces.ids.truncate(model.window());
        pieces.cases.truncate(model.window());
        vec![Self {
            pieces,
            labels: sentence.labels.clone(),
            supertags: sentence.supertags.clone(),
            stances: sentence.stances.clone(),
            themes: sentence.themes.clone(),
        }]
    }

    pub fn all<'a>(
        model: &dyn Model,
        sentences: impl IntoIterator<Item = &'a Sentence>,
        manner: Option<&str>,
    ) -> Vec<Self> {
        sentences
            .into_iter()
            .flat_map(|sentence| Self::cover(model, sentence, manner))
            .collect()
    }
}
