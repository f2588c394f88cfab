//! Plain Rust for any CPU, which the compiler vectorises where it can.

use core::array::from_fn;

use bytemuck::{must_cast, must_cast_ref};

use super::simd::{LANES, Line, Quad, ROUNDER, Simd};
use crate::numbers::Half;

pub(crate) const IS_MICROCONTROLLER: bool = cfg!(all(
    any(target_os = "none", target_os = "espidf"),
    target_pointer_width = "32"
));

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Portable;

#[inline(always)]
fn lanewise(mut a: Line, b: Line, operation: impl Fn(f32, f32) -> f32) -> Line {
    for lane in 0..LANES {
        a[lane] = operation(a[lane], b[lane]);
    }
    a
}

#[inline(always)]
fn reduce(mut a: Line, operation: impl Fn(f32, f32) -> f32) -> f32 {
    for half in [8, 4, 2, 1] {
        for lane in 0..half {
            a[lane] = operation(a[lane], a[lane + half]);
        }
    }
    a[0]
}

#[inline(always)]
fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// The even bytes of sixteen quads, and their odd ones. Most CPUs have an instruction that multiplies
/// such numbers and adds each two, and the compiler finds it.
type Pairs = [[i16; 2 * LANES]; 2];

#[inline(always)]
fn even_and_odd(quads: &[Quad; LANES]) -> Pairs {
    let pairs: &[[u8; 2]; 2 * LANES] = must_cast_ref(quads);
    let mut widened = [[0; 2 * LANES]; 2];
    for (index, pair) in pairs.iter().enumerate() {
        let both = i16::from_le_bytes(*pair);
        (widened[0][index], widened[1][index]) = (both << 8 >> 8, both >> 8);
    }
    widened
}

#[inline(always)]
fn add_products(mut sums: [i32; LANES], a: [i16; 2 * LANES], b: [i16; 2 * LANES]) -> [i32; LANES] {
    let mut products = [0; 2 * LANES];
    for index in 0..2 * LANES {
        products[index] = i32::from(a[index]) * i32::from(b[index]);
    }
    for lane in 0..LANES {
        let both = products[2 * lane].wrapping_add(products[2 * lane + 1]);
        sums[lane] = sums[lane].wrapping_add(both);
    }
    sums
}

impl Simd for Portable {
    type Floats = Line;
    type Sums = [i32; LANES];
    type Weights = Pairs;
    type Inputs = Pairs;

    // Each shape of tile is another copy of the loop, and a microcontroller has registers for none.
    const TILE_ROWS: usize = if IS_MICROCONTROLLER { 1 } else { 4 };
    const TILE_LINES: usize = 1;
    const FLOAT_TILE: usize = 4;

    #[inline(always)]
    fn splat(self, value: f32) -> Line {
        [value; LANES]
    }

    #[inline(always)]
    fn load(self, line: &Line) -> Line {
        *line
    }

    #[inline(always)]
    fn widen(self, halves: &[Half; LANES]) -> Line {
        core::cfg_select! {
            cortex_m_dsp => super::fpu::widen(halves),
            _ => halves.map(Half::to_f32),
        }
    }

    #[inline(always)]
    fn store(self, a: Line) -> Line {
        a
    }

    #[inline(always)]
    fn add(self, a: Line, b: Line) -> Line {
        lanewise(a, b, |a, b| a + b)
    }

    #[inline(always)]
    fn sub(self, a: Line, b: Line) -> Line {
        lanewise(a, b, |a, b| a - b)
    }

    #[inline(always)]
    fn mul(self, a: Line, b: Line) -> Line {
        lanewise(a, b, |a, b| a * b)
    }

    #[inline(always)]
    fn div(self, a: Line, b: Line) -> Line {
        lanewise(a, b, |a, b| a / b)
    }

    #[inline(always)]
    fn mul_add(self, a: Line, b: Line, c: Line) -> Line {
        self.add(self.mul(a, b), c)
    }

    #[inline(always)]
    fn max(self, a: Line, b: Line) -> Line {
        lanewise(a, b, larger)
    }

    #[inline(always)]
    fn abs(self, a: Line) -> Line {
        lanewise(a, a, |a, _| a.abs())
    }

    #[inline(always)]
    fn shift_into_exponent(self, a: Line) -> Line {
        lanewise(a, a, |a, _| f32::from_bits(a.to_bits() << 23))
    }

    #[inline(always)]
    fn sqrt(self, value: f32) -> f32 {
        // micromath's guess is up to 6% off, and each Newton step squares the error.
        let guess = micromath::F32(value).sqrt().0;
        (0..3).fold(guess, |root, _| 0.5 * (root + value / root))
    }

    #[inline(always)]
    fn sum(self, a: Line) -> f32 {
        reduce(a, |a, b| a + b)
    }

    #[inline(always)]
    fn largest(self, a: Line) -> f32 {
        reduce(a, larger)
    }

    #[inline(always)]
    fn transpose(self, square: [Line; LANES]) -> [Line; LANES] {
        from_fn(|row| from_fn(|column| square[column][row]))
    }

    #[inline(always)]
    fn quantize(self, a: Line) -> [i8; LANES] {
        from_fn(|lane| (a[lane] + ROUNDER).to_bits() as i8)
    }

    #[inline(always)]
    fn load_sums(self, sums: &[i32; LANES]) -> Self::Sums {
        *sums
    }

    #[inline(always)]
    fn load_weights(self, weights: &[Quad; LANES]) -> Self::Weights {
        even_and_odd(weights)
    }

    #[inline(always)]
    fn load_inputs(self, inputs: Quad) -> Pairs {
        even_and_odd(&[inputs; LANES])
    }

    #[inline(always)]
    fn dot(self, mut sums: Self::Sums, inputs: Pairs, weights: Pairs) -> Self::Sums {
        for half in 0..2 {
            sums = add_products(sums, inputs[half], weights[half]);
        }
        sums
    }

    #[inline(always)]
    fn pair(self, low: Line, high: Line) -> Line {
        lanewise(low, high, |low, high| {
            f32::from_bits(low.to_bits() & 0xFFFF | high.to_bits() << 16)
        })
    }

    #[inline(always)]
    fn dot_pairs(self, a: Line, b: Line, sums: Line) -> Line {
        must_cast(add_products(must_cast(sums), must_cast(a), must_cast(b)))
    }

    #[inline(always)]
    fn to_floats(self, sums: Self::Sums) -> Line {
        from_fn(|lane| sums[lane] as f32)
    }
}
