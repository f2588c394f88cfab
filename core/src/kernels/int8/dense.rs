//! The product in a tile of vector registers, which reads its blocks front to back.

use bytemuck::{must_cast_ref, must_cast_slice};

use super::product::{CORRECTIONS, MultiplyInt8, Panel, block_lines, quads};
use crate::kernels::rows::lines;
use crate::kernels::simd::{LANES, Line, Quad, Simd, unrolled};

impl MultiplyInt8<'_> {
    #[inline(always)]
    pub(super) fn multiply_dense<S: Simd>(&mut self, simd: S) {
        let mut block = 0;
        while block < lines(self.outputs) {
            block += match lines(self.outputs) - block {
                4.. if const { S::TILE_LINES >= 4 } => self.dense_panel::<S, 4>(simd, block),
                _ => self.dense_panel::<S, 1>(simd, block),
            };
        }
    }

    /// Runs every row past `BLOCKS` blocks, which stay in the nearest cache meanwhile.
    #[inline(always)]
    fn dense_panel<S: Simd, const BLOCKS: usize>(&mut self, simd: S, first_block: usize) -> usize {
        let panel = &self.panel::<BLOCKS>(first_block);
        // Each tile fetches a share of the next panel.
        let (mut ahead, mut row) = (panel.next().start, 0);
        while row < self.scales.len() {
            macro_rules! tile {
                ($rows:literal) => {
                    self.dense_tile::<S, $rows, BLOCKS>(simd, panel, row, ahead)
                };
            }
            row += match self.scales.len() - row {
                // A tile of one or two rows would wait on its loads, so seven is four and three.
                6 | 9.. if const { S::TILE_ROWS >= 6 } => tile!(6),
                5 if const { S::TILE_ROWS >= 5 } => tile!(5),
                4.. if const { S::TILE_ROWS >= 4 } => tile!(4),
                3.. if const { S::TILE_ROWS >= 3 } => tile!(3),
                2.. if const { S::TILE_ROWS >= 2 } => tile!(2),
                _ => tile!(1),
            };
            let next = ahead.wrapping_add(block_lines(self.inputs) / 2 * BLOCKS.div_ceil(2));
            if next < panel.next().end {
                ahead = next;
            }
        }
        BLOCKS
    }

    #[inline(always)]
    fn dense_tile<S: Simd, const ROWS: usize, const BLOCKS: usize>(
        &mut self,
        simd: S,
        panel: &Panel<'_, BLOCKS>,
        first_row: usize,
        ahead: *const Line,
    ) -> usize {
        // Two quads a round halve the loop's own work. Slices of one length need no bounds checks.
        let rounds = quads(self.inputs) / 2;
        let all_inputs: &[[Quad; 2]] = must_cast_slice(self.quantized);
        let mut inputs = [&all_inputs[..0]; ROWS];
        for row in 0..ROWS {
            inputs[row] = &all_inputs[(first_row + row) * rounds..][..rounds];
        }
        let mut weights = [&[[[0.0; LANES]; 2]][..0]; BLOCKS];
        let mut corrections = [simd.load_sums(&[0; LANES]); BLOCKS];
        for block in 0..BLOCKS {
            weights[block] = &panel.weights[block].as_chunks().0[..rounds];
            if S::UNSIGNED {
                corrections[block] =
                    simd.load_sums(must_cast_ref(&panel.headers[block][CORRECTIONS]));
            }
        }

        let mut sums = [corrections; ROWS];
        for round in 0..rounds {
            for line in 0..BLOCKS.div_ceil(2) {
                simd.prefetch(ahead.wrapping_add(round * BLOCKS.div_ceil(2) + line));
            }
            unrolled!(quad in ..2 => {
                let mut loaded = [simd.load_weights(must_cast_ref(&weights[0][round][quad])); BLOCKS];
                for block in 1..BLOCKS {
                    loaded[block] = simd.load_weights(must_cast_ref(&weights[block][round][quad]));
                }
                unrolled!(row in ..ROWS => {
                    let input = simd.load_inputs(inputs[row][round][quad]);
                    for block in 0..BLOCKS {
                        sums[row][block] = simd.dot(sums[row][block], input, loaded[block]);
                    }
                });
            });
        }
        unrolled!(row in ..ROWS => { self.finish(simd, panel, first_row + row, sums[row]); });
        ROWS
    }
}
