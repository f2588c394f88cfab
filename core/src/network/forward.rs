//! The forward pass: the encoder, then each head. And what those share.

use core::ops::Range;

use super::{Network, Pass, Piece, Sequence};
use crate::blob::{Half, Part};
use crate::kernels::{Attend, InPairs, Line, Normalize, RoundToPairs, lines};

impl Pass<'_> {
    /// Runs sequences that cover `pieces` end to end.
    pub(crate) fn run(&mut self, pieces: &[Piece], sequences: &[Sequence]) {
        self.words = self.run_encoder(pieces, sequences);
        self.run_aspect_head(sequences);
        if self.network.blob.has_opinions() {
            self.run_opinion_head();
        }
    }

    /// The same with no head, which leaves only each word's h.
    pub(crate) fn run_without_heads(&mut self, pieces: &[Piece], sequences: &[Sequence]) {
        self.words = self.run_encoder(pieces, sequences);
    }
}

impl<'a> Network<'a> {
    pub(super) fn tensor(&self, part: Part, layer: usize) -> &'a [Half] {
        self.blob.tensor(self.blob.part(part, layer))
    }

    /// Readies one sequence's keys and values for [`Network::attend`].
    pub(super) fn ready_to_attend(
        &self,
        [keys, values]: [&mut [Line]; 2],
        columns: usize,
        heads: usize,
    ) {
        let head_size = columns / heads;
        if self.attends_in_pairs(head_size) {
            self.kernel.run(RoundToPairs {
                keys,
                values,
                columns,
                head_size,
            });
        }
    }

    pub(super) fn attend(&self, attention: Attend<'_>) {
        if self.attends_by_row() {
            self.kernel.run_in_place(attention);
        } else if self.attends_in_pairs(attention.columns / attention.slopes.len()) {
            self.kernel.run(InPairs(attention));
        } else {
            self.kernel.run(attention);
        }
    }

    pub(super) fn normalize(&self, rows: &mut [Line], parts: [Part; 2], layer: usize) {
        let [weight, bias] = parts.map(|part| self.blob.halves(self.blob.part(part, layer)));
        self.kernel.run(Normalize { rows, weight, bias });
    }
}

/// Some rows of a buffer whose rows have this many columns.
pub(super) fn rows(buffer: &mut [Line], range: Range<usize>, columns: usize) -> &mut [Line] {
    &mut buffer[range.start * lines(columns)..range.end * lines(columns)]
}

/// `0..count`, at most `length` at a time.
pub(super) fn strips(count: usize, length: usize) -> impl Iterator<Item = Range<usize>> {
    (0..count)
        .step_by(length)
        .map(move |start| start..count.min(start + length))
}

/// Each sequence whose `rows` reach into `strip`, and those that do, counted from the strip's start.
pub(super) fn overlaps<'s>(
    sequences: &'s [Sequence],
    rows: fn(&Sequence) -> Range<usize>,
    strip: &Range<usize>,
) -> impl Iterator<Item = (&'s Sequence, Range<usize>)> {
    sequences.iter().filter_map(move |sequence| {
        let (start, end) = (
            rows(sequence).start.max(strip.start),
            rows(sequence).end.min(strip.end),
        );
        (start < end).then(|| (sequence, start - strip.start..end - strip.start))
    })
}
