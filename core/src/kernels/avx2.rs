//! x86-64 with AVX2, FMA and F16C, and perhaps AVX-VNNI: a vector is two registers.

#![allow(unsafe_code)]

use core::arch::x86_64::*;

use bytemuck::must_cast;

use super::instructions::Instructions;
use super::int8::product::Form;
use super::registers::{intrinsics, loads_and_stores};
use super::simd::{Kept, LANES, Line, Quad, Simd, Task};
use super::x86;
use crate::numbers::Half;

cpufeatures::new!(cpu, "popcnt", "avx2", "fma", "f16c");
cpufeatures::new!(vnni, "avxvnni");

/// Only `detect` makes one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Avx2<const VNNI: bool>(());

impl Instructions for Avx2<false> {
    fn detect() -> Option<Self> {
        cpu::get().then_some(Self(()))
    }

    fn run(self, task: impl Task) {
        #[target_feature(enable = "popcnt,avx2,fma,f16c")]
        fn enabled(simd: Avx2<false>, task: impl Task) {
            task.run(simd);
        }
        // SAFETY: `self` exists, so `detect` found these features.
        unsafe { enabled(self, task) }
    }

    fn form(self, _: usize, is_rectified: bool) -> Form {
        Form::best(is_rectified, Self::UNSIGNED)
    }
}

impl Instructions for Avx2<true> {
    fn detect() -> Option<Self> {
        (cpu::get() && vnni::get()).then_some(Self(()))
    }

    fn run(self, task: impl Task) {
        #[target_feature(enable = "popcnt,avx2,fma,f16c,avxvnni")]
        fn enabled(simd: Avx2<true>, task: impl Task) {
            task.run(simd);
        }
        // SAFETY: `self` exists, so `detect` found these features.
        unsafe { enabled(self, task) }
    }

    fn form(self, _: usize, is_rectified: bool) -> Form {
        Form::best(is_rectified, Self::UNSIGNED)
    }
}

type Floats = [__m256; 2];
type Integers = [__m256i; 2];

/// For each byte, the places of its set bits, lowest first.
static SET_BITS: [[u8; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut index = 0;
    while index < 256 * 8 {
        let (byte, bit) = (index / 8, index % 8);
        if byte >> bit & 1 == 1 {
            table[byte][(byte % (1 << bit)).count_ones() as usize] = bit as u8;
        }
        index += 1;
    }
    table
};

/// Applies an intrinsic to the low registers of its arguments, then to the high ones.
macro_rules! both {
    ($intrinsic:expr, $($argument:expr),*) => {
        [$intrinsic($($argument[0]),*), $intrinsic($($argument[1]),*)]
    };
}

impl<const VNNI: bool> Simd for Avx2<VNNI> {
    type Floats = Floats;
    type Sums = Integers;
    type Weights = Integers;
    type Inputs = __m256i;

    // 8 sums, 2 of weights, the inputs, the ones and a product take 13 of the 16 registers. VNNI
    // needs no ones or product, which makes room for 12 sums.
    const TILE_ROWS: usize = if VNNI { 6 } else { 4 };
    const TILE_LINES: usize = 1;
    const FLOAT_TILE: usize = 4;
    const SPARSE_ROWS: usize = if VNNI { 2 } else { 1 };
    const UNSIGNED: bool = true;
    const INTERLEAVES_ROWS: bool = true;

    intrinsics! {
        fn splat(value: f32) -> Floats { [_mm256_set1_ps(value); 2] }
        fn add(a: Floats, b: Floats) -> Floats { both!(_mm256_add_ps, a, b) }
        fn sub(a: Floats, b: Floats) -> Floats { both!(_mm256_sub_ps, a, b) }
        fn mul(a: Floats, b: Floats) -> Floats { both!(_mm256_mul_ps, a, b) }
        fn div(a: Floats, b: Floats) -> Floats { both!(_mm256_div_ps, a, b) }
        fn mul_add(a: Floats, b: Floats, c: Floats) -> Floats { both!(_mm256_fmadd_ps, a, b, c) }
        fn max(a: Floats, b: Floats) -> Floats { both!(_mm256_max_ps, a, b) }
        fn abs(a: Floats) -> Floats { both!(_mm256_andnot_ps, [_mm256_set1_ps(-0.0); 2], a) }
        fn prefetch(address: *const Line) -> () { x86::prefetch(address) }
        fn sqrt(value: f32) -> f32 { x86::sqrt(value) }
        fn sum(a: Floats) -> f32 { x86::sum(a) }
        fn largest(a: Floats) -> f32 { x86::largest(a) }
        fn to_floats(sums: Integers) -> Floats { both!(_mm256_cvtepi32_ps, sums) }
        fn load_inputs(inputs: Quad) -> __m256i { _mm256_set1_epi32(must_cast(inputs)) }

        fn widen(halves: &[Half; LANES]) -> Floats {
            let halves: [__m128i; 2] = must_cast(*halves);
            both!(_mm256_cvtph_ps, halves)
        }

        fn shift_into_exponent(a: Floats) -> Floats {
            let bits: Integers = must_cast(a);
            must_cast(both!(_mm256_slli_epi32::<23>, bits))
        }

        fn quantize(a: Floats) -> [i8; LANES] {
            let [low, high] = both!(_mm256_cvtps_epi32, a);
            let [first, second]: [__m128i; 2] = must_cast(_mm256_packs_epi32(low, high));
            // Packing works within each half of a register, which swaps the middle quads.
            must_cast(_mm_shuffle_epi32::<0b11_01_10_00>(_mm_packs_epi16(first, second)))
        }

        fn quantize_four(four: [Floats; 4], offset: i8) -> [[i8; LANES]; 4] {
            let mut words = [_mm256_setzero_si256(); 4];
            for line in 0..4 {
                let [low, high] = both!(_mm256_cvtps_epi32, four[line]);
                words[line] = _mm256_packs_epi32(low, high);
            }
            let bytes = both!(_mm256_packs_epi16, [words[0], words[2]], [words[1], words[3]]);
            let order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
            let bytes = both!(_mm256_permutevar8x32_epi32, bytes, [order; 2]);
            must_cast(both!(_mm256_xor_si256, bytes, [_mm256_set1_epi8(offset); 2]))
        }

        fn keep_nonzero(quads: [Quad; LANES], first: usize, kept: &mut Kept<'_>) -> () {
            let halves: Integers = must_cast(quads);
            for (half, quads) in halves.into_iter().enumerate() {
                let zeros = _mm256_cmpeq_epi32(quads, _mm256_setzero_si256());
                let wanted = !(_mm256_movemask_ps(must_cast(zeros)) as u8);
                let order = _mm_cvtsi64_si128(must_cast(SET_BITS[usize::from(wanted)]));
                let first = _mm_set1_epi16((first + 8 * half) as i16);
                kept.push::<8>(
                    must_cast(_mm256_permutevar8x32_epi32(quads, _mm256_cvtepu8_epi32(order))),
                    must_cast(_mm_add_epi16(_mm_cvtepu8_epi16(order), first)),
                    wanted.count_ones() as usize,
                );
            }
        }

        fn pair(low: Floats, high: Floats) -> Floats {
            let [low, high]: [Integers; 2] = must_cast([low, high]);
            let high = both!(_mm256_slli_epi32::<16>, high);
            must_cast(both!(_mm256_blend_epi16::<0b1010_1010>, low, high))
        }

        fn dot_pairs(a: Floats, b: Floats, sums: Floats) -> Floats {
            let [a, b, sums]: [Integers; 3] = must_cast([a, b, sums]);
            must_cast(match VNNI {
                true => both!(_mm256_dpwssd_avx_epi32, sums, a, b),
                false => both!(_mm256_add_epi32, sums, both!(_mm256_madd_epi16, a, b)),
            })
        }

        fn load_weights(weights: &[Quad; LANES]) -> Integers { must_cast(*weights) }

        fn dot(sums: Integers, inputs: __m256i, weights: Integers) -> Integers {
            if VNNI {
                return both!(_mm256_dpbusd_avx_epi32, sums, [inputs; 2], weights);
            }
            // Each sum of two products saturates at sixteen bits.
            let pairs = both!(_mm256_maddubs_epi16, [inputs; 2], weights);
            let quads = both!(_mm256_madd_epi16, pairs, [_mm256_set1_epi16(1); 2]);
            both!(_mm256_add_epi32, sums, quads)
        }

        fn transpose(square: [Floats; LANES]) -> [Floats; LANES] {
            let mut transposed = square;
            for (down, across) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                let mut quarter = [_mm256_setzero_ps(); 8];
                for row in 0..8 {
                    quarter[row] = square[8 * down + row][across];
                }
                let quarter = transpose_eight(quarter);
                for row in 0..8 {
                    transposed[8 * across + row][down] = quarter[row];
                }
            }
            transposed
        }
    }

    loads_and_stores!();
}

#[inline]
#[target_feature(enable = "avx2")]
fn transpose_eight(mut rows: [__m256; 8]) -> [__m256; 8] {
    // Two rounds transpose each four by four square, and the last swaps two of the squares.
    for _ in 0..2 {
        let before = rows;
        for (from, to) in [(0, 0), (1, 2), (4, 4), (5, 6)] {
            rows[to] = _mm256_unpacklo_ps(before[from], before[from + 2]);
            rows[to + 1] = _mm256_unpackhi_ps(before[from], before[from + 2]);
        }
    }
    let before = rows;
    for row in 0..4 {
        rows[row] = _mm256_permute2f128_ps::<0x20>(before[row], before[row + 4]);
        rows[row + 4] = _mm256_permute2f128_ps::<0x31>(before[row], before[row + 4]);
    }
    rows
}
