//! What the network made of one word.

use core::fmt;
use core::ops::Range;

use crate::Network;
use crate::blob::Dimensions;
use crate::decode::{LABELS, Probabilities};
use crate::kernels::{Line, lines};
use crate::network::{Explanations, Pass, Sequence};

/// One word's outputs, borrowed from the analyzer's scratch memory.
#[derive(Clone, Copy)]
pub struct Word<'w> {
    dimensions: &'w Dimensions,
    logits: &'w Line,
    probabilities: &'w Line,
    explanations: Option<&'w Explanations<'w>>,
    /// Of every word in the pass.
    spans: &'w [[usize; 2]],
    sequence: Sequence,
    index: usize,
    pub(super) in_aspect: bool,
}

fn labels(line: &Line) -> &[f32; LABELS.len()] {
    &line.as_chunks().0[0]
}

impl<'w> Word<'w> {
    pub(super) fn new(
        network: &'w Network<'w>,
        pass: &'w Pass<'w>,
        spans: &'w [[usize; 2]],
        sequence: Sequence,
        index: usize,
    ) -> Self {
        Self {
            dimensions: network.blob().dimensions(),
            logits: pass.logits(index),
            probabilities: pass.probabilities(index),
            explanations: pass.explanations.as_ref(),
            spans,
            sequence,
            index,
            in_aspect: false,
        }
    }

    /// The word's bytes in its input.
    pub fn range(&self) -> Range<usize> {
        let [start, end] = self.spans[self.index];
        start..end
    }

    /// Whether the word is part of the next aspect to be reported.
    pub fn in_aspect(&self) -> bool {
        self.in_aspect
    }

    /// Its logit for each of [`LABELS`].
    pub fn logits(&self) -> &'w [f32; LABELS.len()] {
        labels(self.logits)
    }

    /// The softmax of its logits.
    pub fn probabilities(&self) -> &'w Probabilities {
        labels(self.probabilities)
    }

    /// Why it got them, if the analyzer has [`Options::explain`](super::Options::explain).
    pub fn explanation(&self) -> Option<Explanation<'w>> {
        self.explanations
            .map(|kept| Explanation { word: *self, kept })
    }
}

impl fmt::Debug for Word<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Word")
            .field("range", &self.range())
            .field("logits", self.logits())
            .finish_non_exhaustive()
    }
}

/// A word's supertag, its attention over the supertags of its sentence, and its gate.
#[derive(Clone, Copy)]
pub struct Explanation<'w> {
    word: Word<'w>,
    kept: &'w Explanations<'w>,
}

/// The attention that one word pays to another.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Attention {
    /// The other word's bytes in its input.
    pub range: Range<usize>,
    /// The paper's p(i, j), from 0 to 1.
    pub weight: f32,
    /// The other word's [`Explanation::supertag`].
    pub supertag: usize,
}

impl<'w> Explanation<'w> {
    /// The likeliest category, as an index into [`Blob::supertags`](crate::Blob::supertags). It is
    /// 0 if the model has none.
    pub fn supertag(&self) -> usize {
        self.kept.supertags[self.word.index].into()
    }

    /// The logit of each of the model's supertags.
    pub fn supertag_logits(&self) -> &'w [f32] {
        let count = self.word.dimensions.supertags;
        &self.kept.supertag_logits[self.word.index * lines(count)..].as_flattened()[..count]
    }

    /// The mean of the gate `g`. Near 1 the label rests on the word's own encoding, and near 0 on
    /// the supertags that it attends to.
    pub fn gate(&self) -> f32 {
        self.kept.gates[self.word.index]
    }

    /// Its attention to each word of its sentence, or of its window of a long one, in order. The
    /// weights add up to 1. A given word that the model reads in parts comes once for each part.
    pub fn attention(&self) -> impl Iterator<Item = Attention> + use<'w> {
        let Self { word, kept } = *self;
        let weights = &kept.attention[word.index * word.dimensions.window..];
        word.sequence
            .words()
            .zip(weights)
            .map(move |(index, &weight)| Attention {
                range: word.spans[index][0]..word.spans[index][1],
                weight,
                supertag: kept.supertags[index].into(),
            })
    }
}

impl fmt::Debug for Explanation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Explanation")
            .field("supertag", &self.supertag())
            .field("gate", &self.gate())
            .finish_non_exhaustive()
    }
}
