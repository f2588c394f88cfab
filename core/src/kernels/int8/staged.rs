//! The product for WebAssembly, which must widen bytes before it multiplies them. Widening takes
//! nearly as long as multiplying, so it is done once for many uses, into 64 kB of the stack.

use core::arch::wasm32::*;

use bytemuck::{must_cast, must_cast_slice};

use super::product::{Form, MultiplyInt8, Panel, quads};
use super::sparse::Compact;
use crate::kernels::instructions::Instructions;
use crate::kernels::rows::lines;
use crate::kernels::simd::{Quad, Simd, unrolled};

/// The longest row that is staged.
const MOST_QUADS: usize = 256;

/// With eight outputs, a tile's sums take half of x86's sixteen registers.
const TILE_ROWS: usize = 4;

/// The quads of one row of each tile, over all the tiles that are staged at once.
const STRIP_QUADS: usize = 1024;

/// Two widened weights for each of eight outputs.
type WeightPairs = [v128; 2];

/// Two widened inputs for each row of a tile.
type InputPairs = [u32; TILE_ROWS];

/// For each quad, its even bytes and then its odd ones.
type HalfBlock = [[WeightPairs; 2]; MOST_QUADS];

const ZERO: v128 = i32x4(0, 0, 0, 0);

impl<'a> MultiplyInt8<'a> {
    pub(in crate::kernels) fn run_staged(
        mut self,
        simd: impl Instructions + Simd<Sums = [v128; 4]>,
    ) {
        let weights = &mut [[[[ZERO; 2]; 2]; MOST_QUADS]; 2];
        match self.form {
            _ if !(1..=MOST_QUADS).contains(&quads(self.inputs)) => simd.run(self),
            Form::Sparse => self.staged_sparse(simd, weights),
            _ => self.staged_dense(simd, weights),
        }
    }

    #[inline(always)]
    fn stage(&self, block: usize, [first, last]: &mut [HalfBlock; 2]) -> Panel<'a, 1> {
        let panel = self.panel::<1>(block);
        for ((first, last), &line) in first.iter_mut().zip(last).zip(panel.weights[0]) {
            let [a, b, c, d] = must_cast::<_, [v128; 4]>(line).map(widen_bytes);
            *first = [[a.0, b.0], [a.1, b.1]];
            *last = [[c.0, d.0], [c.1, d.1]];
        }
        panel
    }

    #[inline(never)]
    fn staged_dense(&mut self, simd: impl Simd<Sums = [v128; 4]>, weights: &mut [HalfBlock; 2]) {
        let (length, rows) = (quads(self.inputs), self.scales.len());
        let all_inputs: &[Quad] = must_cast_slice(self.quantized);
        let mut strip = [[InputPairs::default(); 2]; STRIP_QUADS];
        let strip_rows = STRIP_QUADS / length * TILE_ROWS;
        for first in (0..rows).step_by(strip_rows) {
            // The last tile may run into the rows that pad the inputs.
            let tiles = (first..rows.min(first + strip_rows)).step_by(TILE_ROWS);
            for (row, tile) in tiles.clone().zip(strip.chunks_exact_mut(length)) {
                let inputs = &all_inputs[row * length..][..TILE_ROWS * length];
                for (quad, staged) in tile.iter_mut().enumerate() {
                    let column: [Quad; TILE_ROWS] =
                        core::array::from_fn(|row| inputs[row * length + quad]);
                    let (even, odd) = widen_bytes(must_cast(column));
                    *staged = must_cast([even, odd]);
                }
            }
            for block in 0..lines(self.outputs) {
                let panel = &self.stage(block, weights);
                for (row, tile) in tiles.clone().zip(strip.chunks_exact(length)) {
                    let halves = [half_tile(tile, &weights[0]), half_tile(tile, &weights[1])];
                    for index in 0..TILE_ROWS.min(rows - row) {
                        let sums = must_cast([halves[0][index], halves[1][index]]);
                        self.finish(simd, panel, row + index, [sums]);
                    }
                }
            }
        }
    }

    #[inline(never)]
    fn staged_sparse(&mut self, simd: impl Simd<Sums = [v128; 4]>, weights: &mut [HalfBlock; 2]) {
        let (length, stride) = (quads(self.inputs), Compact::places(self.inputs));
        let all_inputs: &[Quad] = must_cast_slice(self.quantized);
        for block in 0..lines(self.outputs) {
            let panel = &self.stage(block, weights);
            for row in 0..self.scales.len() {
                let places = &self.places[row * stride..][..stride];
                let inputs = &all_inputs[row * length..][..usize::from(places[length])];
                let mut sums = [[ZERO; 2]; 2];
                for (&quad, &place) in inputs.iter().zip(places) {
                    let (even, odd) = widen_bytes(i32x4_splat(must_cast(quad)));
                    unrolled!(half in ..2 => {
                        // The remainder changes no place, and spares a check of bounds.
                        let weights = weights[half][usize::from(place) % MOST_QUADS];
                        sums[half] = add_products(add_products(sums[half], even, weights[0]), odd, weights[1]);
                    });
                }
                self.finish(simd, panel, row, [must_cast(sums)]);
            }
        }
    }
}

/// V8 spills the sums if this loop shares a function, or takes a whole quad a round.
#[inline(never)]
fn half_tile(inputs: &[[InputPairs; 2]], weights: &HalfBlock) -> [[v128; 2]; TILE_ROWS] {
    let mut sums = [[ZERO; 2]; TILE_ROWS];
    for (inputs, &weights) in inputs.as_flattened().iter().zip(weights.as_flattened()) {
        unrolled!(row in ..TILE_ROWS => {
            sums[row] = add_products(sums[row], u32x4_splat(inputs[row]), weights);
        });
    }
    sums
}

#[inline(always)]
fn add_products(sums: [v128; 2], inputs: v128, weights: WeightPairs) -> [v128; 2] {
    [0, 1].map(|index| i32x4_add(sums[index], i32x4_dot_i16x8(inputs, weights[index])))
}

/// A register's even bytes and its odd ones, each widened to 16 bits.
#[inline(always)]
pub(in crate::kernels) fn widen_bytes(bytes: v128) -> (v128, v128) {
    (i16x8_shr(i16x8_shl(bytes, 8), 8), i16x8_shr(bytes, 8))
}
