//! The product after a ReLU, which visits only the quads of inputs that are not all zero.

use bytemuck::{must_cast_ref, must_cast_slice, must_cast_slice_mut};

use super::{MultiplyInt8, Panel, QuantizedLine, quads};
use crate::kernels::lines;
use crate::kernels::simd::{LANES, Quad, Simd, Task, keep_nonzero, unrolled};

/// Moves each row's quads that are not zero to its front, and notes where they stood.
pub(crate) struct Compact<'a> {
    /// Whole rows.
    pub(crate) quantized: &'a mut [QuantizedLine],
    pub(crate) columns: usize,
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
        let length = quads(self.columns);
        let rows = must_cast_slice_mut::<_, Quad>(self.quantized).chunks_exact_mut(length);
        for (row, places) in rows.zip(self.places.chunks_exact_mut(Self::places(self.columns))) {
            let (mut kept, whole) = (0, length - length % LANES);
            for first in (0..whole).step_by(LANES) {
                kept = simd.keep_nonzero(row, places, first, kept);
            }
            kept = keep_nonzero(row, places, whole..length, kept);
            // The rows of a tile all run as far as its longest.
            row[kept..].fill([0; 4]);
            places[kept..].fill(0);
            places[length] = kept as u16;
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
                    sums[row][block] = simd.dot_unsigned(sums[row][block], input, weights);
                }
            });
        }
        unrolled!(row in ..ROWS => { self.finish(simd, panel, first_row + row, sums[row]); });
        ROWS
    }
}
