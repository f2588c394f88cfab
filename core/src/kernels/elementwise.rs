//! What lies between the matrix products.

use super::rows::{lines, rows_mut};
use super::simd::{LANES, Line, Simd, Task, exp, unrolled, widen_line};
use crate::numbers::Half;

/// Sets one row to the sum of some rows of a blob's tensors.
pub(crate) struct AddHalves<'a> {
    pub(crate) terms: &'a [&'a [Half]],
    pub(crate) row: &'a mut [Line],
}

impl Task for AddHalves<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        for (index, line) in self.row.iter_mut().enumerate() {
            let mut sum = simd.splat(0.0);
            for term in self.terms {
                sum = simd.add(sum, widen_line(simd, term, index));
            }
            *line = simd.store(sum);
        }
    }
}

/// Starts to fetch a row of a blob's tensor, so that the waits for several rows overlap.
pub(crate) struct Prefetch<'a>(pub(crate) &'a [Half]);

impl Task for Prefetch<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        for line in self.0.chunks(size_of::<Line>() / size_of::<Half>()) {
            simd.prefetch(line.as_ptr().cast());
        }
    }
}

/// Layer normalisation of each row, in place.
pub(crate) struct Normalize<'a> {
    pub(crate) rows: &'a mut [Line],
    /// One for each column.
    pub(crate) weight: &'a [Half],
    pub(crate) bias: &'a [Half],
}

impl Task for Normalize<'_> {
    #[inline(always)]
    fn run<S: Simd>(mut self, simd: S) {
        let count = self.rows.len() / lines(self.weight.len());
        let mut row = 0;
        while row < count {
            row += match count - row {
                4.. if const { S::INTERLEAVES_ROWS } => self.normalize::<S, 4>(simd, row),
                _ => self.normalize::<S, 1>(simd, row),
            };
        }
    }
}

impl Normalize<'_> {
    #[inline(always)]
    fn normalize<S: Simd, const N: usize>(&mut self, simd: S, first: usize) -> usize {
        const EPSILON: f32 = 1e-5;
        let columns = self.weight.len();
        let (stride, share) = (lines(columns), 1.0 / columns as f32);
        let rows = rows_mut::<_, N>(self.rows, first, stride);

        let mut means = [simd.splat(0.0); N];
        for line in 0..stride {
            unrolled!(row in ..N => {
                means[row] = simd.add(means[row], simd.load(&rows[row][line]));
            });
        }
        unrolled!(row in ..N => {
            let mean = simd.sum(means[row]) * share;
            if !columns.is_multiple_of(LANES) {
                // Padding that equals the mean adds nothing to the variance.
                rows[row].as_flattened_mut()[columns..].fill(mean);
            }
            means[row] = simd.splat(mean);
        });

        let mut squares = [simd.splat(0.0); N];
        for line in 0..stride {
            unrolled!(row in ..N => {
                let deviation = simd.sub(simd.load(&rows[row][line]), means[row]);
                squares[row] = simd.mul_add(deviation, deviation, squares[row]);
            });
        }
        let mut inverses = squares;
        unrolled!(row in ..N => {
            inverses[row] = simd.splat(1.0 / simd.sqrt(simd.sum(squares[row]) * share + EPSILON));
        });

        for line in 0..stride {
            let weight = widen_line(simd, self.weight, line);
            let bias = widen_line(simd, self.bias, line);
            unrolled!(row in ..N => {
                let deviation = simd.sub(simd.load(&rows[row][line]), means[row]);
                let standard = simd.mul(deviation, inverses[row]);
                rows[row][line] = simd.store(simd.mul_add(standard, weight, bias));
            });
        }
        N
    }
}

/// Scales one row to length 1. A row that has no length, or no finite one, becomes zeros.
pub(crate) struct ScaleToUnit<'a>(pub(crate) &'a mut [Line]);

impl Task for ScaleToUnit<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let row = self.0.as_flattened_mut();
        let square: f32 = row.iter().map(|value| value * value).sum();
        if square.is_normal() {
            let inverse = 1.0 / simd.sqrt(square);
            row.iter_mut().for_each(|value| *value *= inverse);
        } else {
            row.fill(0.0);
        }
    }
}

/// Adds to each row of one sentence its two neighbours, weighted by column.
pub(crate) struct Mix<'a> {
    pub(crate) rows: &'a mut [Line],
    pub(crate) previous: &'a [Half],
    pub(crate) next: &'a [Half],
}

impl Task for Mix<'_> {
    #[inline(always)]
    fn run<S: Simd>(mut self, simd: S) {
        let stride = lines(self.previous.len());
        let mut line = 0;
        while line < stride {
            line += match stride - line {
                4.. if const { S::TILE_LINES >= 4 } => self.mix::<S, 4>(simd, line),
                _ => self.mix::<S, 1>(simd, line),
            };
        }
    }
}

impl Mix<'_> {
    /// Goes down the sentence with `N` lines of each row.
    #[inline(always)]
    fn mix<S: Simd, const N: usize>(&mut self, simd: S, first: usize) -> usize {
        let stride = lines(self.previous.len());
        let mut previous = [simd.splat(0.0); N];
        let [mut previous_weights, mut next_weights] = [previous; 2];
        unrolled!(line in ..N => {
            previous_weights[line] = widen_line(simd, self.previous, first + line);
            next_weights[line] = widen_line(simd, self.next, first + line);
        });
        let mut rest = &mut *self.rows;
        while let Some(row) = rest.split_off_mut(..stride) {
            let row = &mut row[first..][..N];
            let next = rest.get(first..first + N).unwrap_or(&[[0.0; LANES]; N]);
            unrolled!(line in ..N => {
                let own = simd.load(&row[line]);
                let mixed = simd.mul_add(previous_weights[line], previous[line], own);
                row[line] = simd.store(simd.mul_add(next_weights[line], simd.load(&next[line]), mixed));
                previous[line] = own;
            });
        }
        N
    }
}

/// Turns `gates` into their sigmoids g, and scales `own` by g and `attended` by 1 − g.
pub(crate) struct Gate<'a> {
    pub(crate) gates: &'a mut [Line],
    pub(crate) own: &'a mut [Line],
    pub(crate) attended: &'a mut [Line],
}

impl Task for Gate<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        for ((gate, own), attended) in self.gates.iter_mut().zip(self.own).zip(self.attended) {
            // A softmax over x and 0, so that neither power overflows.
            let x = simd.load(gate);
            let largest = simd.max(simd.splat(0.0), x);
            let open = exp(simd, simd.sub(x, largest));
            let shut = exp(simd, simd.sub(simd.splat(0.0), largest));
            let inverse = simd.div(simd.splat(1.0), simd.add(open, shut));
            let g = simd.mul(open, inverse);
            *gate = simd.store(g);
            *own = simd.store(simd.mul(simd.load(own), g));
            *attended = simd.store(simd.mul(simd.load(attended), simd.mul(shut, inverse)));
        }
    }
}

/// The softmax of the first `columns` lanes of each line.
pub(crate) struct Softmax<'a> {
    pub(crate) logits: &'a [Line],
    pub(crate) columns: usize,
    pub(crate) probabilities: &'a mut [Line],
}

impl Task for Softmax<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let mut padding = [f32::NEG_INFINITY; LANES];
        padding[..self.columns].fill(0.0);
        for (logits, probabilities) in self.logits.iter().zip(self.probabilities) {
            let logits = simd.add(simd.load(logits), simd.load(&padding));
            let numerators = exp(simd, simd.sub(logits, simd.splat(simd.largest(logits))));
            *probabilities = simd.store(simd.div(numerators, simd.splat(simd.sum(numerators))));
        }
    }
}
