//! Attention within one sentence.
//!
//! The lanes are sixteen queries. A softmax then runs down a column of vectors with no sum across
//! lanes, which is what costs most on short sentences, and a head may have any size. The values are
//! then weighed row by row, so that no lane is idle.

use core::ops::Range;

use super::float::{Strided, weighted_sums};
use super::lines;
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
        let (columns, scores) = self.spare.split_at_mut(stride * LANES);
        let scores = &mut scores[..keys.rows];

        for (group, queries) in self.queries.chunks_mut(stride * LANES).enumerate() {
            rows_to_columns(simd, queries, columns);
            let mut positions = [0.0; LANES];
            for (lane, &position) in positions
                .iter_mut()
                .zip(self.positions.iter().skip(group * LANES))
            {
                *lane = position.into();
            }
            let positions = simd.load(&positions);
            let mut inverse_totals = [0.0; LANES];
            for (index, slope) in self.slopes.iter().enumerate() {
                let start = index * head_size;
                let mut head = Head {
                    simd,
                    columns: &columns[start..][..head_size],
                    keys: Strided {
                        values: &keys.values[start..],
                        ..keys
                    },
                    scores,
                    positions,
                    scale: simd.splat(scale),
                    penalty: simd.splat(-slope.to_f32()),
                };
                inverse_totals = simd.store(head.attend());
                let mut sum = WeighedValues {
                    values: self.values,
                    stride,
                    columns: start..start + head_size,
                    scores,
                    inverse_totals: &inverse_totals,
                    out: queries,
                };
                sum.write(simd);
            }

            if let Some((weights, weights_stride)) = &mut self.weights {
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
    /// The queries: a line for each column.
    columns: &'a [Line],
    keys: Strided<'a>,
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
        let products = weighted_sums::<S, N>(simd, self.keys, first, self.columns);
        let offsets = simd.sub(self.positions, simd.splat(first as f32));
        unrolled!(index in ..N => {
            if let Some(target) = self.scores.get_mut(first + index) {
                let distances = simd.abs(simd.sub(offsets, simd.splat(index as f32)));
                let penalty = simd.mul(self.penalty, distances);
                let score = simd.mul_add(products[index], self.scale, penalty);
                *largest = simd.max(score, *largest);
                *target = simd.store(score);
            }
        });
        N
    }
}

/// One head's share of the attended values, for up to sixteen queries.
struct WeighedValues<'a> {
    values: &'a [Line],
    /// Of `values` and `out`.
    stride: usize,
    columns: Range<usize>,
    /// A line for each key.
    scores: &'a [Line],
    inverse_totals: &'a Line,
    out: &'a mut [Line],
}

impl WeighedValues<'_> {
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
                let weight = simd.splat(weights[query]);
                unrolled!(line in ..LINES => {
                    let value = simd.load(&values[line]);
                    sums[query][line] = simd.mul_add(value, weight, sums[query][line]);
                });
            });
        }

        // A call between the loop and the last use of a sum would move them all out of registers.
        let mut results = [[[0.0; LANES]; LINES]; QUERIES];
        let inverses = &self.inverse_totals[first_query..][..QUERIES];
        unrolled!(query in ..QUERIES => {
            unrolled!(line in ..LINES => {
                let result = simd.mul(sums[query][line], simd.splat(inverses[query]));
                results[query][line] = simd.store(result);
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

/// Transposes one to sixteen rows. The last row fills the lanes that have none.
#[inline(always)]
fn rows_to_columns<S: Simd>(simd: S, rows: &[Line], columns: &mut [Line]) {
    let squares = columns.as_chunks_mut::<LANES>().0;
    let stride = squares.len();
    let mut cut = [&rows[..0]; LANES];
    for (index, row) in cut.iter_mut().enumerate() {
        *row = &rows[(index * stride).min(rows.len() - stride)..][..stride];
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
