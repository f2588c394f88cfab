//! Matrix products over int8 rows as a blob stores them.

use bytemuck::cast_slice_mut;

use super::{InPlaceTask, Loops, ROWS, Sums, Tile};
use crate::blob::Half;
use crate::kernels::int8::step;
use crate::kernels::portable::Portable;
use crate::kernels::simd::{Simd, widen_line};
use crate::kernels::{Exit, LANES, Line, Quantize, QuantizedLine, lines};

/// A matrix in int8, with a row for each output.
#[derive(Clone, Copy)]
pub(crate) struct Int8Rows<'a> {
    /// Each row is padded with zeros to whole lines.
    pub(crate) weights: &'a [QuantizedLine],
    /// For each row, what one step is worth: a little-endian `f32`.
    pub(crate) scales: &'a [[u8; 4]],
    pub(crate) columns: usize,
}

impl Int8Rows<'_> {
    /// Rounds one row as every int8 kernel does, and gives its scale.
    pub(crate) fn quantize(row: &[Half], out: &mut [QuantizedLine]) -> [u8; 4] {
        let largest = row
            .iter()
            .map(|half| half.to_f32().abs())
            .fold(0.0, f32::max);
        let (scale, inverse) = step(largest);
        for (line, out) in out.iter_mut().enumerate() {
            *out =
                Portable.quantize(widen_line(Portable, row, line).map(|weight| weight * inverse));
        }
        scale.to_le_bytes()
    }

    /// The `index`th of so many equal runs of rows.
    pub(crate) fn part(self, index: usize, parts: usize) -> Self {
        let (rows, stride) = (self.scales.len() / parts, lines(self.columns));
        Self {
            weights: &self.weights[index * rows * stride..][..rows * stride],
            scales: &self.scales[index * rows..][..rows],
            ..self
        }
    }

    /// One row as floats, which quantise back to the same bytes.
    pub(crate) fn widen(self, row: usize, out: &mut [Line]) {
        let scale = f32::from_le_bytes(self.scales[row]);
        let weights = self.weights[row * lines(self.columns)..].as_flattened();
        for (out, &weight) in out.as_flattened_mut().iter_mut().zip(weights) {
            *out = f32::from(weight) * scale;
        }
    }
}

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
