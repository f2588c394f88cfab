//! The product after a ReLU, which visits only the quads of inputs that are not all zero.

use bytemuck::{must_cast, must_cast_ref, must_cast_slice, must_cast_slice_mut};

use super::product::{MultiplyInt8, Panel, QUADS_A_LINE, quads};
use super::quantize::{Quantize, round_four};
use crate::kernels::rows::lines;
use crate::kernels::simd::{Kept, LANES, Quad, Simd, Task, largest_magnitude, unrolled};
use crate::numbers::step;

/// Quantises rows that have no negative number. It keeps only the quads that are not zero, at the front
/// of each row, and notes where they stood.
pub(crate) struct Compact<'a> {
    pub(crate) rows: Quantize<'a>,
    /// [`Compact::places`] for each row: those of its quads, and last their number.
    pub(crate) places: &'a mut [u16],
}

impl Compact<'_> {
    pub(crate) const fn places(columns: usize) -> usize {
        quads(columns) + 1
    }
}

impl Task for Compact<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Quantize {
            rows,
            columns,
            quantized,
            scales,
            ..
        } = self.rows;
        let (stride, length) = (lines(columns), quads(columns));
        let mut next = step(largest_magnitude(
            simd,
            rows.get(..stride).unwrap_or_default(),
        ));
        for (index, row) in rows.chunks_exact(stride).enumerate() {
            let (scale, inverse) = next;
            // The next row's step is a long chain, which then runs beside this row's work.
            if let Some(row) = rows.get((index + 1) * stride..(index + 2) * stride) {
                next = step(largest_magnitude(simd, row));
            }
            let inverse = simd.splat(inverse);
            scales[index] = scale;
            let places = &mut self.places[index * Self::places(columns)..];
            let (places, count) = places.split_at_mut(length);
            let mut kept = Kept {
                quads: &mut must_cast_slice_mut(quantized)[index * length..][..length],
                places,
                count: 0,
            };
            let (fours, rest) = row.as_chunks::<4>();
            for (index, four) in fours.iter().enumerate() {
                let quads = must_cast(round_four(simd, four, inverse, 0));
                simd.keep_nonzero(quads, index * LANES, &mut kept);
            }
            for (index, line) in rest.iter().enumerate() {
                let quads: [Quad; QUADS_A_LINE] =
                    must_cast(simd.quantize(simd.mul(simd.load(line), inverse)));
                kept.push_nonzero(&quads, fours.len() * LANES + index * QUADS_A_LINE);
            }
            count[0] = kept.count as u16;
            if const { S::SPARSE_ROWS > 1 } {
                // The rows of a tile all run as far as its longest.
                kept.quads[kept.count..].fill([0; 4]);
                kept.places[kept.count..].fill(0);
            }
        }
    }
}

impl MultiplyInt8<'_> {
    #[inline(always)]
    pub(super) fn multiply_sparse<S: Simd>(&mut self, simd: S) {
        // Each weight is loaded anew for each row, so a panel must about fit the nearest cache.
        let mut block = 0;
        while block < lines(self.outputs) {
            block += match lines(self.outputs) - block {
                4.. if const { S::TILE_LINES >= 4 } => self.sparse_panel::<S, 4>(simd, block),
                2.. if const { S::TILE_ROWS > 1 } => self.sparse_panel::<S, 2>(simd, block),
                _ => self.sparse_panel::<S, 1>(simd, block),
            };
        }
    }

    #[inline(always)]
    fn sparse_panel<S: Simd, const BLOCKS: usize>(&mut self, simd: S, first_block: usize) -> usize {
        let panel = &self.panel::<BLOCKS>(first_block);
        let (mut ahead, mut row) = (panel.next(), 0);
        while row < self.scales.len() {
            if ahead.start < ahead.end {
                for _ in 0..4 * BLOCKS * S::SPARSE_ROWS {
                    simd.prefetch(ahead.start);
                    ahead.start = ahead.start.wrapping_add(1);
                }
            }
            row += match self.scales.len() - row {
                2.. if const { S::SPARSE_ROWS >= 2 } => {
                    self.sparse_tile::<S, 2, BLOCKS>(simd, panel, row)
                }
                _ => self.sparse_tile::<S, 1, BLOCKS>(simd, panel, row),
            };
        }
        BLOCKS
    }

    #[inline(always)]
    fn sparse_tile<S: Simd, const ROWS: usize, const BLOCKS: usize>(
        &mut self,
        simd: S,
        panel: &Panel<'_, BLOCKS>,
        first_row: usize,
    ) -> usize {
        let (length, stride) = (quads(self.inputs), Compact::places(self.inputs));
        let mut count = 0;
        for row in first_row..first_row + ROWS {
            count = count.max(usize::from(self.places[row * stride + length]));
        }
        let all_inputs: &[Quad] = must_cast_slice(self.quantized);
        let (mut inputs, mut places) = ([&all_inputs[..0]; ROWS], [&self.places[..0]; ROWS]);
        for row in 0..ROWS {
            inputs[row] = &all_inputs[(first_row + row) * length..][..count];
            places[row] = &self.places[(first_row + row) * stride..][..count];
        }
        let mut weights = panel.weights;
        for block in 0..BLOCKS {
            weights[block] = &weights[block][..length];
        }

        let mut sums = [[simd.load_sums(&[0; LANES]); BLOCKS]; ROWS];
        for index in 0..count {
            unrolled!(row in ..ROWS => {
                let (input, place) = (simd.load_inputs(inputs[row][index]), usize::from(places[row][index]));
                for block in 0..BLOCKS {
                    let weights = simd.load_weights(must_cast_ref(&weights[block][place]));
                    sums[row][block] = simd.dot(sums[row][block], input, weights);
                }
            });
        }
        unrolled!(row in ..ROWS => { self.finish(simd, panel, first_row + row, sums[row]); });
        ROWS
    }
}
