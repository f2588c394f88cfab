//! Matrix products over int8 rows as a blob stores them.

use bytemuck::cast_slice_mut;

use super::entries::Entries;
use super::loops::{InPlaceTask, Loops, ROWS, SPARSE_OUTPUTS, Sums, Tile};
use crate::kernels::int8::Quantize;
use crate::kernels::int8::product::QuantizedLine;
use crate::kernels::portable::Portable;
use crate::kernels::rows::{Exit, lines};
use crate::kernels::simd::{LANES, Line, widen_line};
use crate::numbers::{Half, Int8Rows, step};

impl InPlaceTask for Quantize<'_> {
    #[inline(never)]
    fn run_in_place(self, loops: impl Loops) {
        let stride = lines(self.columns);
        let rows = self
            .rows
            .chunks_exact(stride)
            .zip(self.quantized.chunks_exact_mut(stride));
        for ((row, quantized), scale) in rows.zip(self.scales) {
            let inverse;
            (*scale, inverse) = step(loops.largest(row));
            loops.round(row, inverse, quantized);
        }
    }
}

/// Multiplies quantised rows by a matrix, and adds its bias.
pub(crate) struct MultiplyInPlace<'a> {
    pub(crate) quantized: &'a [QuantizedLine],
    /// Whether most of those are zero.
    pub(crate) is_sparse: bool,
    /// One for each row.
    pub(crate) scales: &'a [f32],
    pub(crate) matrix: Int8Rows<'a>,
    /// Empty if there is none.
    pub(crate) bias: &'a [Half],
    /// At least [`MultiplyInPlace::spare_lines`].
    pub(crate) spare: &'a mut [Line],
    pub(crate) exit: Exit,
    pub(crate) out: &'a mut [Line],
}

impl MultiplyInPlace<'_> {
    /// For rows of so many lines.
    pub(crate) const fn spare_lines(input_lines: usize) -> usize {
        input_lines * size_of::<Tile>() / size_of::<Line>()
    }
}

impl InPlaceTask for MultiplyInPlace<'_> {
    #[inline(always)]
    fn run_in_place(self, loops: impl Loops) {
        match self.is_sparse && self.matrix.scales.len().is_multiple_of(SPARSE_OUTPUTS) {
            true => self.multiply_sparse(loops),
            false => self.multiply_dense(loops),
        }
    }
}

impl MultiplyInPlace<'_> {
    #[inline(never)]
    fn multiply_dense(self, loops: impl Loops) {
        let Self {
            quantized,
            scales,
            matrix,
            bias,
            spare,
            exit,
            out,
            ..
        } = self;
        let (stride, out_stride) = (lines(matrix.columns), lines(matrix.scales.len()));
        let tiles: &mut [Tile] = cast_slice_mut(&mut spare[..Self::spare_lines(stride)]);
        let mut sums = Sums::default();
        for (first, scales) in (0..).step_by(ROWS).zip(scales.chunks(ROWS)) {
            // A last, short group repeats its last row.
            let starts: [usize; ROWS] =
                core::array::from_fn(|row| (first + row.min(scales.len() - 1)) * stride);
            for (line, tile) in tiles.iter_mut().enumerate() {
                loops.arrange(starts.map(|start| &quantized[start + line]), tile);
            }
            for (block, (weights, steps)) in blocks(matrix).enumerate() {
                loops.dots(tiles, weights, &mut sums);
                let (steps, bias) = (padded(steps), widen_line(Portable, bias, block));
                for (row, (sums, &scale)) in sums.iter().zip(scales).enumerate() {
                    let out = &mut out[(first + row) * out_stride + block];
                    loops.finish(sums, scale, [&steps, &bias], exit, out);
                }
            }
        }
    }

    #[inline(never)]
    fn multiply_sparse<L: Loops>(self, loops: L) {
        let Self {
            quantized,
            scales,
            matrix,
            bias,
            spare,
            exit,
            out,
            ..
        } = self;
        let (stride, out_stride) = (lines(matrix.columns), lines(matrix.scales.len()));
        let mut sums = [0; LANES];
        let rows = quantized
            .chunks_exact(stride)
            .zip(out.chunks_exact_mut(out_stride));
        for ((row, out), &scale) in rows.zip(scales) {
            let entries = Entries::of(row, L::SPARSE_ROUND, spare);
            for (block, ((weights, steps), out)) in blocks(matrix).zip(out).enumerate() {
                for (sums, weights) in sums
                    .as_chunks_mut()
                    .0
                    .iter_mut()
                    .zip(weights.chunks_exact(SPARSE_OUTPUTS * stride))
                {
                    *sums = loops.sparse_dots(&entries, weights);
                }
                loops.finish(
                    &sums,
                    scale,
                    [&padded(steps), &widen_line(Portable, bias, block)],
                    exit,
                    out,
                );
            }
        }
    }
}

/// The weights and scales of each sixteen outputs.
#[inline(always)]
fn blocks<'a>(matrix: Int8Rows<'a>) -> impl Iterator<Item = (&'a [QuantizedLine], &'a [[u8; 4]])> {
    matrix
        .weights
        .chunks(LANES * lines(matrix.columns))
        .zip(matrix.scales.chunks(LANES))
}

/// The zeros past the last scale also silence the sums that an earlier block left.
#[inline(always)]
fn padded(scales: &[[u8; 4]]) -> Line {
    match scales.first_chunk::<LANES>() {
        Some(whole) => whole.map(f32::from_le_bytes),
        None => {
            core::array::from_fn(|lane| scales.get(lane).copied().map_or(0.0, f32::from_le_bytes))
        }
    }
}
