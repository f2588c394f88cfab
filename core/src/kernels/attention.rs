//! Attention within one sentence.
//!
//! The lanes are sixteen queries. A softmax then runs down a column of vectors with no sum across
//! lanes, which is what costs most on short sentences, and a head may have any size. The values are
//! then weighed row by row, so that no lane is idle.
//!
//! With `PAIRS`, what is multiplied holds two 16-bit integers in each lane: see `pairs.rs`.

use core::ops::Range;

use super::float::{Strided, weighted_sums};
use super::pairs::{self, Steps, add_product, as_floats};
use super::rows::lines;
use super::simd::{LANES, Line, Simd, Task, exp, unrolled};
use crate::numbers::Half;

/// Replaces each query by the values that it attends to.
pub(crate) struct Attend<'a> {
    /// Rows of the sentence: all of them, or some.
    pub(crate) queries: &'a mut [Line],
    /// Each query's place in the sentence. It may be empty if no slope needs it.
    pub(crate) positions: &'a [u16],
    pub(crate) keys: &'a [Line],
    pub(crate) values: &'a [Line],
    pub(crate) columns: usize,
    /// Whether to divide the scores by the root of the head's size.
    pub(crate) scaled: bool,
    /// Each head's penalty for distance. There are as many heads as slopes.
    pub(crate) slopes: &'a [Half],
    /// At least [`Attend::spare_lines`].
    pub(crate) spare: &'a mut [Line],
    /// Where to keep the last head's weights, if they are wanted: a row for each query, and the
    /// rows' stride.
    pub(crate) weights: Option<(&'a mut [f32], usize)>,
}

impl Attend<'_> {
    pub(crate) const fn spare_lines(columns: usize, keys: usize) -> usize {
        lines(columns) * LANES + keys
    }
}

/// Attention in sixteen bits, to keys and values that [`RoundToPairs`](super::RoundToPairs) has left.
pub(crate) struct InPairs<'a>(pub(crate) Attend<'a>);

impl Task for Attend<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        self.attend::<S, false>(simd);
    }
}

impl Task for InPairs<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        self.0.attend::<S, true>(simd);
    }
}

impl Attend<'_> {
    #[inline(always)]
    fn attend<S: Simd, const PAIRS: bool>(mut self, simd: S) {
        let stride = lines(self.columns);
        let head_size = self.columns / self.slopes.len();
        let numbers_a_lane = if PAIRS { 2 } else { 1 };
        let scale = if self.scaled {
            1.0 / simd.sqrt(head_size as f32)
        } else {
            1.0
        };
        let keys = Strided::new(self.keys, self.columns);
        let (columns, scores) = self.spare.split_at_mut(stride * LANES);
        let columns = &mut columns[..stride / numbers_a_lane * LANES];
        let scores = &mut scores[..keys.rows];

        for (group, queries) in self.queries.chunks_mut(stride * LANES).enumerate() {
            let mut scale = simd.splat(scale);
            if PAIRS {
                let steps = pairs::round_queries(simd, queries, stride, head_size);
                let key_step = Steps::of(self.keys, stride).key;
                scale = simd.mul(simd.mul(scale, simd.load(&steps)), simd.splat(key_step));
            }
            rows_to_columns(simd, queries, stride, columns);
            let mut positions = [0.0; LANES];
            for (lane, &position) in positions
                .iter_mut()
                .zip(self.positions.iter().skip(group * LANES))
            {
                *lane = position.into();
            }
            let positions = simd.load(&positions);
            for (index, slope) in self.slopes.iter().enumerate() {
                let start = index * head_size;
                let mut head = Head::<S, PAIRS> {
                    simd,
                    columns: &columns[start / numbers_a_lane..][..head_size / numbers_a_lane],
                    keys: Strided {
                        values: &keys.values[start / numbers_a_lane..],
                        ..keys
                    },
                    scores,
                    positions,
                    scale,
                    penalty: simd.splat(-slope.to_f32()),
                };
                let mut factors = simd.store(head.attend());

                if let Some((weights, weights_stride)) = &mut self.weights {
                    for lane in 0..queries.len() / stride {
                        let row = &mut weights[(group * LANES + lane) * *weights_stride..];
                        for (weight, score) in row.iter_mut().zip(&*scores) {
                            *weight = score[lane] * factors[lane];
                        }
                    }
                }

                if PAIRS {
                    let step = pairs::round_weights(simd, scores, &factors);
                    factors = [step * Steps::of(self.keys, stride).value; LANES];
                }
                let mut sum = WeighedValues::<PAIRS> {
                    values: self.values,
                    stride,
                    columns: start..start + head_size,
                    scores: &scores[..keys.rows.div_ceil(numbers_a_lane)],
                    factors: &factors,
                    out: queries,
                };
                sum.write(simd);
            }
        }
    }
}

/// One head's work for sixteen queries.
struct Head<'a, S: Simd, const PAIRS: bool> {
    simd: S,
    /// The queries: a line for each column.
    columns: &'a [Line],
    keys: Strided<'a>,
    /// A line for each key.
    scores: &'a mut [Line],
    positions: S::Floats,
    scale: S::Floats,
    penalty: S::Floats,
}

impl<S: Simd, const PAIRS: bool> Head<'_, S, PAIRS> {
    /// Leaves the softmax's numerators in `scores`, and gives the inverses of their sums.
    #[inline(always)]
    fn attend(&mut self) -> S::Floats {
        let simd = self.simd;
        let mut largest = simd.splat(f32::NEG_INFINITY);
        let mut key = 0;
        while key < self.scores.len() {
            key += match self.scores.len() - key {
                5.. if const { S::FLOAT_TILE == 8 } => self.score::<8>(key, &mut largest),
                _ => self.score::<4>(key, &mut largest),
            };
        }

        let mut totals = simd.splat(0.0);
        for score in self.scores.iter_mut() {
            let numerator = exp(simd, simd.sub(simd.load(score), largest));
            totals = simd.add(totals, numerator);
            *score = simd.store(numerator);
        }
        simd.div(simd.splat(1.0), totals)
    }

    /// Scores up to `N` keys.
    #[inline(always)]
    fn score<const N: usize>(&mut self, first: usize, largest: &mut S::Floats) -> usize {
        let simd = self.simd;
        let products = weighted_sums::<S, N, PAIRS>(simd, self.keys, first, self.columns);
        let offsets = simd.sub(self.positions, simd.splat(first as f32));
        unrolled!(index in ..N => {
            if let Some(target) = self.scores.get_mut(first + index) {
                let distances = simd.abs(simd.sub(offsets, simd.splat(index as f32)));
                let penalty = simd.mul(self.penalty, distances);
                let product = as_floats::<S, PAIRS>(simd, products[index]);
                let score = simd.mul_add(product, self.scale, penalty);
                *largest = simd.max(score, *largest);
                *target = simd.store(score);
            }
        });
        N
    }
}

/// One head's share of the attended values, for up to sixteen queries.
struct WeighedValues<'a, const PAIRS: bool> {
    values: &'a [Line],
    /// Of `values` and `out`.
    stride: usize,
    columns: Range<usize>,
    /// A line for each row of `values`.
    scores: &'a [Line],
    /// What each query's sum is multiplied by.
    factors: &'a Line,
    out: &'a mut [Line],
}

impl<const PAIRS: bool> WeighedValues<'_, PAIRS> {
    #[inline(always)]
    fn write<S: Simd>(&mut self, simd: S) {
        let mut line = self.columns.start / LANES;
        while line < lines(self.columns.end) {
            line += match lines(self.columns.end) - line {
                2.. if const { S::FLOAT_TILE == 8 } => self.panel::<S, 2>(simd, line),
                _ => self.panel::<S, 1>(simd, line),
            };
        }
    }

    #[inline(always)]
    fn panel<S: Simd, const LINES: usize>(&mut self, simd: S, line: usize) -> usize {
        let mut query = 0;
        while query * self.stride < self.out.len() {
            let more_than_four = (query + 4) * self.stride < self.out.len();
            query += if const { S::FLOAT_TILE == 8 } && more_than_four {
                self.tile::<S, 8, LINES>(simd, query, line)
            } else {
                self.tile::<S, 4, LINES>(simd, query, line)
            };
        }
        LINES
    }

    #[inline(always)]
    fn tile<S: Simd, const QUERIES: usize, const LINES: usize>(
        &mut self,
        simd: S,
        first_query: usize,
        first_line: usize,
    ) -> usize {
        let mut sums = [[simd.splat(0.0); LINES]; QUERIES];
        assert!(first_line < self.stride && LINES <= self.stride - first_line);
        for (score, values) in self
            .scores
            .iter()
            .zip(self.values.chunks_exact(self.stride))
        {
            let (values, weights) = (
                &values[first_line..][..LINES],
                &score[first_query..][..QUERIES],
            );
            unrolled!(query in ..QUERIES => {
                unrolled!(line in ..LINES => {
                    let value = simd.load(&values[line]);
                    sums[query][line] = add_product::<S, PAIRS>(simd, weights[query], value, sums[query][line]);
                });
            });
        }

        // A call between the loop and the last use of a sum would move them all out of registers.
        let mut results = [[[0.0; LANES]; LINES]; QUERIES];
        let factors = &self.factors[first_query..][..QUERIES];
        unrolled!(query in ..QUERIES => {
            unrolled!(line in ..LINES => {
                let sum = as_floats::<S, PAIRS>(simd, sums[query][line]);
                results[query][line] = simd.store(simd.mul(sum, simd.splat(factors[query])));
            });
        });

        // A head may share its first and last lines with its neighbours.
        let first_column = first_line * LANES;
        let lanes = self.columns.start.saturating_sub(first_column)
            ..(self.columns.end - first_column).min(LINES * LANES);
        let mut at = first_query * self.stride + first_line;
        for results in &results {
            let Some(out) = self.out.get_mut(at..at + LINES) else {
                break;
            };
            if lanes.len() == LINES * LANES {
                for line in 0..LINES {
                    out[line] = simd.store(simd.load(&results[line]));
                }
            } else {
                copy_lanes(results, lanes.clone(), out);
            }
            at += self.stride;
        }
        QUERIES
    }
}

#[cold]
fn copy_lanes(from: &[Line], lanes: Range<usize>, to: &mut [Line]) {
    to.as_flattened_mut()[lanes.clone()].copy_from_slice(&from.as_flattened()[lanes]);
}

/// Transposes the start of one to sixteen rows. The last row fills the lanes that have none.
#[inline(always)]
fn rows_to_columns<S: Simd>(simd: S, rows: &[Line], stride: usize, columns: &mut [Line]) {
    let squares = columns.as_chunks_mut::<LANES>().0;
    let mut cut = [&rows[..0]; LANES];
    for (index, row) in cut.iter_mut().enumerate() {
        *row = &rows[(index * stride).min(rows.len() - stride)..][..squares.len()];
    }
    for (line, target) in squares.iter_mut().enumerate() {
        let mut square = [simd.splat(0.0); LANES];
        for (vector, row) in square.iter_mut().zip(&cut) {
            *vector = simd.load(&row[line]);
        }
        for (target, column) in target.iter_mut().zip(&simd.transpose(square)) {
            *target = simd.store(*column);
        }
    }
}
