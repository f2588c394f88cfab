//! The vector trait over which every kernel's arithmetic is written once.

use crate::numbers::Half;
pub(super) use crate::numbers::ROUNDER;

/// Numbers in a vector. It is the same for every instruction set, which uses as many registers as
/// that takes, so all of them share one weight layout and add in one order.
pub(crate) const LANES: usize = 16;

/// A vector in memory: one cache line.
pub(crate) type Line = [f32; LANES];

/// Four consecutive int8 inputs, or the four weights of one output that multiply them.
pub(crate) type Quad = [i8; 4];

/// `for index in 0..count`, written out, for a constant count of at most 8. An array of vectors
/// stays in registers only if every index into it is a constant, and the compiler does not unroll
/// long bodies by itself.
macro_rules! unrolled {
    ($index:ident in ..$count:expr => $body:block) => {
        unrolled!($index, $count, $body, 0 1 2 3 4 5 6 7)
    };
    ($index:ident, $count:expr, $body:block, $($number:literal)*) => {{$(
        if const { $number < $count } {
            let $index = const { if $number < $count { $number } else { 0 } };
            $body
        }
    )*}};
}

pub(super) use unrolled;

/// Vector operations. A value of the implementing type proves that the CPU has them.
///
/// Every method is `#[inline(always)]`, and so is every generic function that calls one: that is
/// how it all ends up inside the one function that enables the instruction set. A closure would
/// break the chain, so the arithmetic uses plain loops.
pub(crate) trait Simd: Copy {
    /// Sixteen `f32`.
    type Floats: Copy;
    /// Sixteen `i32`.
    type Sums: Copy;
    /// A quad of weights for each of sixteen outputs.
    type Weights: Copy;
    /// One quad of inputs, ready to meet `Weights`.
    type Inputs: Copy;

    /// The int8 register tile: at most 6 rows, by 1 to 4 vectors of outputs.
    const TILE_ROWS: usize;
    const TILE_LINES: usize;
    /// How many `Floats` to accumulate at once in a product of floats: 4 or 8.
    const FLOAT_TILE: usize;
    /// The rows that a sparse product runs at once, to hide the time that `dot` takes: 1 or 2.
    const SPARSE_ROWS: usize = 1;
    /// Whether [`Simd::dot`] reads its inputs as unsigned.
    const UNSIGNED: bool = false;
    /// Whether several rows should take turns, so that none waits on its own last step. It pays on
    /// a deep pipeline, and is only more code elsewhere.
    const INTERLEAVES_ROWS: bool = false;

    fn splat(self, value: f32) -> Self::Floats;
    fn load(self, line: &Line) -> Self::Floats;
    fn widen(self, halves: &[Half; LANES]) -> Self::Floats;
    fn store(self, a: Self::Floats) -> Line;

    fn add(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    fn sub(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    fn mul(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    fn div(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    /// `a × b + c`, rounded once where the CPU can.
    fn mul_add(self, a: Self::Floats, b: Self::Floats, c: Self::Floats) -> Self::Floats;
    fn max(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    fn abs(self, a: Self::Floats) -> Self::Floats;
    /// Moves each lane's lowest nine bits into its sign and exponent.
    fn shift_into_exponent(self, a: Self::Floats) -> Self::Floats;
    fn sqrt(self, value: f32) -> f32;

    /// Adds the upper half of the lanes to the lower half until one is left.
    fn sum(self, a: Self::Floats) -> f32;
    fn largest(self, a: Self::Floats) -> f32;
    fn transpose(self, square: [Self::Floats; LANES]) -> [Self::Floats; LANES];

    /// Rounds lanes within ±127 to the nearest integer, ties to even.
    fn quantize(self, a: Self::Floats) -> [i8; LANES];
    fn load_sums(self, sums: &[i32; LANES]) -> Self::Sums;
    fn load_weights(self, weights: &[Quad; LANES]) -> Self::Weights;
    fn load_inputs(self, inputs: Quad) -> Self::Inputs;
    /// Adds each output's four products to its sum, exactly if the weights were rounded in pairs.
    fn dot(self, sums: Self::Sums, inputs: Self::Inputs, weights: Self::Weights) -> Self::Sums;
    fn to_floats(self, sums: Self::Sums) -> Self::Floats;

    /// The lowest sixteen bits of each lane of `low` and of `high`, side by side.
    fn pair(self, low: Self::Floats, high: Self::Floats) -> Self::Floats;
    /// Multiplies the two `i16` in each lane of `a` by those of `b`, and adds both to the `i32` whose
    /// bits are in that lane of `sums`.
    fn dot_pairs(self, a: Self::Floats, b: Self::Floats, sums: Self::Floats) -> Self::Floats;

    /// Four lines at once, with `offset` XORed into each byte.
    #[inline(always)]
    fn quantize_four(self, four: [Self::Floats; 4], offset: i8) -> [[i8; LANES]; 4] {
        let mut bytes = [[0; LANES]; 4];
        unrolled!(line in ..4 => { bytes[line] = self.quantize(four[line]); });
        for byte in bytes.as_flattened_mut() {
            *byte ^= offset;
        }
        bytes
    }

    /// [`Kept::push_nonzero`] for sixteen quads.
    #[inline(always)]
    fn keep_nonzero(self, quads: [Quad; LANES], first: usize, kept: &mut Kept<'_>) {
        kept.push_nonzero(&quads, first);
    }

    /// Hints that a line will soon be read. Any address will do.
    #[inline(always)]
    fn prefetch(self, _address: *const Line) {}
}

/// A piece of work that any instruction set can do.
pub(crate) trait Task {
    fn run<S: Simd>(self, simd: S);
}

/// The quads of a row that are not zero, so far, and where each stood. Anything may lie past them.
pub(crate) struct Kept<'a> {
    pub(super) quads: &'a mut [Quad],
    pub(super) places: &'a mut [u16],
    pub(super) count: usize,
}

impl Kept<'_> {
    /// Keeps the first `count`. Writing them all costs less than a branch that cannot be foreseen.
    #[inline(always)]
    pub(super) fn push<const N: usize>(
        &mut self,
        quads: [Quad; N],
        places: [u16; N],
        count: usize,
    ) {
        self.quads[self.count..self.count + N].copy_from_slice(&quads);
        self.places[self.count..self.count + N].copy_from_slice(&places);
        self.count += count;
    }

    /// Keeps those that are not zero, of the quads from the `first` on.
    #[inline(always)]
    pub(super) fn push_nonzero(&mut self, quads: &[Quad], first: usize) {
        for (index, &quad) in quads.iter().enumerate() {
            self.push(
                [quad],
                [(first + index) as u16],
                usize::from(quad != [0; 4]),
            );
        }
    }
}

#[inline(always)]
pub(super) fn largest_magnitude<S: Simd>(simd: S, lines: &[Line]) -> f32 {
    let (mut largest, mut rest) = (simd.splat(0.0), lines);
    if const { S::INTERLEAVES_ROWS } {
        let fours;
        (fours, rest) = lines.as_chunks::<4>();
        let mut each = [largest; 4];
        for four in fours {
            unrolled!(line in ..4 => { each[line] = simd.max(simd.abs(simd.load(&four[line])), each[line]); });
        }
        largest = simd.max(simd.max(each[0], each[1]), simd.max(each[2], each[3]));
    }
    for line in rest {
        largest = simd.max(simd.abs(simd.load(line)), largest);
    }
    simd.largest(largest)
}

/// The `line`th sixteen of `halves`, with zeros past their end.
#[inline(always)]
pub(super) fn widen_line<S: Simd>(simd: S, halves: &[Half], line: usize) -> S::Floats {
    let (whole, rest) = halves.as_chunks::<LANES>();
    match whole.get(line) {
        Some(halves) => simd.widen(halves),
        None => simd.widen(&padded(rest)),
    }
}

#[cold]
fn padded(halves: &[Half]) -> [Half; LANES] {
    let mut line = [Half::default(); LANES];
    line[..halves.len()].copy_from_slice(halves);
    line
}

/// eˣ for x ≤ 0, to about two units in the last place. Below −60 it stays at e⁻⁶⁰, so that no
/// later product is subnormal, which many CPUs take a hundred times longer over.
#[inline(always)]
pub(super) fn exp<S: Simd>(simd: S, x: S::Floats) -> S::Floats {
    // ln 2 in two parts, the first so short that its product with n is exact.
    const LN_2_HIGH: f32 = 355.0 / 512.0;
    const LN_2_LOW: f32 = -2.121_944_4e-4;
    const TAYLOR: [f32; 6] = [1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0];

    // x = n ln 2 + r, so eˣ = 2ⁿ eʳ. The 127 is the exponent's bias.
    let x = simd.max(simd.splat(-60.0), x);
    let rounder = simd.splat(ROUNDER + 127.0);
    let biased = simd.mul_add(x, simd.splat(core::f32::consts::LOG2_E), rounder);
    let n = simd.sub(biased, rounder);
    let r = simd.mul_add(n, simd.splat(-LN_2_HIGH), x);
    let r = simd.mul_add(n, simd.splat(-LN_2_LOW), r);
    let mut series = simd.splat(1.0 / 720.0);
    for coefficient in TAYLOR {
        series = simd.mul_add(series, r, simd.splat(coefficient));
    }
    simd.mul(series, simd.shift_into_exponent(biased))
}
