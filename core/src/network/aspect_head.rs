//! The head of Tian et al.: supertags, attention over them, a gate, and each word's aspect label.

use super::forward::{overlaps, rows, strips};
use super::linear::Linear::*;
use super::{Pass, Sequence};
use crate::blob::{Dimensions, Half};
use crate::decode::LABELS;
use crate::kernels::Exit::{Add, Relu, Store};
use crate::kernels::{Attend, Gate, Line, Softmax, lines};

impl Pass<'_> {
    /// Leaves a line of logits for each word at the start of `shared`, and then their softmax.
    pub(super) fn run_aspect_head(&mut self, sequences: &[Sequence]) {
        self.supertag(self.words);
        self.label(self.words, sequences);
    }

    /// A word's label logits, once the pass has run.
    pub(crate) fn logits(&self, word: usize) -> &Line {
        &self.shared[word]
    }

    /// Their softmax.
    pub(crate) fn probabilities(&self, word: usize) -> &Line {
        &self.shared[self.words + word]
    }

    /// s = MLPs(h), its keys Wk s and values Wv s, and on request supertag = argmax(Ws s + bs)
    fn supertag(&mut self, words: usize) {
        let Dimensions {
            width,
            head_width,
            supertags,
            ..
        } = *self.network.blob.dimensions();
        let (keys, values) = self.shared[words..].split_at_mut(words * lines(head_width));
        for strip in strips(words, self.strip) {
            let h = rows(self.x, strip.clone(), width);
            let s = rows(self.narrow, 0..strip.len(), head_width);
            self.multiplier.input(h, width).times(Syntax, 0, Relu, s);
            let mut s = self.multiplier.input(s, head_width);
            s.times(SyntaxKey, 0, Store, rows(keys, strip.clone(), head_width));
            s.times(
                SyntaxValue,
                0,
                Store,
                rows(values, strip.clone(), head_width),
            );

            let Some(kept) = &mut self.explanations else {
                continue;
            };
            s.times(
                Supertag,
                0,
                Store,
                rows(kept.supertag_logits, strip.clone(), supertags),
            );
            for word in strip {
                let logits = rows(kept.supertag_logits, word..word + 1, supertags).as_flattened();
                let best = (0..supertags).max_by(|&a, &b| logits[a].total_cmp(&logits[b]));
                kept.supertags[word] = best.unwrap_or(0) as u16;
            }
        }
    }

    /// e = MLPe(h), a = Σ softmax(e · Wk s) Wv s, g = σ(W1 e + W2 a + b),
    /// label = Wo [g ∘ e ; (1 − g) ∘ a] + bo
    fn label(&mut self, words: usize, sequences: &[Sequence]) {
        let kernel = self.network.kernel;
        let Dimensions {
            width,
            head_width,
            window,
            ..
        } = *self.network.blob.dimensions();
        let (logits, rest) = self.shared.split_at_mut(words);
        let (keys, values) = rest.split_at_mut(words * lines(head_width));
        for sequence in sequences {
            let both = [&mut *keys, values].map(|all| rows(all, sequence.words(), head_width));
            self.network.ready_to_attend(both, head_width, 1);
        }
        for strip in strips(words, self.strip) {
            let h = rows(self.x, strip.clone(), width);
            let e = rows(self.narrow, 0..strip.len(), head_width);
            self.multiplier.input(h, width).times(Own, 0, Relu, e);

            let (a, spare) = self.wide.split_at_mut(e.len());
            a.copy_from_slice(e);
            for (sequence, queries) in overlaps(sequences, Sequence::words, &strip) {
                let (sequence, first) = (sequence.words(), strip.start + queries.start);
                self.network.attend(Attend {
                    positions: &[],
                    queries: rows(a, queries, head_width),
                    keys: rows(keys, sequence.clone(), head_width),
                    values: rows(values, sequence, head_width),
                    columns: head_width,
                    scaled: false,
                    slopes: &[Half::default()],
                    spare,
                    weights: (self.explanations.as_mut())
                        .map(|kept| (&mut kept.attention[first * window..], window)),
                });
            }

            let g = &mut spare[..e.len()];
            self.multiplier
                .input(e, head_width)
                .times(GateOfOwn, 0, Store, g);
            self.multiplier
                .input(a, head_width)
                .times(GateOfAttended, 0, Add, g);
            kernel.run(Gate {
                gates: g,
                own: e,
                attended: a,
            });
            if let Some(kept) = &mut self.explanations {
                for (mean, g) in kept.gates[strip.clone()]
                    .iter_mut()
                    .zip(g.chunks(lines(head_width)))
                {
                    *mean = g.as_flattened()[..head_width].iter().sum::<f32>() / head_width as f32;
                }
            }

            let logits = &mut logits[strip];
            self.multiplier
                .input(e, head_width)
                .times(LabelOfOwn, 0, Store, logits);
            self.multiplier
                .input(a, head_width)
                .times(LabelOfAttended, 0, Add, logits);
        }
        kernel.run(Softmax {
            logits,
            columns: LABELS.len(),
            probabilities: keys,
        });
    }
}
