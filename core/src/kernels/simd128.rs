//! WebAssembly with `simd128`: a vector is four registers. There is no fused multiply-add.

#![allow(unsafe_code)]

use core::arch::wasm32::*;

use bytemuck::must_cast;

use super::instructions::{BatchRows, Instructions};
use super::int8::product::MultiplyInt8;
use super::int8::staged::widen_bytes;
use super::quarters::{self, each};
use super::registers::{intrinsics, loads_and_stores};
use super::simd::{LANES, Line, Quad, ROUNDER, Simd, Task};
use crate::numbers::Half;

/// A module that is built with `simd128` loads only where it can run, so there is nothing to detect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Simd128;

impl Instructions for Simd128 {
    /// Each product widens its weights anew, which many rows should share.
    const BATCH_ROWS: BatchRows = BatchRows {
        pass: 200,
        group: 256,
    };

    fn detect() -> Option<Self> {
        Some(Self)
    }

    #[inline(never)]
    fn run(self, task: impl Task) {
        task.run(self);
    }

    fn multiply(self, product: MultiplyInt8<'_>) {
        product.run_staged(self);
    }
}

type Vector = [v128; 4];

/// What [`widen_bytes`] gives.
type Widened = (v128, v128);

impl Simd for Simd128 {
    type Floats = Vector;
    type Sums = Vector;
    type Weights = [Widened; 4];
    type Inputs = Widened;

    const TILE_ROWS: usize = 4;
    const TILE_LINES: usize = 1;
    const FLOAT_TILE: usize = 4;

    intrinsics! {
        fn splat(value: f32) -> Vector { [f32x4_splat(value); 4] }
        fn add(a: Vector, b: Vector) -> Vector { each!(f32x4_add, a, b) }
        fn sub(a: Vector, b: Vector) -> Vector { each!(f32x4_sub, a, b) }
        fn mul(a: Vector, b: Vector) -> Vector { each!(f32x4_mul, a, b) }
        fn div(a: Vector, b: Vector) -> Vector { each!(f32x4_div, a, b) }
        fn max(a: Vector, b: Vector) -> Vector { each!(f32x4_pmax, b, a) }
        fn abs(a: Vector) -> Vector { each!(f32x4_abs, a) }
        fn sqrt(value: f32) -> f32 { f32x4_extract_lane::<0>(f32x4_sqrt(f32x4_splat(value))) }
        fn sum(a: Vector) -> f32 { reduce(a, |a, b| f32x4_add(a, b)) }
        fn largest(a: Vector) -> f32 { reduce(a, |a, b| f32x4_pmax(a, b)) }
        fn shift_into_exponent(a: Vector) -> Vector { each!(i32x4_shl, a, [23; 4]) }
        fn to_floats(sums: Vector) -> Vector { each!(f32x4_convert_i32x4, sums) }
        fn load_inputs(inputs: Quad) -> Widened { widen_bytes(i32x4_splat(must_cast(inputs))) }

        fn mul_add(a: Vector, b: Vector, c: Vector) -> Vector {
            let products = each!(f32x4_mul, a, b);
            each!(f32x4_add, products, c)
        }

        fn widen(halves: &[Half; LANES]) -> Vector {
            let [a, b]: [v128; 2] = must_cast(*halves);
            let (low, high) = (u32x4_extend_low_u16x8, u32x4_extend_high_u16x8);
            let bits = [low(a), high(a), low(b), high(b)];
            each!(widen_halves, bits)
        }

        fn transpose(square: [Vector; LANES]) -> [Vector; LANES] {
            let zip_low = |a, b| i32x4_shuffle::<0, 4, 1, 5>(a, b);
            quarters::transpose(square, zip_low, |a, b| i32x4_shuffle::<2, 6, 3, 7>(a, b))
        }

        fn quantize(a: Vector) -> [i8; LANES] {
            let rounder = f32x4_splat(ROUNDER);
            let [a, b, c, d] = each!(|a| i32x4_sub(f32x4_add(a, rounder), rounder), a);
            must_cast(i8x16_narrow_i16x8(i16x8_narrow_i32x4(a, b), i16x8_narrow_i32x4(c, d)))
        }

        fn pair(low: Vector, high: Vector) -> Vector {
            each!(i16x8_shuffle::<0, 8, 2, 10, 4, 12, 6, 14>, low, high)
        }

        fn dot_pairs(a: Vector, b: Vector, sums: Vector) -> Vector {
            each!(i32x4_add, sums, each!(i32x4_dot_i16x8, a, b))
        }

        fn load_weights(weights: &[Quad; LANES]) -> [Widened; 4] {
            let bytes: Vector = must_cast(*weights);
            each!(widen_bytes, bytes)
        }

        fn dot(sums: Vector, inputs: Widened, weights: [Widened; 4]) -> Vector {
            let add_products = |sums, (even, odd): Widened| {
                let even = i32x4_dot_i16x8(inputs.0, even);
                i32x4_add(sums, i32x4_add(even, i32x4_dot_i16x8(inputs.1, odd)))
            };
            each!(add_products, sums, weights)
        }
    }

    loads_and_stores!();
}

#[inline(always)]
fn reduce([a, b, c, d]: Vector, operation: impl Fn(v128, v128) -> v128) -> f32 {
    let four = operation(operation(a, c), operation(b, d));
    let two = operation(four, i32x4_shuffle::<2, 3, 2, 3>(four, four));
    f32x4_extract_lane::<0>(operation(two, i32x4_shuffle::<1, 1, 1, 1>(two, two)))
}

/// From an fp16 in the low half of each lane. There is no instruction for it.
#[inline(always)]
fn widen_halves(bits: v128) -> v128 {
    const SMALLEST_NORMAL: i32 = 0x0400;
    const INFINITY: i32 = 0x7C00;
    const SUBNORMAL_STEP: f32 = 1.0 / (1 << 24) as f32;

    let magnitude = v128_and(bits, i32x4_splat(0x7FFF));
    let sign = i32x4_shl(v128_xor(bits, magnitude), 16);
    let rebias = i32x4_splat((127 - 15) << 23);
    let normal = i32x4_add(i32x4_shl(magnitude, 13), rebias);
    // Rebiasing twice takes the largest exponent to the largest.
    let is_special = i32x4_ge(magnitude, i32x4_splat(INFINITY));
    let normal = i32x4_add(normal, v128_and(is_special, rebias));
    let subnormal = f32x4_mul(f32x4_convert_i32x4(magnitude), f32x4_splat(SUBNORMAL_STEP));
    let is_subnormal = i32x4_lt(magnitude, i32x4_splat(SMALLEST_NORMAL));
    v128_or(v128_bitselect(subnormal, normal, is_subnormal), sign)
}
