//! Matrix products in int8, with a scale for each token and for each output.
//!
//! Packed weights are a run of blocks, one for each sixteen outputs. A block is three lines (the
//! outputs' scales, their corrections for unsigned inputs, their biases), then a line for each quad
//! of inputs, holding that quad's weights for each output. A tile reads its blocks front to back.

use bytemuck::{must_cast, must_cast_mut, must_cast_ref, must_cast_slice};

use super::simd::{LANES, Line, Quad, Simd, Task, unrolled, widen_line};
use super::{Exit, Matrix, lines, rows_mut};
use crate::numbers::step;

/// A line of activations, as a kernel's `quantize` leaves it.
pub(crate) type QuantizedLine = [i8; LANES];

const SCALES: usize = 0;
const CORRECTIONS: usize = 1;
const BIASES: usize = 2;
const WEIGHTS: usize = 3;

const QUADS_A_LINE: usize = LANES / 4;

const fn block_lines(inputs: usize) -> usize {
    WEIGHTS + QUADS_A_LINE * lines(inputs)
}

/// Packs a matrix. Every kernel writes the same bytes.
pub(crate) struct Pack<'a> {
    pub(crate) matrix: Matrix<'a>,
    pub(crate) packed: &'a mut [Line],
}

impl Pack<'_> {
    pub(crate) const fn lines(matrix: &Matrix<'_>) -> usize {
        lines(matrix.outputs) * block_lines(matrix.inputs)
    }
}

impl Task for Pack<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Self { matrix, packed } = self;
        let offset = if S::UNSIGNED_INPUTS { i8::MIN } else { 0 };
        for (index, block) in packed
            .chunks_exact_mut(block_lines(matrix.inputs))
            .enumerate()
        {
            let (header, weights) = block.split_at_mut(WEIGHTS);
            header[BIASES] = simd.store(widen_line(simd, matrix.bias, index));
            let mut corrections = [0_i32; LANES];
            for lane in 0..LANES {
                let row = matrix.row(index * LANES + lane);
                let mut largest = simd.splat(0.0);
                for line in 0..lines(row.len()) {
                    largest = simd.max(simd.abs(widen_line(simd, row, line)), largest);
                }
                let (scale, inverse) = step(simd.largest(largest));
                header[SCALES][lane] = scale;

                let mut totals = [0_i32; LANES];
                for (line, targets) in weights.chunks_exact_mut(QUADS_A_LINE).enumerate() {
                    let mut bytes =
                        simd.quantize(simd.mul(widen_line(simd, row, line), simd.splat(inverse)));
                    for (byte, total) in bytes.iter_mut().zip(&mut totals) {
                        *byte ^= offset;
                        *total += i32::from(*byte);
                    }
                    let quads: [Quad; QUADS_A_LINE] = must_cast(bytes);
                    for (target, quad) in targets.iter_mut().zip(quads) {
                        must_cast_mut::<Line, [Quad; LANES]>(target)[lane] = quad;
                    }
                }
                corrections[lane] = -128 * totals.iter().sum::<i32>();
            }
            *must_cast_mut(&mut header[CORRECTIONS]) = corrections;
        }
    }
}

/// Quantises each row by its own largest magnitude.
pub(crate) struct Quantize<'a> {
    pub(crate) rows: &'a [Line],
    pub(crate) columns: usize,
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
        let mut inverses = largest;
        unrolled!(row in ..N => {
            let (scale, inverse) = step(simd.largest(largest[row]));
            self.scales[first + row] = scale;
            inverses[row] = simd.splat(inverse);
        });
        for line in 0..stride {
            unrolled!(row in ..N => {
                let steps = simd.mul(simd.load(&rows[row][line]), inverses[row]);
                quantized[row][line] = simd.quantize(steps);
            });
        }
        N
    }
}

/// Multiplies quantised rows by a packed matrix, and adds its bias.
pub(crate) struct MultiplyInt8<'a> {
    pub(crate) quantized: &'a [QuantizedLine],
    /// One for each row.
    pub(crate) scales: &'a [f32],
    pub(crate) packed: &'a [Line],
    pub(crate) inputs: usize,
    pub(crate) outputs: usize,
    pub(crate) exit: Exit,
    pub(crate) out: &'a mut [Line],
}

impl Task for MultiplyInt8<'_> {
    #[inline(always)]
    fn run<S: Simd>(mut self, simd: S) {
        let mut block = 0;
        while block < lines(self.outputs) {
            block += match lines(self.outputs) - block {
                4.. if const { S::TILE_LINES >= 4 } => self.panel::<S, 4>(simd, block),
                _ => self.panel::<S, 1>(simd, block),
            };
        }
    }
}

impl MultiplyInt8<'_> {
    /// Runs every row past `BLOCKS` blocks, which stay in the nearest cache meanwhile.
    #[inline(always)]
    fn panel<S: Simd, const BLOCKS: usize>(&mut self, simd: S, first_block: usize) -> usize {
        let length = block_lines(self.inputs);
        let blocks = &self.packed[first_block * length..][..BLOCKS * length];
        // The weights outgrow a core's own caches. Those that are needed next, in this matrix or
        // the one after it, lie just past these, and each tile fetches a share of them.
        let mut ahead = blocks.as_ptr_range().end;
        let mut row = 0;
        while row < self.scales.len() {
            let tile = Tile {
                blocks,
                first_block,
                first_row: row,
                ahead,
            };
            row += match self.scales.len() - row {
                // A tile of one or two rows would wait on its loads, so seven is four and three.
                6 | 9.. if const { S::TILE_ROWS >= 6 } => self.tile::<S, 6, BLOCKS>(simd, tile),
                5 if const { S::TILE_ROWS >= 5 } => self.tile::<S, 5, BLOCKS>(simd, tile),
                4.. if const { S::TILE_ROWS >= 4 } => self.tile::<S, 4, BLOCKS>(simd, tile),
                3.. if const { S::TILE_ROWS >= 3 } => self.tile::<S, 3, BLOCKS>(simd, tile),
                2.. if const { S::TILE_ROWS >= 2 } => self.tile::<S, 2, BLOCKS>(simd, tile),
                _ => self.tile::<S, 1, BLOCKS>(simd, tile),
            };
            let next = ahead.wrapping_add(length * BLOCKS.div_ceil(2));
            if next < blocks.as_ptr_range().end.wrapping_add(blocks.len()) {
                ahead = next;
            }
        }
        BLOCKS
    }

    #[inline(always)]
    fn tile<S: Simd, const ROWS: usize, const BLOCKS: usize>(
        &mut self,
        simd: S,
        tile: Tile<'_>,
    ) -> usize {
        let Tile {
            blocks,
            first_block,
            first_row,
            ahead,
        } = tile;
        // Cutting every slice to one length up front takes the bounds checks out of the loop.
        let quads = QUADS_A_LINE * lines(self.inputs);
        let all_inputs: &[Quad] = must_cast_slice(self.quantized);
        let mut inputs = [&all_inputs[..0]; ROWS];
        for row in 0..ROWS {
            inputs[row] = &all_inputs[(first_row + row) * quads..][..quads];
        }
        let mut headers = [&blocks[..0]; BLOCKS];
        let mut weights = headers;
        let mut corrections = [simd.load_sums(&[0; LANES]); BLOCKS];
        for block in 0..BLOCKS {
            (headers[block], weights[block]) =
                blocks[block * (WEIGHTS + quads)..][..WEIGHTS + quads].split_at(WEIGHTS);
            weights[block] = &weights[block][..quads];
            if S::UNSIGNED_INPUTS {
                corrections[block] = simd.load_sums(must_cast_ref(&headers[block][CORRECTIONS]));
            }
        }

        let mut sums = [corrections; ROWS];
        for quad in 0..quads {
            for line in 0..BLOCKS.div_ceil(2) {
                simd.prefetch(ahead.wrapping_add(quad * BLOCKS.div_ceil(2) + line));
            }
            let mut loaded = [simd.load_weights(must_cast_ref(&weights[0][quad])); BLOCKS];
            for block in 1..BLOCKS {
                loaded[block] = simd.load_weights(must_cast_ref(&weights[block][quad]));
            }
            unrolled!(row in ..ROWS => {
                let input = simd.load_inputs(inputs[row][quad]);
                for block in 0..BLOCKS {
                    sums[row][block] = simd.dot(sums[row][block], input, loaded[block]);
                }
            });
        }

        let stride = lines(self.outputs);
        let scales = &self.scales[first_row..][..ROWS];
        unrolled!(row in ..ROWS => {
            let mut results = [simd.splat(scales[row]); BLOCKS];
            for block in 0..BLOCKS {
                let scale = simd.mul(results[block], simd.load(&headers[block][SCALES]));
                let bias = simd.load(&headers[block][BIASES]);
                results[block] = simd.mul_add(simd.to_floats(sums[row][block]), scale, bias);
            }
            let out = &mut self.out[(first_row + row) * stride + first_block..];
            self.exit.write(simd, results, out);
        });
        ROWS
    }
}

/// Where a register tile lies.
struct Tile<'a> {
    blocks: &'a [Line],
    first_block: usize,
    first_row: usize,
    /// The first line to prefetch.
    ahead: *const Line,
}
