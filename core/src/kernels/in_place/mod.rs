//! Running an int8 blob where it lies, in the least memory: what a microcontroller does.
//!
//! A CPU with a few narrow registers cannot hold a tile of sixteen outputs, or attend for sixteen
//! queries at once. So the matrix products and attention have a second form here, written over a few
//! inner [`Loops`]. All else is the portable kernel's.
//!
//! Every implementation rounds the same operations in the same order, so a board gives the host's
//! answers.

mod attention;
mod product;
mod self_test;

pub(crate) use attention::spare_lines;
pub(crate) use product::MultiplyInPlace;

use bytemuck::{must_cast_mut, must_cast_ref};

use super::portable::Portable;
use super::simd::Simd;
use super::{InstructionSet, Kernel, LANES, Line, QuantizedLine};

/// How many rows of inputs meet each weight while it is in a register.
pub(super) const ROWS: usize = 4;

/// A line of inputs from each of [`ROWS`] rows, with room to widen them to sixteen bits.
pub(super) type Tile = [u32; ROWS * LANES / 2];

/// For each row, the sum of each of sixteen outputs.
pub(super) type Sums = [[i32; LANES]; ROWS];

/// The inner loops. A value of the implementing type proves that the CPU can run them.
pub(crate) trait Loops: Copy {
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

    /// Adds to each score the product of `query` and a key. The keys are `stride` lines apart.
    fn score(self, query: &Line, keys: &[Line], stride: usize, scores: &mut [f32]);

    /// The sum of each value times its weight. The values are `stride` lines apart.
    fn weigh(self, weights: &[f32], values: &[Line], stride: usize) -> Line;
}

/// A piece of work that any [`Loops`] can do.
pub(crate) trait InPlaceTask {
    fn run_in_place(self, loops: impl Loops);
}

impl Kernel {
    /// The kernel that does this one's work on an int8 blob.
    pub(crate) fn for_int8_blobs(self) -> Self {
        // Cortex-M has no kernels but the portable one and those with loops of their own.
        if cfg!(cortex_m_dsp) {
            self
        } else {
            Self::PORTABLE
        }
    }

    #[inline(never)]
    pub(crate) fn run_in_place(self, task: impl InPlaceTask) {
        match self.0 {
            #[cfg(cortex_m_helium)]
            InstructionSet::Helium(loops) => task.run_in_place(loops),
            #[cfg(cortex_m_dsp)]
            InstructionSet::Dsp(loops) => task.run_in_place(loops),
            InstructionSet::Portable(_) => task.run_in_place(Plain),
            #[allow(unreachable_patterns, reason = "some targets have no other kernel")]
            _ => Self::PORTABLE.run_in_place(task),
        }
    }
}

#[derive(Clone, Copy)]
struct Plain;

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
