//! Rounds activations to int8.

use super::product::QuantizedLine;
use crate::kernels::rows::{lines, rows_mut};
use crate::kernels::simd::{Line, Simd, Task, unrolled};
use crate::numbers::step;

/// Quantises each row by its own largest magnitude.
pub(crate) struct Quantize<'a> {
    pub(crate) rows: &'a [Line],
    pub(crate) columns: usize,
    /// Whether to add 128 to each byte.
    pub(crate) is_offset: bool,
    pub(crate) quantized: &'a mut [QuantizedLine],
    pub(crate) scales: &'a mut [f32],
}

impl Task for Quantize<'_> {
    #[inline(always)]
    fn run<S: Simd>(mut self, simd: S) {
        let count = self.rows.len() / lines(self.columns);
        let mut row = 0;
        while row < count {
            row += match count - row {
                4.. if const { S::INTERLEAVES_ROWS } => self.quantize::<S, 4>(simd, row),
                _ => self.quantize::<S, 1>(simd, row),
            };
        }
    }
}

impl Quantize<'_> {
    #[inline(always)]
    fn quantize<S: Simd, const N: usize>(&mut self, simd: S, first: usize) -> usize {
        let stride = lines(self.columns);
        let mut rows = [&self.rows[..0]; N];
        unrolled!(row in ..N => { rows[row] = &self.rows[(first + row) * stride..][..stride]; });
        let quantized = rows_mut::<_, N>(self.quantized, first, stride);

        let mut largest = [simd.splat(0.0); N];
        for line in 0..stride {
            unrolled!(row in ..N => {
                largest[row] = simd.max(simd.abs(simd.load(&rows[row][line])), largest[row]);
            });
        }
        let offset = if self.is_offset { i8::MIN } else { 0 };
        let mut inverses = largest;
        unrolled!(row in ..N => {
            let (scale, inverse) = step(simd.largest(largest[row]));
            self.scales[first + row] = scale;
            inverses[row] = simd.splat(inverse);
        });
        unrolled!(row in ..N => {
            let (fours, rest) = rows[row].as_chunks::<4>();
            let (quantized_fours, quantized_rest) = quantized[row].as_chunks_mut();
            for (four, out) in fours.iter().zip(quantized_fours) {
                *out = round_four(simd, four, inverses[row], offset);
            }
            for (line, out) in rest.iter().zip(quantized_rest) {
                *out = simd.quantize(simd.mul(simd.load(line), inverses[row]));
                out.iter_mut().for_each(|byte| *byte ^= offset);
            }
        });
        N
    }
}

#[inline(always)]
pub(super) fn round_four<S: Simd>(
    simd: S,
    four: &[Line; 4],
    inverse: S::Floats,
    offset: i8,
) -> [QuantizedLine; 4] {
    let mut steps = [inverse; 4];
    unrolled!(line in ..4 => { steps[line] = simd.mul(simd.load(&four[line]), inverse); });
    simd.quantize_four(steps, offset)
}
