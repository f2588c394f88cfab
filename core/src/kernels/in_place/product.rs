//! Matrix products over int8 rows as a blob stores them.

use bytemuck::cast_slice_mut;

use super::{InPlaceTask, Loops, ROWS, Sums, Tile};
use crate::kernels::portable::Portable;
use crate::kernels::simd::{Simd, widen_line};
use crate::kernels::{Exit, LANES, Line, Quantize, QuantizedLine, lines};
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
    #[inline(never)]
    fn run_in_place(self, loops: impl Loops) {
        let Self {
            quantized,
            scales,
            matrix,
            bias,
            spare,
            exit,
            out,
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
            let blocks = matrix
                .weights
                .chunks(LANES * stride)
                .zip(matrix.scales.chunks(LANES));
            for (block, (weights, steps)) in blocks.enumerate() {
                loops.dots(tiles, weights, &mut sums);
                let (steps, bias) = (padded(steps), widen_line(Portable, bias, block));
                for (row, (sums, &scale)) in sums.iter().zip(scales).enumerate() {
                    let scale = Portable.mul(Portable.splat(scale), steps);
                    let result = Portable.mul_add(Portable.to_floats(*sums), scale, bias);
                    exit.write(
                        Portable,
                        [result],
                        &mut out[(first + row) * out_stride + block..],
                    );
                }
            }
        }
    }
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
