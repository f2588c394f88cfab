//! The theme head: a vector that says what an opinion, or a phrase, is about.

use core::ops::Range;

use super::linear::Linear;
use super::multiplier::Multiplier;
use super::{Network, Pass};
use crate::arena::Arena;
use crate::kernels::{Exit, Line, ScaleToUnit, lines};

/// What the sentence weighs, beside an opinion and its aspect together.
const SENTENCE_WEIGHT: f32 = 0.4;

/// The memory for one theme vector at a time. It is apart from the pass, which is being read by then.
pub(crate) struct Themer<'a> {
    network: &'a Network<'a>,
    multiplier: Multiplier<'a>,
    pooled: &'a mut [Line],
    vector: &'a mut [Line],
}

impl<'a> Themer<'a> {
    pub(crate) fn new(network: &'a Network<'a>, arena: &mut Arena<'a>) -> Self {
        let width = network.blob.dimensions().width;
        Self {
            network,
            multiplier: Multiplier::new(network, 1, width, arena),
            pooled: arena.take(lines(width)),
            vector: arena.take(lines(network.blob.theme_width())),
        }
    }

    /// unit(Wt (m + 0.4 × the sentence's mean h)), where m is the mean h of `words`, or the mean of
    /// that and the aspect's. Each range is of the words of a pass that keeps h.
    pub(crate) fn theme(
        &mut self,
        pass: &Pass<'_>,
        words: Range<usize>,
        aspect: Option<Range<usize>>,
        sentence: Range<usize>,
    ) -> &[f32] {
        let Network { blob, kernel, .. } = self.network;
        let pooled = self.pooled.as_flattened_mut();
        pooled.fill(0.0);
        let aspect = aspect.unwrap_or(words.clone());
        for (words, weight) in [(words, 0.5), (aspect, 0.5), (sentence, SENTENCE_WEIGHT)] {
            let share = weight / words.len() as f32;
            let rows = pass.x.as_flattened().chunks(pooled.len());
            for h in rows.skip(words.start).take(words.len()) {
                pooled
                    .iter_mut()
                    .zip(h)
                    .for_each(|(sum, h)| *sum += share * h);
            }
        }
        let mut input = self.multiplier.input(self.pooled, blob.dimensions().width);
        input.times(Linear::Theme, 0, Exit::Store, self.vector);
        kernel.run(ScaleToUnit(self.vector));
        &self.vector.as_flattened()[..blob.theme_width()]
    }
}
