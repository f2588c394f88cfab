//! The forward pass: embed, encode, then the supertag attention and gate of Tian et al.

use core::ops::Range;

use super::linear::Linear::*;
use super::{Network, Pass, Piece, Sequence};
use crate::blob::{Dimensions, Half, Part, Tensor};
use crate::decode::LABELS;
use crate::kernels::Exit::{Add, Relu, Store};
use crate::kernels::{AddHalves, Attend, Gate, Line, Mix, Normalize, Prefetch, Softmax, lines};

impl<'a> Pass<'a> {
    /// Runs sequences that cover `pieces` end to end.
    pub(crate) fn run(&mut self, pieces: &[Piece], sequences: &[Sequence]) {
        self.embed(pieces, sequences);
        for layer in 0..self.network.blob.dimensions().layers {
            self.mix_neighbours(layer, sequences);
            self.encode(layer, pieces.len(), sequences);
        }
        let words = self.keep_first_pieces(pieces);
        self.supertag(words);
        self.label(words, sequences);
    }

    /// x = LN(lift · piece + position + case)
    fn embed(&mut self, pieces: &[Piece], sequences: &[Sequence]) {
        let network = self.network;
        let Dimensions { width, rank, .. } = *network.blob.dimensions();
        let [table, positions, cases] =
            [Part::Pieces, Part::Positions, Part::Cases].map(|part| network.tensor(part, 0));
        let row = |tensor: &'a [Half], index: usize, columns| &tensor[index * columns..][..columns];
        let int8_table = network.blob.int8_tensor(Tensor {
            part: Part::Pieces,
            layer: 0,
        });
        for sequence in sequences {
            for (position, at) in sequence.pieces().enumerate() {
                if int8_table.is_none() {
                    network
                        .kernel
                        .run(Prefetch(row(table, pieces[at].id.into(), rank)));
                }
                let case = pieces[at].case.into();
                let terms = &[row(positions, position, width), row(cases, case, width)];
                network.kernel.run(AddHalves {
                    terms,
                    row: rows(self.x, at..at + 1, width),
                });
            }
        }
        for strip in strips(pieces.len(), self.strip) {
            let embeddings = rows(self.narrow, 0..strip.len(), rank);
            for (piece, out) in pieces[strip.clone()]
                .iter()
                .zip(embeddings.chunks_mut(lines(rank)))
            {
                if let Some(table) = int8_table {
                    table.widen(piece.id.into(), out);
                    continue;
                }
                let terms = &[row(table, piece.id.into(), rank)];
                network.kernel.run(AddHalves { terms, row: out });
            }
            let x = rows(self.x, strip, width);
            self.multiplier
                .input(embeddings, rank)
                .times(Lift, 0, Add, x);
            network.normalize(x, [Part::EmbedNorm, Part::EmbedNormBias], 0);
        }
    }

    /// x(t) += previous ∘ x(t − 1) + next ∘ x(t + 1)
    fn mix_neighbours(&mut self, layer: usize, sequences: &[Sequence]) {
        let network = self.network;
        let [previous, next] =
            [Part::MixPrevious, Part::MixNext].map(|part| network.tensor(part, layer));
        for sequence in sequences {
            let rows = rows(self.x, sequence.pieces(), network.blob.dimensions().width);
            network.kernel.run(Mix {
                rows,
                previous,
                next,
            });
        }
    }

    /// x = LN(x + out · attention(x)), then x = LN(x + down · relu(up · x))
    fn encode(&mut self, layer: usize, count: usize, sequences: &[Sequence]) {
        let network = self.network;
        let Dimensions {
            width,
            feed_forward,
            ..
        } = *network.blob.dimensions();
        for strip in strips(count, self.strip) {
            let mut x = self
                .multiplier
                .input(rows(self.x, strip.clone(), width), width);
            x.times(Key, layer, Store, rows(self.keys, strip.clone(), width));
            x.times(Value, layer, Store, rows(self.values, strip.clone(), width));
            // Most passes are one strip, whose rows are then made ready once, not twice.
            if strip.start == 0 {
                x.times(Query, layer, Store, self.narrow);
            }
        }
        for strip in strips(count, self.strip) {
            let x = rows(self.x, strip.clone(), width);
            let attended = rows(self.narrow, 0..strip.len(), width);
            if strip.start > 0 {
                self.multiplier
                    .input(x, width)
                    .times(Query, layer, Store, attended);
            }
            for (sequence, queries) in overlaps(sequences.iter().map(Sequence::pieces), &strip) {
                network.attend(Attend {
                    position: strip.start + queries.start - sequence.start,
                    queries: rows(attended, queries, width),
                    keys: rows(self.keys, sequence.clone(), width),
                    values: rows(self.values, sequence, width),
                    columns: width,
                    scaled: true,
                    slopes: network.tensor(Part::Slopes, layer),
                    spare: self.wide,
                    weights: None,
                });
            }
            self.multiplier
                .input(attended, width)
                .times(Out, layer, Add, x);
            network.normalize(x, [Part::AttentionNorm, Part::AttentionNormBias], layer);

            let hidden = rows(self.wide, 0..strip.len(), feed_forward);
            self.multiplier
                .input(x, width)
                .times(Up, layer, Relu, hidden);
            self.multiplier
                .input(hidden, feed_forward)
                .times(Down, layer, Add, x);
            network.normalize(x, [Part::OutputNorm, Part::OutputNormBias], layer);
        }
    }

    /// Leaves a row h for each word, and gives their number.
    fn keep_first_pieces(&mut self, pieces: &[Piece]) -> usize {
        let stride = lines(self.network.blob.dimensions().width);
        let mut words = 0;
        for at in (0..pieces.len()).filter(|&at| pieces[at].place == 0) {
            self.x
                .copy_within(at * stride..(at + 1) * stride, words * stride);
            words += 1;
        }
        words
    }

    /// s = MLPs(h), its keys Wk s and values Wv s, and on request supertag = argmax(Ws s + bs)
    fn supertag(&mut self, words: usize) {
        let Dimensions {
            width,
            head_width,
            supertags,
            ..
        } = *self.network.blob.dimensions();
        for strip in strips(words, self.strip) {
            let h = rows(self.x, strip.clone(), width);
            let s = rows(self.narrow, 0..strip.len(), head_width);
            self.multiplier.input(h, width).times(Syntax, 0, Relu, s);
            let mut s = self.multiplier.input(s, head_width);
            s.times(
                SyntaxKey,
                0,
                Store,
                rows(self.keys, strip.clone(), head_width),
            );
            s.times(
                SyntaxValue,
                0,
                Store,
                rows(self.values, strip.clone(), head_width),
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
        for strip in strips(words, self.strip) {
            let h = rows(self.x, strip.clone(), width);
            let e = rows(self.narrow, 0..strip.len(), head_width);
            self.multiplier.input(h, width).times(Own, 0, Relu, e);

            let (a, spare) = self.wide.split_at_mut(e.len());
            a.copy_from_slice(e);
            for (sequence, queries) in overlaps(sequences.iter().map(Sequence::words), &strip) {
                let first = strip.start + queries.start;
                self.network.attend(Attend {
                    position: first - sequence.start,
                    queries: rows(a, queries, head_width),
                    keys: rows(self.keys, sequence.clone(), head_width),
                    values: rows(self.values, sequence, head_width),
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

            // These lines of x belong to this strip's h or to earlier ones, which are done with.
            let logits = &mut self.x[strip];
            self.multiplier
                .input(e, head_width)
                .times(LabelOfOwn, 0, Store, logits);
            self.multiplier
                .input(a, head_width)
                .times(LabelOfAttended, 0, Add, logits);
        }
        kernel.run(Softmax {
            logits: &self.x[..words],
            columns: LABELS.len(),
            probabilities: self.keys,
        });
    }
}

impl<'a> Network<'a> {
    fn tensor(&self, part: Part, layer: usize) -> &'a [Half] {
        self.blob.tensor(Tensor { part, layer })
    }

    fn attend(&self, attention: Attend<'_>) {
        match self.attends_by_row() {
            true => self.kernel.run_in_place(attention),
            false => self.kernel.run(attention),
        }
    }

    fn normalize(&self, rows: &mut [Line], parts: [Part; 2], layer: usize) {
        let [weight, bias] = parts.map(|part| self.tensor(part, layer));
        self.kernel.run(Normalize { rows, weight, bias });
    }
}

/// Some rows of a buffer whose rows have this many columns.
fn rows(buffer: &mut [Line], range: Range<usize>, columns: usize) -> &mut [Line] {
    &mut buffer[range.start * lines(columns)..range.end * lines(columns)]
}

/// `0..count`, at most `length` at a time.
fn strips(count: usize, length: usize) -> impl Iterator<Item = Range<usize>> {
    (0..count)
        .step_by(length)
        .map(move |start| start..count.min(start + length))
}

/// Each sequence that reaches into `strip`, and the rows that they share, counted from the strip's
/// start.
fn overlaps(
    sequences: impl Iterator<Item = Range<usize>>,
    strip: &Range<usize>,
) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
    sequences.filter_map(|sequence| {
        let (start, end) = (sequence.start.max(strip.start), sequence.end.min(strip.end));
        (start < end).then(|| (sequence, start - strip.start..end - strip.start))
    })
}
