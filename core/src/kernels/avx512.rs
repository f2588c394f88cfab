//! x86-64 with AVX-512 and VNNI: a vector is one register, and `dot` one instruction.

#![allow(unsafe_code)]

use core::arch::x86_64::*;

use bytemuck::must_cast;

use super::instructions::Instructions;
use super::int8::product::Form;
use super::registers::{intrinsics, loads_and_stores};
use super::simd::{Kept, LANES, Line, Quad, Simd, Task};
use super::x86;
use crate::numbers::Half;

cpufeatures::new!(
    cpu,
    "popcnt",
    "avx2",
    "fma",
    "f16c",
    "avx512f",
    "avx512bw",
    "avx512vl",
    "avx512vnni"
);

/// Only `detect` makes one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Avx512Vnni(());

impl Instructions for Avx512Vnni {
    fn detect() -> Option<Self> {
        cpu::get().then_some(Self(()))
    }

    fn run(self, task: impl Task) {
        #[target_feature(enable = "popcnt,avx2,fma,f16c,avx512f,avx512bw,avx512vl,avx512vnni")]
        fn enabled(simd: Avx512Vnni, task: impl Task) {
            task.run(simd);
        }
        // SAFETY: `self` exists, so `detect` found these features.
        unsafe { enabled(self, task) }
    }

    fn form(self, _: usize, is_rectified: bool) -> Form {
        Form::best(is_rectified, Self::UNSIGNED)
    }
}

impl Simd for Avx512Vnni {
    type Floats = __m512;
    type Sums = __m512i;
    type Weights = __m512i;
    type Inputs = __m512i;

    // 24 sums, 4 weights and the inputs take 29 of the 32 registers.
    const TILE_ROWS: usize = 6;
    const TILE_LINES: usize = 4;
    const FLOAT_TILE: usize = 8;
    const SPARSE_ROWS: usize = 2;
    const UNSIGNED: bool = true;
    const INTERLEAVES_ROWS: bool = true;

    intrinsics! {
        fn splat(value: f32) -> __m512 { _mm512_set1_ps(value) }
        fn widen(halves: &[Half; LANES]) -> __m512 { _mm512_cvtph_ps(must_cast(*halves)) }
        fn add(a: __m512, b: __m512) -> __m512 { _mm512_add_ps(a, b) }
        fn sub(a: __m512, b: __m512) -> __m512 { _mm512_sub_ps(a, b) }
        fn mul(a: __m512, b: __m512) -> __m512 { _mm512_mul_ps(a, b) }
        fn div(a: __m512, b: __m512) -> __m512 { _mm512_div_ps(a, b) }
        fn mul_add(a: __m512, b: __m512, c: __m512) -> __m512 { _mm512_fmadd_ps(a, b, c) }
        fn max(a: __m512, b: __m512) -> __m512 { _mm512_max_ps(a, b) }
        fn abs(a: __m512) -> __m512 { _mm512_abs_ps(a) }
        fn prefetch(address: *const Line) -> () { x86::prefetch(address) }
        fn sqrt(value: f32) -> f32 { x86::sqrt(value) }
        fn sum(a: __m512) -> f32 { x86::sum(must_cast(a)) }
        fn largest(a: __m512) -> f32 { x86::largest(must_cast(a)) }
        fn to_floats(sums: __m512i) -> __m512 { _mm512_cvtepi32_ps(sums) }
        fn load_inputs(inputs: Quad) -> __m512i { _mm512_set1_epi32(must_cast(inputs)) }

        fn shift_into_exponent(a: __m512) -> __m512 {
            _mm512_castsi512_ps(_mm512_slli_epi32::<23>(_mm512_castps_si512(a)))
        }

        fn quantize(a: __m512) -> [i8; LANES] {
            must_cast(_mm512_cvtepi32_epi8(_mm512_cvtps_epi32(a)))
        }

        fn quantize_four(four: [__m512; 4], offset: i8) -> [[i8; LANES]; 4] {
            let low = _mm512_packs_epi32(_mm512_cvtps_epi32(four[0]), _mm512_cvtps_epi32(four[1]));
            let high = _mm512_packs_epi32(_mm512_cvtps_epi32(four[2]), _mm512_cvtps_epi32(four[3]));
            // Packing works within each quarter of a register, which transposes the quads.
            let order = _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
            let bytes = _mm512_permutexvar_epi32(order, _mm512_packs_epi16(low, high));
            must_cast(_mm512_xor_si512(bytes, _mm512_set1_epi8(offset)))
        }

        fn pair(low: __m512, high: __m512) -> __m512 {
            let high = _mm512_slli_epi32::<16>(must_cast(high));
            must_cast(_mm512_mask_blend_epi16(0xAAAA_AAAA, must_cast(low), high))
        }

        fn dot_pairs(a: __m512, b: __m512, sums: __m512) -> __m512 {
            must_cast(_mm512_dpwssd_epi32(must_cast(sums), must_cast(a), must_cast(b)))
        }

        fn keep_nonzero(quads: [Quad; LANES], first: usize, kept: &mut Kept<'_>) -> () {
            let quads: __m512i = must_cast(quads);
            let wanted = _mm512_test_epi32_mask(quads, quads);
            let lanes = _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
            let own = _mm512_add_epi32(lanes, _mm512_set1_epi32(first as i32));
            kept.push::<LANES>(
                must_cast(_mm512_mask_compress_epi32(quads, wanted, quads)),
                must_cast(_mm512_cvtepi32_epi16(_mm512_mask_compress_epi32(own, wanted, own))),
                wanted.count_ones() as usize,
            );
        }

        fn dot(sums: __m512i, inputs: __m512i, weights: __m512i) -> __m512i {
            _mm512_dpbusd_epi32(sums, inputs, weights)
        }

        fn transpose(square: [__m512; LANES]) -> [__m512; LANES] {
            // Interleaving row i with row i + 8 rotates the eight bits of a number's place by one.
            let low = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
            let high = _mm512_add_epi32(low, _mm512_set1_epi32(8));
            let mut rows = square;
            for _ in 0..4 {
                let before = rows;
                for i in 0..8 {
                    rows[2 * i] = _mm512_permutex2var_ps(before[i], low, before[i + 8]);
                    rows[2 * i + 1] = _mm512_permutex2var_ps(before[i], high, before[i + 8]);
                }
            }
            rows
        }
    }

    loads_and_stores!();

    #[inline(always)]
    fn load_weights(self, weights: &[Quad; LANES]) -> __m512i {
        must_cast(*weights)
    }
}
