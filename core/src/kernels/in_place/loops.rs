//! The inner loops, and their plain form.

use bytemuck::{must_cast_mut, must_cast_ref};

use super::entries::Entries;
use crate::kernels::int8::product::QuantizedLine;
use crate::kernels::portable::Portable;
use crate::kernels::rows::Exit;
use crate::kernels::simd::{LANES, Line, Simd};

/// How many rows of inputs meet each weight while it is in a register.
pub(crate) const ROWS: usize = 4;

/// A line of inputs from each of [`ROWS`] rows, with room to widen them to sixteen bits.
pub(crate) type Tile = [u32; ROWS * LANES / 2];

/// For each row, the sum of each of sixteen outputs.
pub(crate) type Sums = [[i32; LANES]; ROWS];

/// How many outputs meet each entry while it is in a register.
pub(crate) const SPARSE_OUTPUTS: usize = 4;

/// The inner loops. A value of the implementing type proves that the CPU can run them.
pub(crate) trait Loops: Copy {
    /// The entries that [`Loops::sparse_dots`] takes at a time.
    const SPARSE_ROUND: usize = 1;

    /// The largest magnitude in a row.
    #[inline(always)]
    fn largest(self, row: &[Line]) -> f32 {
        // Without its sign, a float orders as its bits do, and integers compare more cheaply.
        let of_line = |line: &Line| line.iter().fold(0, |most, x| most.max(x.to_bits() << 1));
        f32::from_bits(row.iter().map(of_line).fold(0, u32::max) >> 1)
    }

    /// Multiplies a row by `factor`, and rounds it to the nearest integers, ties to even.
    #[inline(always)]
    fn round(self, row: &[Line], factor: f32, out: &mut [QuantizedLine]) {
        for (line, out) in row.iter().zip(out) {
            *out = Portable.quantize(Portable.mul(*line, [factor; LANES]));
        }
    }

    /// Lays out inputs as [`Loops::dots`] reads them.
    #[inline(always)]
    fn arrange(self, inputs: [&QuantizedLine; ROWS], tile: &mut Tile) {
        let lines: &mut [QuantizedLine; 2 * ROWS] = must_cast_mut(tile);
        for (line, input) in lines.iter_mut().zip(inputs) {
            *line = *input;
        }
    }

    /// Sets the sums of one to sixteen outputs, each of which has as many lines of `weights` as
    /// there are `tiles`.
    fn dots(self, tiles: &[Tile], weights: &[QuantizedLine], sums: &mut Sums);

    /// The sums of [`SPARSE_OUTPUTS`] outputs for one row. `weights` is their rows and no more.
    #[inline(always)]
    fn sparse_dots(
        self,
        entries: &Entries<'_>,
        weights: &[QuantizedLine],
    ) -> [i32; SPARSE_OUTPUTS] {
        let mut rows = weights.as_flattened().chunks_exact(entries.columns());
        let rows: [_; SPARSE_OUTPUTS] = core::array::from_fn(|_| rows.next().unwrap_or_default());
        let mut sums = [0; SPARSE_OUTPUTS];
        for entry in entries.all() {
            for (sum, row) in sums.iter_mut().zip(rows) {
                *sum += i32::from(entry.value) * i32::from(row[usize::from(entry.column)]);
            }
        }
        sums
    }

    /// Scales a row's sums by its own scale and each output's, adds the biases and writes the results.
    #[inline(always)]
    fn finish(
        self,
        sums: &[i32; LANES],
        scale: f32,
        [steps, bias]: [&Line; 2],
        exit: Exit,
        out: &mut Line,
    ) {
        let scales = Portable.mul([scale; LANES], *steps);
        let results = Portable.mul_add(Portable.to_floats(*sums), scales, *bias);
        exit.write(Portable, [results], core::slice::from_mut(out));
    }

    /// Adds to each score the product of `query` and a key. The keys are `stride` lines apart.
    fn score(self, query: &Line, keys: &[Line], stride: usize, scores: &mut [f32]);

    /// The sum of each value times its weight. The values are `stride` lines apart.
    fn weigh(self, weights: &[f32], values: &[Line], stride: usize) -> Line;
}

/// A piece of work that any [`Loops`] can do.
pub(crate) trait InPlaceTask {
    fn run_in_place(self, loops: impl Loops);
}

#[derive(Clone, Copy)]
pub(crate) struct Plain;

impl Loops for Plain {
    fn dots(self, tiles: &[Tile], weights: &[QuantizedLine], sums: &mut Sums) {
        for (output, weights) in weights.chunks_exact(tiles.len()).enumerate() {
            let mut totals = [0; ROWS];
            for (tile, weights) in tiles.iter().zip(weights) {
                let inputs: &[QuantizedLine; 2 * ROWS] = must_cast_ref(tile);
                for (total, inputs) in totals.iter_mut().zip(inputs) {
                    let products = inputs
                        .iter()
                        .zip(weights)
                        .map(|(&x, &w)| i32::from(x) * i32::from(w));
                    *total += products.sum::<i32>();
                }
            }
            for (sums, total) in sums.iter_mut().zip(totals) {
                sums[output] = total;
            }
        }
    }

    fn score(self, query: &Line, keys: &[Line], stride: usize, scores: &mut [f32]) {
        for (score, key) in scores.iter_mut().zip(keys.iter().step_by(stride)) {
            // The order of a vector of four lanes.
            let term = |lane: usize| query[lane] * key[lane];
            let lane = |lane| term(lane) + term(lane + 4) + term(lane + 8) + term(lane + 12);
            *score += (lane(0) + lane(1)) + (lane(2) + lane(3));
        }
    }

    fn weigh(self, weights: &[f32], values: &[Line], stride: usize) -> Line {
        let mut sum = [0.0; LANES];
        for (weight, value) in weights.iter().zip(values.iter().step_by(stride)) {
            for (sum, value) in sum.iter_mut().zip(value) {
                *sum += weight * value;
            }
        }
        sum
    }
}
