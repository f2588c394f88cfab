//! AArch64: a vector is four registers, and `dot` is four `sdot` where the CPU has them.

#![allow(unsafe_code)]

use core::arch::aarch64::*;
use core::arch::asm;

use bytemuck::must_cast;

use super::instructions::Instructions;
use super::quarters::{self, each};
use super::registers::{intrinsics, loads_and_stores};
use super::simd::{LANES, Line, Quad, Simd, Task};
use crate::numbers::Half;

cpufeatures::new!(dot_product, "dotprod");

/// Only `detect` makes one. NEON itself is part of every target that this file is built for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Neon<const SDOT: bool>(());

impl Instructions for Neon<false> {
    fn detect() -> Option<Self> {
        Some(Self(()))
    }

    #[inline(never)]
    fn run(self, task: impl Task) {
        task.run(self);
    }
}

impl Instructions for Neon<true> {
    fn detect() -> Option<Self> {
        dot_product::get().then_some(Self(()))
    }

    fn run(self, task: impl Task) {
        #[target_feature(enable = "dotprod")]
        fn enabled(simd: Neon<true>, task: impl Task) {
            task.run(simd);
        }
        // SAFETY: `self` exists, so `detect` found this feature.
        unsafe { enabled(self, task) }
    }
}

type Floats = [float32x4_t; 4];
type Sums = [int32x4_t; 4];
type Weights = [int8x16_t; 4];

impl<const SDOT: bool> Simd for Neon<SDOT> {
    type Floats = Floats;
    type Sums = Sums;
    type Weights = Weights;
    type Inputs = int8x16_t;

    // 24 sums, 4 of weights and the inputs take 29 of the 32 registers. Without `sdot` the products
    // need some too.
    const TILE_ROWS: usize = if SDOT { 6 } else { 4 };
    const TILE_LINES: usize = 1;
    const FLOAT_TILE: usize = 4;
    const SPARSE_ROWS: usize = if SDOT { 2 } else { 1 };
    const INTERLEAVES_ROWS: bool = true;

    intrinsics! {
        fn splat(value: f32) -> Floats { [vdupq_n_f32(value); 4] }
        fn add(a: Floats, b: Floats) -> Floats { each!(vaddq_f32, a, b) }
        fn sub(a: Floats, b: Floats) -> Floats { each!(vsubq_f32, a, b) }
        fn mul(a: Floats, b: Floats) -> Floats { each!(vmulq_f32, a, b) }
        fn div(a: Floats, b: Floats) -> Floats { each!(vdivq_f32, a, b) }
        fn mul_add(a: Floats, b: Floats, c: Floats) -> Floats { each!(vfmaq_f32, c, a, b) }
        fn max(a: Floats, b: Floats) -> Floats { each!(vmaxq_f32, a, b) }
        fn abs(a: Floats) -> Floats { each!(vabsq_f32, a) }
        fn sqrt(value: f32) -> f32 { vget_lane_f32::<0>(vsqrt_f32(vdup_n_f32(value))) }
        fn to_floats(sums: Sums) -> Floats { each!(vcvtq_f32_s32, sums) }
        fn load_weights(weights: &[Quad; LANES]) -> Weights { must_cast(*weights) }
        fn load_inputs(inputs: Quad) -> int8x16_t { must_cast(vdupq_n_s32(must_cast(inputs))) }

        fn widen(halves: &[Half; LANES]) -> Floats {
            let bits: [uint16x4_t; 4] = must_cast(*halves);
            let halves = each!(vreinterpret_f16_u16, bits);
            each!(vcvt_f32_f16, halves)
        }

        fn shift_into_exponent(a: Floats) -> Floats {
            let bits: Sums = must_cast(a);
            must_cast(each!(vshlq_n_s32::<23>, bits))
        }

        fn sum(a: Floats) -> f32 {
            let four = vaddq_f32(vaddq_f32(a[0], a[2]), vaddq_f32(a[1], a[3]));
            vpadds_f32(vadd_f32(vget_low_f32(four), vget_high_f32(four)))
        }

        fn largest(a: Floats) -> f32 {
            vmaxvq_f32(vmaxq_f32(vmaxq_f32(a[0], a[2]), vmaxq_f32(a[1], a[3])))
        }

        fn transpose(square: [Floats; LANES]) -> [Floats; LANES] {
            quarters::transpose(square, |a, b| vzip1q_f32(a, b), |a, b| vzip2q_f32(a, b))
        }

        fn quantize(a: Floats) -> [i8; LANES] {
            let [a, b, c, d] = each!(vcvtnq_s32_f32, a);
            let low = vmovn_high_s32(vmovn_s32(a), b);
            let high = vmovn_high_s32(vmovn_s32(c), d);
            must_cast(vmovn_high_s16(vmovn_s16(low), high))
        }

        fn pair(low: Floats, high: Floats) -> Floats {
            let [low, high]: [Sums; 2] = must_cast([low, high]);
            must_cast(each!(vsliq_n_s32::<16>, low, high))
        }

        fn dot_pairs(a: Floats, b: Floats, sums: Floats) -> Floats {
            let [a, b, sums]: [Sums; 3] = must_cast([a, b, sums]);
            let sums = each!(vmlal_s16, sums, each!(vmovn_s32, a), each!(vmovn_s32, b));
            must_cast(each!(vmlal_s16, sums, each!(vshrn_n_s32::<16>, a), each!(vshrn_n_s32::<16>, b)))
        }

        fn dot(sums: Sums, inputs: int8x16_t, weights: Weights) -> Sums {
            if SDOT {
                each!(signed_dot, sums, [inputs; 4], weights)
            } else {
                each!(widening_dot, sums, [inputs; 4], weights)
            }
        }
    }

    loads_and_stores!();
}

/// The intrinsic for this, `vdotq_s32`, is not stable.
#[inline]
#[target_feature(enable = "dotprod")]
fn signed_dot(mut sums: int32x4_t, inputs: int8x16_t, weights: int8x16_t) -> int32x4_t {
    // SAFETY: the instruction touches only these registers, and this function has its feature.
    unsafe {
        asm!(
            "sdot {sums:v}.4s, {inputs:v}.16b, {weights:v}.16b",
            sums = inout(vreg) sums,
            inputs = in(vreg) inputs,
            weights = in(vreg) weights,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    sums
}

#[inline]
#[target_feature(enable = "neon")]
fn widening_dot(sums: int32x4_t, inputs: int8x16_t, weights: int8x16_t) -> int32x4_t {
    let low = vmull_s8(vget_low_s8(inputs), vget_low_s8(weights));
    // Two products of numbers within ±127 fit 16 bits.
    vpadalq_s16(sums, vpaddq_s16(low, vmull_high_s8(inputs, weights)))
}
