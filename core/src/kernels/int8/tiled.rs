//! The product on a matrix unit, whose one instruction meets sixteen rows with sixteen outputs.
//!
//! The unit works beside the vector registers. So while it sums one patch of results, they finish
//! the patch before.

use core::ops::Range;

use super::product::{MultiplyInt8, Panel, QuantizedLine};
use crate::kernels::rows::{Exit, lines};
use crate::kernels::simd::{LANES, Line, Simd, Task};

/// The lines of inputs that one step takes from each row.
pub(crate) const STEP_LINES: usize = 4;

/// A patch is one or two tiles of sixteen rows, by one or two blocks.
pub(crate) const PATCH_ROWS: usize = 2 * LANES;

/// A patch's sums: for each row, those of two blocks.
#[repr(align(64))]
pub(crate) struct Sums(pub(crate) [[[i32; LANES]; 2]; PATCH_ROWS]);

/// A matrix unit that holds one patch of sums.
pub(crate) trait Tiles {
    fn clear(&mut self);

    /// Adds the products of the first [`STEP_LINES`] of sixteen rows, or of thirty-two if `is_tall`.
    /// The rows are signed, and start `stride` lines apart.
    fn step<const BLOCKS: usize>(
        &mut self,
        inputs: &[QuantizedLine],
        stride: usize,
        is_tall: bool,
        weights: [&[Line; LANES]; BLOCKS],
    );

    fn store<const BLOCKS: usize>(&mut self, is_tall: bool, sums: &mut Sums);
}

/// A product of signed rows that are whole steps long.
pub(crate) struct Tiled<'a, T> {
    pub(crate) product: MultiplyInt8<'a>,
    pub(crate) tiles: T,
}

impl<T: Tiles> Task for Tiled<'_, T> {
    #[inline(always)]
    fn run<S: Simd>(mut self, simd: S) {
        let blocks = lines(self.product.outputs);
        let sums = &mut Sums([[[0; LANES]; 2]; PATCH_ROWS]);
        self.panels::<S, 2>(simd, 0..blocks - blocks % 2, sums);
        self.panels::<S, 1>(simd, blocks - blocks % 2..blocks, sums);
    }
}

impl<T: Tiles> Tiled<'_, T> {
    #[inline(always)]
    fn panels<S: Simd, const BLOCKS: usize>(
        &mut self,
        simd: S,
        blocks: Range<usize>,
        sums: &mut Sums,
    ) {
        let Self { product, tiles } = self;
        if blocks.is_empty() {
            return;
        }
        let (rows, stride) = (product.scales.len(), lines(product.inputs));
        let steps = stride / STEP_LINES;
        let rows_a_step = PATCH_ROWS.div_ceil(steps);
        let fetches_a_step = (BLOCKS * (LANES + 1)).div_ceil(rows.div_ceil(PATCH_ROWS).max(1));
        // The patch whose sums are stored, and its rows that are still to be finished.
        let (mut stored, mut waiting) = (product.panel::<BLOCKS>(blocks.start), 0..0);
        for first_block in blocks.step_by(BLOCKS) {
            let panel = product.panel::<BLOCKS>(first_block);
            let mut ahead = panel.next().start;
            for first_row in (0..rows).step_by(PATCH_ROWS) {
                let is_tall = rows - first_row > LANES;
                tiles.clear();
                for step in 0..steps {
                    let mut weights = [&panel.weights[0].as_chunks().0[step]; BLOCKS];
                    for block in 1..BLOCKS {
                        weights[block] = &panel.weights[block].as_chunks().0[step];
                    }
                    let inputs = &product.quantized[first_row * stride + step * STEP_LINES..];
                    tiles.step(inputs, stride, is_tall, weights);
                    for _ in 0..fetches_a_step {
                        simd.prefetch(ahead);
                        ahead = ahead.wrapping_add(1);
                    }
                    let due = waiting.start..waiting.end.min(waiting.start + rows_a_step);
                    waiting.start = due.end;
                    product.finish_rows(simd, &stored, due, sums);
                }
                tiles.store::<BLOCKS>(is_tall, sums);
                (stored, waiting) = (panel, first_row..rows.min(first_row + PATCH_ROWS));
            }
        }
        product.finish_rows(simd, &stored, waiting, sums);
    }
}

impl MultiplyInt8<'_> {
    #[inline(always)]
    fn finish_rows<S: Simd, const BLOCKS: usize>(
        &mut self,
        simd: S,
        panel: &Panel<'_, BLOCKS>,
        rows: Range<usize>,
        sums: &Sums,
    ) {
        // Choosing the exit once, outside the rows, takes a third off their time.
        match self.exit {
            Exit::Store => self.finish_rows_by(Exit::Store, simd, panel, rows, sums),
            Exit::Relu => self.finish_rows_by(Exit::Relu, simd, panel, rows, sums),
            Exit::Add => self.finish_rows_by(Exit::Add, simd, panel, rows, sums),
        }
    }

    #[inline(always)]
    fn finish_rows_by<S: Simd, const BLOCKS: usize>(
        &mut self,
        exit: Exit,
        simd: S,
        panel: &Panel<'_, BLOCKS>,
        rows: Range<usize>,
        sums: &Sums,
    ) {
        let (scaling, stride) = (panel.scaling(simd), lines(self.outputs));
        let mut at = rows.start * stride + panel.first_block;
        for (sums, &scale) in sums.0[rows.start % PATCH_ROWS..]
            .iter()
            .zip(&self.scales[rows])
        {
            let mut loaded = [simd.load_sums(&sums[0]); BLOCKS];
            for block in 1..BLOCKS {
                loaded[block] = simd.load_sums(&sums[block]);
            }
            exit.write(
                simd,
                scaling.apply(simd, scale, loaded),
                &mut self.out[at..],
            );
            at += stride;
        }
    }
}

/// Stands in for a matrix unit, so that the logic above is tested on every machine.
#[cfg(test)]
#[derive(Default)]
pub(crate) struct PlainTiles([[[i32; LANES]; 2]; PATCH_ROWS]);

#[cfg(test)]
impl Tiles for PlainTiles {
    fn clear(&mut self) {
        *self = Self::default();
    }

    fn step<const BLOCKS: usize>(
        &mut self,
        inputs: &[QuantizedLine],
        stride: usize,
        is_tall: bool,
        weights: [&[Line; LANES]; BLOCKS],
    ) {
        for row in 0..LANES << usize::from(is_tall) {
            let inputs = inputs[row * stride..][..STEP_LINES].as_flattened();
            for (sums, weights) in self.0[row].iter_mut().zip(weights) {
                let weights: &[[[i8; 4]; LANES]; LANES] = bytemuck::must_cast_ref(weights);
                for (column, &input) in inputs.iter().enumerate() {
                    for (sum, quad) in sums.iter_mut().zip(weights[column / 4]) {
                        *sum += i32::from(input) * i32::from(quad[column % 4]);
                    }
                }
            }
        }
    }

    fn store<const BLOCKS: usize>(&mut self, is_tall: bool, sums: &mut Sums) {
        for row in 0..LANES << usize::from(is_tall) {
            sums.0[row][..BLOCKS].copy_from_slice(&self.0[row][..BLOCKS]);
        }
    }
}
