//! Attention within one sentence.
//!
//! The lanes are sixteen queries. A softmax then runs down a column of vectors with no sum across
//! lanes, which is what costs most on short sentences, and a head may have any size.

use super::float::{Strided, weighted_sums};
use super::lines;
use super::simd::{LANES, Line, Simd, Task, exp};
use crate::blob::Half;

const LANE_NUMBERS: Line = [
    0., 1., 2., 3., 4., 5., 6., 7., 8., 9., 10., 11., 12., 13., 14., 15.,
];

/// Replaces each query by the values that it attends to.
pub(crate) struct Attend<'a> {
    /// Consecutive rows of the sentence: all of them, or some.
    pub(crate) queries: &'a mut [Line],
    /// The first query's place in the sentence.
    pub(crate) position: usize,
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

impl Task for Attend<'_> {
    #[inline(always)]
    fn run<S: Simd>(mut self, simd: S) {
        let stride = lines(self.columns);
        let head_size = self.columns / self.slopes.len();
        let scale = if self.scaled {
            1.0 / simd.sqrt(head_size as f32)
        } else {
            1.0
        };
        let keys = Strided::new(self.keys, self.columns);
        let values = Strided::new(self.values, self.columns);
        let (columns, scores) = self.spare.split_at_mut(stride * LANES);
        let scores = &mut scores[..keys.rows];

        for (group, queries) in self.queries.chunks_mut(stride * LANES).enumerate() {
            rows_to_columns(simd, queries, columns);
            let first = simd.splat((self.position + group * LANES) as f32);
            let positions = simd.add(first, simd.load(&LANE_NUMBERS));
            let mut inverse_totals = simd.splat(0.0);
            for (index, slope) in self.slopes.iter().enumerate() {
                let start = index * head_size;
                let mut head = Head {
                    simd,
                    columns: &mut columns[start..][..head_size],
                    keys: Strided {
                        values: &keys.values[start..],
                        ..keys
                    },
                    values: Strided {
                        values: &values.values[start..],
                        ..values
                    },
                    scores,
                    positions,
                    scale: simd.splat(scale),
                    penalty: simd.splat(-slope.to_f32()),
                };
                inverse_totals = head.attend();
            }
            columns_to_rows(simd, columns, queries);

            if let Some((weights, weights_stride)) = &mut self.weights {
                let inverse_totals = simd.store(inverse_totals);
                for lane in 0..queries.len() / stride {
                    let row = &mut weights[(group * LANES + lane) * *weights_stride..];
                    for (weight, score) in row.iter_mut().zip(&*scores) {
                        *weight = score[lane] * inverse_totals[lane];
                    }
                }
            }
        }
    }
}

/// One head's work for sixteen queries.
struct Head<'a, S: Simd> {
    simd: S,
    /// The queries on entry and the attended values on exit: a line for each column.
    columns: &'a mut [Line],
    keys: Strided<'a>,
    values: Strided<'a>,
    /// A line for each key.
    scores: &'a mut [Line],
    positions: S::Floats,
    scale: S::Floats,
    penalty: S::Floats,
}

impl<S: Simd> Head<'_, S> {
    /// Leaves the softmax's numerators in `scores`, and gives the inverses of their sums.
    #[inline(always)]
    fn attend(&mut self) -> S::Floats {
        let simd = self.simd;
        let mut largest = simd.splat(f32::NEG_INFINITY);
        let mut key = 0;
        while key < self.scores.len() {
            key += match self.scores.len() - key {
                5.. if S::FLOAT_TILE == 8 => self.score::<8>(key, &mut largest),
                _ => self.score::<4>(key, &mut largest),
            };
        }

        let mut totals = simd.splat(0.0);
        for score in self.scores.iter_mut() {
            let numerator = exp(simd, simd.sub(simd.load(score), largest));
            totals = simd.add(totals, numerator);
            *score = simd.store(numerator);
        }
        let inverse_totals = simd.div(simd.splat(1.0), totals);

        let mut column = 0;
        while column < self.columns.len() {
            column += match self.columns.len() - column {
                8.. if S::FLOAT_TILE == 8 => self.gather::<8>(column, inverse_totals),
                4.. => self.gather::<4>(column, inverse_totals),
                _ => self.gather::<1>(column, inverse_totals),
            };
        }
        inverse_totals
    }

    /// Scores up to `N` keys.
    #[inline(always)]
    fn score<const N: usize>(&mut self, first: usize, largest: &mut S::Floats) -> usize {
        let simd = self.simd;
        let products = weighted_sums::<S, N>(simd, self.keys, first, self.columns);
        let mut offsets = simd.sub(self.positions, simd.splat(first as f32));
        for (index, product) in products.iter().enumerate() {
            if let Some(target) = self.scores.get_mut(first + index) {
                let penalty = simd.mul(self.penalty, simd.abs(offsets));
                let score = simd.mul_add(*product, self.scale, penalty);
                *largest = simd.max(score, *largest);
                *target = simd.store(score);
            }
            offsets = simd.sub(offsets, simd.splat(1.0));
        }
        N
    }

    /// Weighs `N` columns of the values.
    #[inline(always)]
    fn gather<const N: usize>(&mut self, first: usize, inverse_totals: S::Floats) -> usize {
        let simd = self.simd;
        let mut sums = [simd.splat(0.0); N];
        let mut start = first;
        for score in self.scores.iter() {
            let (values, weights) = (&self.values.values[start..start + N], simd.load(score));
            for index in 0..N {
                sums[index] = simd.mul_add(simd.splat(values[index]), weights, sums[index]);
            }
            start += self.values.stride;
        }
        let columns = &mut self.columns[first..][..N];
        for index in 0..N {
            columns[index] = simd.store(simd.mul(sums[index], inverse_totals));
        }
        N
    }
}

/// Transposes up to sixteen rows. Lanes that have no row are zero.
#[inline(always)]
fn rows_to_columns<S: Simd>(simd: S, rows: &[Line], columns: &mut [Line]) {
    let squares = columns.as_chunks_mut::<LANES>().0;
    let stride = squares.len();
    for (line, target) in squares.iter_mut().enumerate() {
        let mut square = [simd.splat(0.0); LANES];
        for (row, vector) in square.iter_mut().enumerate() {
            *vector = simd.load(rows.get(row * stride + line).unwrap_or(&[0.0; LANES]));
        }
        for (target, column) in target.iter_mut().zip(&simd.transpose(square)) {
            *target = simd.store(*column);
        }
    }
}

#[inline(always)]
fn columns_to_rows<S: Simd>(simd: S, columns: &[Line], rows: &mut [Line]) {
    let squares = columns.as_chunks::<LANES>().0;
    for (line, source) in squares.iter().enumerate() {
        let mut square = [simd.splat(0.0); LANES];
        for (vector, column) in square.iter_mut().zip(source) {
            *vector = simd.load(column);
        }
        for (row, vector) in simd.transpose(square).iter().enumerate() {
            if let Some(target) = rows.get_mut(row * squares.len() + line) {
                *target = simd.store(*vector);
            }
        }
    }
}
