//! From sentences to tensors.

use super::Model;
use crate::data::sentence::{Sentence, Supertag};
use crate::data::stance::Stance;
use crate::hardware::{Hardware, send};
use tagtone_core::decode::{LABELS, Probabilities};
use tch::Tensor;

/// Added to an attention score, it leaves no weight.
const SHUT_OUT: f64 = -1e9;

/// The target of a word that has no supertag to learn.
pub const NO_SUPERTAG: i64 = -1;

/// A sentence as a model reads it.
#[derive(Clone, Default)]
pub struct Pieces {
    pub ids: Vec<i32>,
    /// Each piece's letter case, if the model takes it.
    pub cases: Vec<u8>,
    /// The index of each word's first piece.
    pub firsts: Vec<usize>,
}

/// A sentence, or part of a long one, that fits a model's window.
#[derive(Clone)]
pub struct Example {
    pub pieces: Pieces,
    pub labels: Vec<Probabilities>,
    pub supertags: Vec<Supertag>,
    pub stances: Vec<Stance>,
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

    pub fn len(&self) -> usize {
        self.pieces.ids.len()
    }
}

/// Sorts by length and cuts into batches of at most `pieces`, so that few hold any padding.
pub fn group<T: Clone>(items: &mut [T], pieces: usize, len: impl Fn(&T) -> usize) -> Vec<Vec<T>> {
    items.sort_by_key(&len);
    let mut batches = Vec::new();
    let mut rest = &*items;
    while let Some(longest) = rest.last() {
        let (shorter, batch) =
            rest.split_at(rest.len().saturating_sub((pieces / len(longest)).max(1)));
        batches.push(batch.to_vec());
        rest = shorter;
    }
    batches
}

pub struct Batch {
    /// `[sentences, pieces]`
    pub ids: Tensor,
    /// `[sentences, pieces]`
    pub cases: Tensor,
    /// `[sentences, pieces]`: 1 for a piece and 0 for padding, if there is padding.
    pub present: Option<Tensor>,
    /// `[sentences, words]`: each word's first piece, counting through the batch.
    pub firsts: Tensor,
    /// `[sentences, words]`: 1 for a word and 0 for padding.
    pub words: Tensor,
    /// `[sentences, words, labels]`: all zero for a word without a label.
    pub labels: Tensor,
    /// `[sentences, words]`
    pub supertags: Tensor,
    /// Each word that has a supertag to learn, counting through the batch, if any has.
    pub tagged: Option<Tensor>,
}

impl Batch {
    pub fn new(examples: &[&Example], hardware: Hardware) -> Self {
        let widest = |len: fn(&Example) -> usize| {
            examples
                .iter()
                .map(|example| len(example))
                .max()
                .unwrap_or(0)
        };
        let (pieces, words) = (
            widest(Example::len),
            widest(|example| example.pieces.firsts.len()),
        );
        let table = |columns: usize, cell: &dyn Fn(usize, &Example, usize) -> i64| {
            let rows = examples.iter().enumerate();
            let cells: Vec<_> = rows
                .flat_map(|(row, example)| {
                    (0..columns).map(move |column| cell(row, example, column))
                })
                .collect();
            send(Tensor::from_slice(&cells), hardware.device).view([-1, columns as i64])
        };
        let is_padded = examples.iter().any(|example| example.len() < pieces);
        let labels: Vec<_> = examples
            .iter()
            .flat_map(|example| {
                (0..words).map(|word| example.labels.get(word).copied().unwrap_or_default())
            })
            .collect();
        let mut tagged = Vec::new();
        for (row, example) in examples.iter().enumerate() {
            let supertags = (row * words..).zip(&example.supertags);
            let known = supertags.filter(|(_, supertag)| matches!(supertag, Supertag::Known(_)));
            tagged.extend(known.map(|(word, _)| word as i64));
        }
        Self {
            tagged: (!tagged.is_empty())
                .then(|| send(Tensor::from_slice(&tagged), hardware.device)),
            ids: table(pieces, &|_, example, at| {
                example.pieces.ids.get(at).map_or(0, |&id| id.into())
            }),
            cases: table(pieces, &|_, example, at| {
                example.pieces.cases.get(at).map_or(0, |&case| case.into())
            }),
            present: is_padded.then(|| {
                table(pieces, &|_, example, at| (at < example.len()).into()).to_kind(hardware.kind)
            }),
            firsts: table(words, &|row, example, word| {
                (row * pieces + example.pieces.firsts.get(word).unwrap_or(&0)) as i64
            }),
            words: table(words, &|_, example, word| {
                (word < example.pieces.firsts.len()).into()
            })
            .to_kind(hardware.kind),
            labels: send(Tensor::from_slice(labels.as_flattened()), hardware.device).view([
                -1,
                words as i64,
                LABELS.len() as i64,
            ]),
            supertags: table(
                words,
                &|_, example, word| match example.supertags.get(word) {
                    Some(&Supertag::Known(index)) => index.into(),
                    _ => NO_SUPERTAG,
                },
            ),
        }
    }

    /// What to add to the encoder's attention scores so that they ignore padding.
    pub fn padding_bias(&self) -> Option<Tensor> {
        self.present
            .as_ref()
            .map(|present| shut_out(present).unsqueeze(1))
    }
}

/// From `[sentences, keys]` of 1 or 0 to `[sentences, 1, keys]` to add to attention scores.
pub fn shut_out(present: &Tensor) -> Tensor {
    ((present.ones_like() - present) * SHUT_OUT).unsqueeze(1)
}
