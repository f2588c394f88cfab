//! The opinion head: which words praise or complain, of what, and under which topic.

use core::array;

use super::Pass;
use super::forward::{rows, strips};
use super::linear::Linear::*;
use crate::blob::{Blob, Dimensions, Part};
use crate::decode::{LABELS, LINK_REACH};
use crate::kernels::Exit::{Relu, Store};
use crate::kernels::{LANES, Line, Softmax, lines};
use micromath::F32;

/// The lines of each word that the aspect head leaves in `shared`.
const ASPECT_LINES: usize = 2;

/// What this head leaves after those, each for all the words before the next.
#[derive(Clone, Copy)]
enum Table {
    Opinions,
    Targets,
    Topics,
    Queries,
}

/// The lines of a word in each [`Table`].
fn strides(blob: &Blob<'_>) -> [usize; 4] {
    [
        1,
        1,
        lines(blob.topics().len()),
        lines(blob.dimensions().link_width()),
    ]
}

/// The lines of `shared` that a word needs for both heads' results.
pub(super) fn result_lines(blob: &Blob<'_>) -> usize {
    ASPECT_LINES
        + if blob.has_opinions() {
            strides(blob).iter().sum()
        } else {
            0
        }
}

impl Pass<'_> {
    /// o = relu(Wo h), opinion = softmax(Wl o), target = softmax(Wa o), topic = Wt o, and the
    /// links' q = Wq h and k = Wk h.
    pub(super) fn run_opinion_head(&mut self) {
        let (network, words) = (self.network, self.words);
        let dimensions @ Dimensions {
            width, head_width, ..
        } = *network.blob.dimensions();
        let (link_width, topic_count) = (dimensions.link_width(), network.blob.topics().len());
        let mut rest = &mut self.shared[ASPECT_LINES * words..];
        let [opinions, targets, topics, queries] = strides(&network.blob)
            .map(|stride| rest.split_off_mut(..words * stride).unwrap_or_default());
        for strip in strips(words, self.strip) {
            let o = rows(self.narrow, 0..strip.len(), head_width);
            let keys = rows(self.wide, 0..strip.len(), link_width);
            let mut h = self
                .multiplier
                .input(rows(self.x, strip.clone(), width), width);
            h.times(Stance, 0, Relu, o);
            h.times(
                LinkQuery,
                0,
                Store,
                rows(queries, strip.clone(), link_width),
            );
            h.times(LinkKey, 0, Store, keys);
            // A key is no longer than h, so in `x` these lines held this strip's h or earlier ones.
            let all_keys = self.link_keys.as_deref_mut().unwrap_or(self.x);
            rows(all_keys, strip.clone(), link_width).copy_from_slice(keys);

            let mut o = self.multiplier.input(o, head_width);
            for (linear, table) in [(OpinionLabel, &mut *opinions), (TargetLabel, &mut *targets)] {
                let logits = &mut self.wide[..strip.len()];
                o.times(linear, 0, Store, logits);
                network.kernel.run(Softmax {
                    logits,
                    columns: LABELS.len(),
                    probabilities: &mut table[strip.clone()],
                });
            }
            o.times(Topic, 0, Store, rows(topics, strip, topic_count));
        }
    }

    fn result(&self, table: Table, word: usize) -> &[Line] {
        let strides = strides(&self.network.blob);
        let before = ASPECT_LINES + strides[..table as usize].iter().sum::<usize>();
        let stride = strides[table as usize];
        &self.shared[before * self.words + word * stride..][..stride]
    }

    /// A word's probabilities as part of an opinion, once a pass with this head has run.
    pub(crate) fn opinion(&self, word: usize) -> &Line {
        &self.result(Table::Opinions, word)[0]
    }

    /// The same as part of a target.
    pub(crate) fn target(&self, word: usize) -> &Line {
        &self.result(Table::Targets, word)[0]
    }

    /// Its logit for each topic.
    pub(crate) fn topics(&self, word: usize) -> &[f32] {
        &self.result(Table::Topics, word).as_flattened()[..self.network.blob.topics().len()]
    }

    /// link(i, j) = σ(q(i) · k(j) / √d + distances[j − i]). Only opinions and targets ever ask.
    pub(crate) fn link(&self, word: usize, about: usize) -> f32 {
        let query = self.result(Table::Queries, word);
        let key = &self.link_keys.as_deref().unwrap_or(self.x)[about * query.len()..];
        let products = query
            .iter()
            .zip(key)
            .fold([0.0; LANES], |sums, (query, key)| {
                array::from_fn(|lane| sums[lane] + query[lane] * key[lane])
            });
        let distance = (LINK_REACH + about)
            .saturating_sub(word)
            .min(2 * LINK_REACH);
        let bias = self.network.tensor(Part::Distances, 0)[distance].to_f32();
        let logit = products.iter().sum::<f32>() * self.link_scale + bias;
        // Comparing so also catches NaN.
        let logit = if logit > -30.0 {
            logit.min(30.0)
        } else {
            -30.0
        };
        1.0 / (1.0 + F32(-logit).exp().0)
    }
}

/// 1 / √d, by Newton's method, since `core` has no square root.
pub(super) fn link_scale(dimensions: &Dimensions) -> f32 {
    let width = dimensions.link_width();
    let root = (0..4).fold(width.isqrt() as f32, |root, _| {
        0.5 * (root + width as f32 / root)
    });
    1.0 / root
}
