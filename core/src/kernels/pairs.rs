//! Rounds what attention multiplies to sixteen bits. A lane then holds two numbers, and one
//! instruction multiplies both.
//!
//! Any two numbers that end up in one sum can share a lane, so nothing is shuffled. A query or key
//! pairs each line with the next, and values and their weights pair each row with the next.

use bytemuck::must_cast;

use super::rows::lines;
use super::simd::{LANES, Line, ROUNDER, Simd, Task, largest_magnitude};
use crate::numbers::step_within;

/// The steps of the largest value, and of a weight of one. Weights add up to one, so no sum overflows.
const MOST_STEPS: f32 = i16::MAX as f32;

/// Rounds one sentence's keys and values where they lie: a key into the first half of its row, and the
/// values into the first half of their rows.
pub(crate) struct RoundToPairs<'a> {
    pub(crate) keys: &'a mut [Line],
    pub(crate) values: &'a mut [Line],
    pub(crate) columns: usize,
    /// One that [`RoundToPairs::suits`].
    pub(crate) head_size: usize,
}

impl RoundToPairs<'_> {
    /// Whether two lines that are paired always belong to one head.
    pub(crate) const fn suits(head_size: usize) -> bool {
        head_size.is_multiple_of(2 * LANES)
    }
}

impl Task for RoundToPairs<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let stride = lines(self.columns);
        let most = most_factor_steps(self.head_size);
        let (key, inverse) = step_within(largest_magnitude(simd, self.keys), most);
        for row in self.keys.chunks_exact_mut(stride) {
            pair_lines(simd, row, simd.splat(inverse));
        }

        let (value, inverse) = step_within(largest_magnitude(simd, self.values), MOST_STEPS);
        let (inverse, rows) = (simd.splat(inverse), self.values.len() / stride);
        for row in (0..rows).step_by(2) {
            // An odd last row pairs with itself, and its second weight is zero.
            let (low, high) = (row * stride, (row + 1).min(rows - 1) * stride);
            for line in 0..stride {
                let both = [&self.values[low + line], &self.values[high + line]];
                self.values[low / 2 + line] = round(simd, both, inverse);
            }
        }
        if let Some(freed) = self.keys.get_mut(stride - 1) {
            (freed[0], freed[1]) = (key, value);
        }
    }
}

/// The size of a step of a sentence's keys, and of its values.
pub(super) struct Steps {
    pub(super) key: f32,
    pub(super) value: f32,
}

impl Steps {
    /// They are kept in the room that rounding frees in the first key's row.
    #[inline(always)]
    pub(super) fn of(keys: &[Line], stride: usize) -> Self {
        let [key, value, ..] = keys[stride - 1];
        Self { key, value }
    }
}

/// Rounds up to sixteen queries as keys are rounded, and gives their steps. Each has its own, since
/// which of a sentence's queries run together must not change an answer.
#[inline(always)]
pub(super) fn round_queries<S: Simd>(
    simd: S,
    queries: &mut [Line],
    stride: usize,
    head_size: usize,
) -> Line {
    let most = most_factor_steps(head_size);
    let (mut steps, mut inverses) = ([0.0; LANES], [0.0; LANES]);
    for (lane, row) in queries.chunks_exact(stride).enumerate() {
        (steps[lane], inverses[lane]) = step_within(largest_magnitude(simd, row), most);
    }
    for (row, inverse) in queries.chunks_exact_mut(stride).zip(inverses) {
        pair_lines(simd, row, simd.splat(inverse));
    }
    steps
}

/// Turns a softmax's numerators into weights, in the first half of their lines, and gives their step.
#[inline(always)]
pub(super) fn round_weights<S: Simd>(simd: S, scores: &mut [Line], inverse_totals: &Line) -> f32 {
    let inverse = simd.mul(simd.load(inverse_totals), simd.splat(MOST_STEPS));
    pair_lines(simd, scores, inverse);
    if scores.len() % 2 == 1 {
        let last = scores.len() - 1;
        scores[last / 2] = round(simd, [&scores[last], &[0.0; LANES]], inverse);
    }
    1.0 / MOST_STEPS
}

/// `scalar × line + sum`, in floats or in pairs.
#[inline(always)]
pub(super) fn add_product<S: Simd, const PAIRS: bool>(
    simd: S,
    scalar: f32,
    line: S::Floats,
    sum: S::Floats,
) -> S::Floats {
    match PAIRS {
        true => simd.dot_pairs(simd.splat(scalar), line, sum),
        false => simd.mul_add(simd.splat(scalar), line, sum),
    }
}

/// The value of a sum that [`add_product`] made.
#[inline(always)]
pub(super) fn as_floats<S: Simd, const PAIRS: bool>(simd: S, sum: S::Floats) -> S::Floats {
    match PAIRS {
        true => simd.to_floats(simd.load_sums(&must_cast(simd.store(sum)))),
        false => sum,
    }
}

/// The most steps in a query or a key at which a head's score still fits 32 bits.
#[inline(always)]
fn most_factor_steps(head_size: usize) -> f32 {
    (i32::MAX as usize / head_size).isqrt() as f32
}

#[inline(always)]
fn pair_lines<S: Simd>(simd: S, lines: &mut [Line], inverse: S::Floats) {
    for line in 0..lines.len() / 2 {
        lines[line] = round(simd, [&lines[2 * line], &lines[2 * line + 1]], inverse);
    }
}

#[inline(always)]
fn round<S: Simd>(simd: S, [low, high]: [&Line; 2], inverse: S::Floats) -> Line {
    let rounder = simd.splat(ROUNDER);
    let low = simd.mul_add(simd.load(low), inverse, rounder);
    let high = simd.mul_add(simd.load(high), inverse, rounder);
    simd.store(simd.pair(low, high))
}
