//! What the network made of one word.

use core::fmt;
use core::ops::Range;

use crate::Network;
use crate::decode::{LABELS, Probabilities};
use crate::kernels::{Line, lines};
use crate::network::{Explanations, Pass, Sequence};

/// One word's outputs, borrowed from the analyzer's scratch memory.
#[derive(Clone, Copy)]
pub struct Word<'w> {
    network: &'w Network<'w>,
    pass: &'w Pass<'w>,
    /// Of every word in the pass.
    spans: &'w [[usize; 2]],
    sequence: Sequence,
    index: usize,
    pub(super) in_aspect: bool,
}

pub(super) fn labels(line: &Line) -> &[f32; LABELS.len()] {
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
            network,
            pass,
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
        labels(self.pass.logits(self.index))
    }

    /// The softmax of its logits.
    pub fn probabilities(&self) -> &'w Probabilities {
        labels(self.pass.probabilities(self.index))
    }

    /// What the opinion head made of it, if the model has one.
    #[doc(hidden)]
    pub fn stance(&self) -> Option<Stance<'w>> {
        self.network.blob().has_opinions().then_some(Stance(*self))
    }

    /// Why it got them, if the analyzer has [`Options::explain`](super::Options::explain).
    pub fn explanation(&self) -> Option<Explanation<'w>> {
        (self.pass.explanations.as_ref()).map(|kept| Explanation { word: *self, kept })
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

/// A word's outputs from the opinion head, for the trainer and its tests.
#[derive(Clone, Copy, Debug)]
pub struct Stance<'w>(Word<'w>);

impl<'w> Stance<'w> {
    /// Its probabilities as part of an opinion.
    pub fn opinion(&self) -> &'w Probabilities {
        labels(self.0.pass.opinion(self.0.index))
    }

    /// The same as part of a target.
    pub fn target(&self) -> &'w Probabilities {
        labels(self.0.pass.target(self.0.index))
    }

    /// Its logit for each topic.
    pub fn topics(&self) -> &'w [f32] {
        self.0.pass.topics(self.0.index)
    }

    /// The chance that it is about each word of its window.
    pub fn links(&self) -> impl Iterator<Item = f32> + use<'w> {
        let Word {
            pass,
            index,
            sequence,
            ..
        } = self.0;
        sequence.words().map(move |about| pass.link(index, about))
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
        let count = self.word.network.blob().dimensions().supertags;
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
        let weights = &kept.attention[word.index * word.network.blob().dimensions().window..];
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
