//! Lays out a matrix in blocks. Every kernel writes the same bytes.

use bytemuck::{must_cast, must_cast_mut};

use super::product::{
    BIASES, CORRECTIONS, QUADS_A_LINE, QuantizedLine, SCALES, WEIGHTS, block_lines,
};
use crate::kernels::rows::{Matrix, lines};
use crate::kernels::simd::{LANES, Line, Quad, Simd, Task, widen_line};
use crate::numbers::{Half, Int8Rows, step};

pub(crate) const fn packed_lines(inputs: usize, outputs: usize) -> usize {
    lines(outputs) * block_lines(inputs)
}

/// Rounds and packs a matrix of halves, by [`Rounding::Pairs`](crate::numbers::Rounding::Pairs).
pub(crate) struct Pack<'a> {
    pub(crate) matrix: Matrix<'a>,
    pub(crate) packed: &'a mut [Line],
}

impl Task for Pack<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        const EVEN_LANES: Line = [
            1., 0., 1., 0., 1., 0., 1., 0., 1., 0., 1., 0., 1., 0., 1., 0.,
        ];
        let Self { matrix, packed } = self;
        for (index, block) in packed
            .chunks_exact_mut(block_lines(matrix.inputs))
            .enumerate()
        {
            block[BIASES] = simd.store(widen_line(simd, matrix.bias, index));
            for lane in 0..LANES {
                let row = matrix.row(index * LANES + lane);
                let mut largest = simd.splat(0.0);
                for line in 0..lines(row.len()) {
                    let weights = widen_line(simd, row, line);
                    largest = simd.max(simd.abs(weights), largest);
                    let next = widen_line(simd, &row[line * LANES + 1..], 0);
                    let pairs = simd.mul_add(next, simd.load(&EVEN_LANES), weights);
                    largest = simd.max(simd.abs(pairs), largest);
                }
                let (scale, inverse) = step(simd.largest(largest));
                let mut output = Output::new(block, lane, scale);
                for line in 0..lines(matrix.inputs) {
                    output.put(
                        line,
                        simd.quantize(simd.mul(widen_line(simd, row, line), simd.splat(inverse))),
                    );
                }
                output.close();
            }
        }
    }
}

/// Packs a matrix that is int8 already.
pub(crate) fn repack(matrix: Int8Rows<'_>, bias: &[Half], packed: &mut [Line]) {
    packed.fill([0.0; LANES]);
    for row in 0..matrix.scales.len() {
        let (block, lane) = (
            &mut packed[row / LANES * block_lines(matrix.columns)..],
            row % LANES,
        );
        block[BIASES][lane] = bias.get(row).map_or(0.0, |bias| bias.to_f32());
        let (weights, scale) = matrix.row(row);
        let mut output = Output::new(block, lane, scale);
        for (line, bytes) in weights.as_chunks().0.iter().enumerate() {
            output.put(line, *bytes);
        }
        output.close();
    }
}

/// One lane of a block, as it is written.
struct Output<'a> {
    block: &'a mut [Line],
    lane: usize,
    totals: [i32; LANES],
}

impl<'a> Output<'a> {
    #[inline(always)]
    fn new(block: &'a mut [Line], lane: usize, scale: f32) -> Self {
        block[SCALES][lane] = scale;
        Self {
            block,
            lane,
            totals: [0; LANES],
        }
    }

    #[inline(always)]
    fn put(&mut self, line: usize, bytes: QuantizedLine) {
        for (total, byte) in self.totals.iter_mut().zip(bytes) {
            *total += i32::from(byte);
        }
        let quads: [Quad; QUADS_A_LINE] = must_cast(bytes);
        for (target, quad) in self.block[WEIGHTS + line * QUADS_A_LINE..]
            .iter_mut()
            .zip(quads)
        {
            must_cast_mut::<Line, [Quad; LANES]>(target)[self.lane] = quad;
        }
    }

    #[inline(always)]
    fn close(self) {
        let corrections: &mut [i32; LANES] = must_cast_mut(&mut self.block[CORRECTIONS]);
        corrections[self.lane] = -128 * self.totals.iter().sum::<i32>();
    }
}
