//! The encoder: from pieces to a vector h for each word.

use super::forward::{overlaps, rows, strips};
use super::linear::Linear::*;
use super::{Pass, Piece, Sequence};
use crate::blob::{Dimensions, Half, Part};
use crate::kernels::Exit::{Add, Relu, Store};
use crate::kernels::{AddHalves, Attend, Mix, Prefetch, lines};

impl<'a> Pass<'a> {
    /// Leaves a row h for each word in `x`, and gives their number.
    pub(super) fn run_encoder(&mut self, pieces: &[Piece], sequences: &[Sequence]) -> usize {
        self.embed(pieces, sequences);
        for layer in 0..self.network.blob.dimensions().layers {
            self.mix_neighbours(layer, sequences);
            self.encode(layer, pieces.len(), sequences);
        }
        self.keep_first_pieces(pieces)
    }

    /// x = LN(lift · piece + position + case)
    fn embed(&mut self, pieces: &[Piece], sequences: &[Sequence]) {
        let network = self.network;
        let Dimensions { width, rank, .. } = *network.blob.dimensions();
        let [table, positions, cases] =
            [Part::Pieces, Part::Positions, Part::Cases].map(|part| network.tensor(part, 0));
        let row = |tensor: &'a [Half], index: usize, columns| &tensor[index * columns..][..columns];
        let int8_table = network.blob.int8_tensor(network.blob.part(Part::Pieces, 0));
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
                    table.widen(piece.id.into(), out.as_flattened_mut());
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
        let (keys, values) = self.shared.split_at_mut(count * lines(width));
        for strip in strips(count, self.strip) {
            let mut x = self
                .multiplier
                .input(rows(self.x, strip.clone(), width), width);
            x.times(Key, layer, Store, rows(keys, strip.clone(), width));
            x.times(Value, layer, Store, rows(values, strip.clone(), width));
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
                    keys: rows(keys, sequence.clone(), width),
                    values: rows(values, sequence, width),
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
}
