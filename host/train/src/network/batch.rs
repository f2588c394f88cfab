//! From sentences to tensors.

use crate::data::sentence::Supertag;
use crate::data::stance::Stance;
use crate::data::themes::Theme;
use crate::hardware::{Hardware, send};
use std::cmp::Reverse;
use tagtone_core::decode::{LABELS, Probabilities};
use tch::Tensor;

/// Added to an attention score, it leaves no weight.
const SHUT_OUT: f64 = -1e9;

/// The target of a word that has no supertag to learn.
pub const NO_SUPERTAG: i64 = -1;

/// A packed row has room for this many pieces, or for the longest sentence.
const PACKED_ROW: usize = 48;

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
#[derive(Clone, Default)]
pub struct Example {
    pub pieces: Pieces,
    pub labels: Vec<Probabilities>,
    pub supertags: Vec<Supertag>,
    pub stances: Vec<Stance>,
    pub themes: Vec<Theme>,
}

impl Example {
    #[expect(clippy::len_without_is_empty, reason = "every example has a piece")]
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
    /// `[rows, pieces]`. A row is one sentence, unless the batch is packed.
    pub ids: Tensor,
    /// `[rows, pieces]`
    pub cases: Tensor,
    /// `[rows, pieces]`: each piece's place in its sentence.
    pub positions: Tensor,
    /// `[rows, pieces]`: 1 for a piece and 0 for padding, if there is padding.
    pub present: Option<Tensor>,
    /// What to add to the encoder's attention scores so that a piece sees only its own sentence.
    pub attention_bias: Option<Tensor>,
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
    /// A row for each sentence, which wastes little if they are of one length.
    pub fn new(examples: &[&Example], hardware: Hardware) -> Self {
        let pieces = longest(examples);
        let starts = Vec::from_iter((0..examples.len()).map(|row| row * pieces));
        Self::laid_out(examples, &starts, pieces, hardware)
    }

    /// Sentences of any lengths, several to a row. A student cannot read these, since it mixes
    /// neighbouring pieces.
    pub fn packed(examples: &[&Example], hardware: Hardware) -> Self {
        let pieces = longest(examples).max(PACKED_ROW);
        let mut order = Vec::from_iter(0..examples.len());
        order.sort_by_key(|&index| Reverse(examples[index].len()));
        let (mut starts, mut filled) = (vec![0; examples.len()], vec![0; examples.len()]);
        for index in order {
            let length = examples[index].len();
            let row = filled
                .iter()
                .take_while(|&used| used + length > pieces)
                .count();
            starts[index] = row * pieces + filled[row];
            filled[row] += length;
        }
        Self::laid_out(examples, &starts, pieces, hardware)
    }

    /// Each example starts at its place among the pieces of all the rows.
    fn laid_out(
        examples: &[&Example],
        starts: &[usize],
        pieces: usize,
        hardware: Hardware,
    ) -> Self {
        let rows = starts.iter().max().map_or(0, |last| last / pieces + 1);
        let by_piece = |cell: &dyn Fn(usize, &Example, usize) -> i64| {
            let mut cells = vec![0; rows * pieces];
            for (index, (example, start)) in examples.iter().zip(starts).enumerate() {
                (0..example.len()).for_each(|at| cells[start + at] = cell(index, example, at));
            }
            send(Tensor::from_slice(&cells), hardware.device).view([-1, pieces as i64])
        };
        let word_counts = examples.iter().map(|example| example.pieces.firsts.len());
        let words = word_counts.max().unwrap_or(0);
        let by_word = |cell: &dyn Fn(usize, &Example, usize) -> i64| {
            let cells = (examples.iter().enumerate()).flat_map(|(index, example)| {
                (0..words).map(move |word| cell(index, example, word))
            });
            send(Tensor::from_slice(&Vec::from_iter(cells)), hardware.device)
                .view([-1, words as i64])
        };
        let is_padded = examples.iter().map(|example| example.len()).sum::<usize>() < rows * pieces;
        let present = is_padded.then(|| by_piece(&|_, _, _| 1).to_kind(hardware.kind));
        let attention_bias = match rows < examples.len() {
            true => {
                let owners = by_piece(&|index, _, _| 1 + index as i64).unsqueeze(1);
                let is_same = owners.eq_tensor(&owners.transpose(1, 2));
                Some(shut_out(&is_same.to_kind(hardware.kind)))
            }
            false => present
                .as_ref()
                .map(|present| shut_out(present).unsqueeze(1)),
        };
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
            ids: by_piece(&|_, example, at| example.pieces.ids[at].into()),
            cases: by_piece(&|_, example, at| {
                example.pieces.cases.get(at).map_or(0, |&case| case.into())
            }),
            positions: by_piece(&|_, _, at| at as i64),
            present,
            attention_bias,
            firsts: by_word(&|index, example, word| {
                (starts[index] + example.pieces.firsts.get(word).unwrap_or(&0)) as i64
            }),
            words: by_word(&|_, example, word| (word < example.pieces.firsts.len()).into())
                .to_kind(hardware.kind),
            labels: send(Tensor::from_slice(labels.as_flattened()), hardware.device).view([
                -1,
                words as i64,
                LABELS.len() as i64,
            ]),
            supertags: by_word(&|_, example, word| match example.supertags.get(word) {
                Some(&Supertag::Known(index)) => index.into(),
                _ => NO_SUPERTAG,
            }),
        }
    }
}

fn longest(examples: &[&Example]) -> usize {
    examples
        .iter()
        .map(|example| example.len())
        .max()
        .unwrap_or(0)
}

/// From `[sentences, keys]` of 1 or 0 to `[sentences, 1, keys]` to add to attention scores.
pub fn shut_out(present: &Tensor) -> Tensor {
    ((present.ones_like() - present) * SHUT_OUT).unsqueeze(1)
}
