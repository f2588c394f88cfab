//! Numbers as a blob stores them. The blob and the kernels both know these, and not each other.

use bytemuck::{Pod, Zeroable};
use half::f16;

/// An IEEE half-precision number as a blob stores it: little-endian, at any address.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Half([u8; 2]);

impl Half {
    /// The nearest half-precision number.
    pub fn from_f32(value: f32) -> Self {
        Self(f16::from_f32(value).to_le_bytes())
    }

    /// The same number, exactly.
    #[inline]
    pub fn to_f32(self) -> f32 {
        f16::from_le_bytes(self.0).to_f32()
    }
}

/// The format pads each row of int8 weights to whole runs of this many, whatever a CPU's vectors hold.
const RUN: usize = 16;

/// Adding this to a float below 2²² rounds it to an integer, left in the sum's lowest bits.
pub(crate) const ROUNDER: f32 = 12_582_912.0;

/// The size of one int8 step, and its inverse, for numbers up to `largest`.
#[inline(always)]
pub(crate) fn step(largest: f32) -> (f32, f32) {
    step_within(largest, 127.0)
}

/// The same for any number of steps.
#[inline(always)]
pub(crate) fn step_within(largest: f32, steps: f32) -> (f32, f32) {
    // A row of zeros must not divide by zero.
    let largest = largest.max(1e-12);
    (largest * (1.0 / steps), steps / largest)
}

/// How the int8 step of one output's weights is chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rounding {
    /// No weight is over 127 steps.
    Singles,
    /// Nor is the sum of the first two, the next two and so on, before rounding. Such a pair times any
    /// unsigned bytes fits sixteen bits, which saves AVX2 one instruction in four.
    Pairs,
}

/// A matrix in int8, with a row for each output.
#[derive(Clone, Copy)]
pub(crate) struct Int8Rows<'a> {
    /// Each row is padded with zeros to whole runs.
    pub(crate) weights: &'a [[i8; RUN]],
    /// For each row, what one step is worth: a little-endian `f32`.
    pub(crate) scales: &'a [[u8; 4]],
    pub(crate) columns: usize,
}

impl<'a> Int8Rows<'a> {
    /// The bytes of a row of this many columns.
    pub(crate) const fn row_bytes(columns: usize) -> usize {
        columns.next_multiple_of(RUN)
    }

    /// Rounds one row as every int8 kernel does, and gives its scale.
    pub(crate) fn quantize(
        row: impl Iterator<Item = f32> + Clone,
        rounding: Rounding,
        out: &mut [i8],
    ) -> [u8; 4] {
        let pairs = row.clone().zip(row.clone().skip(1)).step_by(2);
        let sums = pairs
            .filter(|_| rounding == Rounding::Pairs)
            .map(|(first, second)| first + second);
        let (scale, inverse) = step(row.clone().chain(sums).map(f32::abs).fold(0.0, f32::max));
        out.fill(0);
        for (value, out) in row.zip(out) {
            *out = (value * inverse + ROUNDER).to_bits() as i8;
        }
        scale.to_le_bytes()
    }

    /// The `index`th of so many equal runs of rows.
    pub(crate) fn part(self, index: usize, parts: usize) -> Self {
        let (rows, stride) = (self.scales.len() / parts, self.columns.div_ceil(RUN));
        Self {
            weights: &self.weights[index * rows * stride..][..rows * stride],
            scales: &self.scales[index * rows..][..rows],
            ..self
        }
    }

    /// One row's weights with their padding, and its scale.
    pub(crate) fn row(self, row: usize) -> (&'a [i8], f32) {
        let stride = self.columns.div_ceil(RUN);
        let weights = self.weights[row * stride..][..stride].as_flattened();
        (weights, f32::from_le_bytes(self.scales[row]))
    }

    /// One row as floats, which quantise back to the same bytes.
    pub(crate) fn widen(self, row: usize, out: &mut [f32]) {
        let (weights, scale) = self.row(row);
        for (out, &weight) in out.iter_mut().zip(weights) {
            *out = f32::from(weight) * scale;
        }
    }
}
