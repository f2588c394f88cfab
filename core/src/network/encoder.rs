//! The encoder: from pieces to a vector h for each word.

use core::ops::Range;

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
            let mut rest = sequences;
            while let Some(first) = rest.first() {
                let limit = first.pieces().start + self.group;
                let group;
                (group, rest) =
                    rest.split_at(rest.partition_point(|last| last.pieces().end <= limit));
                self.mix_neighbours(layer, group);
                self.encode(layer, pieces, group);
            }
        }
        sequences.last().map_or(0, |last| last.words().end)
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
    ///
    /// The heads read only each word's first piece, so in the last layer the others are only keys
    /// and values.
    fn encode(&mut self, layer: usize, pieces: &[Piece], group: &[Sequence]) {
        let network = self.network;
        let Dimensions {
            width,
            feed_forward,
            layers,
            heads,
            ..
        } = *network.blob.dimensions();
        let is_last = layer + 1 == layers;
        let own_rows = if is_last {
            Sequence::words
        } else {
            Sequence::pieces
        };
        let span = |rows: fn(&Sequence) -> Range<usize>| {
            rows(&group[0]).start..rows(&group[group.len() - 1]).end
        };
        let (read, written) = (span(Sequence::pieces), span(own_rows));
        // Most groups are one strip, whose rows are then made ready once, not twice.
        let has_first_queries = !is_last;

        let (keys, values) = self.shared.split_at_mut(read.len() * lines(width));
        for strip in strips(read.len(), self.strip) {
            let mut x = self
                .multiplier
                .input(rows(self.x, shifted(&strip, read.start), width), width);
            x.times(Key, layer, Store, rows(keys, strip.clone(), width));
            x.times(Value, layer, Store, rows(values, strip.clone(), width));
            if strip.start == 0 && has_first_queries {
                x.times(Query, layer, Store, self.narrow);
            }
        }

        let in_group = |sequence: &Sequence| {
            sequence.pieces().start - read.start..sequence.pieces().end - read.start
        };
        for sequence in group {
            let both = [&mut *keys, values].map(|all| rows(all, in_group(sequence), width));
            network.ready_to_attend(both, width, heads);
        }

        let places = group.iter().flat_map(|sequence| sequence.pieces().zip(0..));
        let kept = places.filter(|&(at, _)| !is_last || pieces[at].place == 0);
        for ((row, (at, position)), slot) in
            written.clone().zip(kept).zip(self.positions.iter_mut())
        {
            *slot = position;
            if row != at {
                self.x.copy_within(
                    at * lines(width)..(at + 1) * lines(width),
                    row * lines(width),
                );
            }
        }

        for strip in strips(written.len(), self.strip) {
            let (positions, own) = (
                &self.positions[strip.clone()],
                shifted(&strip, written.start),
            );
            let x = rows(self.x, own.clone(), width);
            let attended = rows(self.narrow, 0..strip.len(), width);
            if strip.start > 0 || !has_first_queries {
                self.multiplier
                    .input(x, width)
                    .times(Query, layer, Store, attended);
            }
            for (sequence, queries) in overlaps(group, own_rows, &own) {
                let sequence = in_group(sequence);
                network.attend(Attend {
                    positions: &positions[queries.clone()],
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
                .hidden_input(hidden)
                .times(Down, layer, Add, x);
            network.normalize(x, [Part::OutputNorm, Part::OutputNormBias], layer);
        }
    }
}

fn shifted(range: &Range<usize>, by: usize) -> Range<usize> {
    range.start + by..range.end + by
}
