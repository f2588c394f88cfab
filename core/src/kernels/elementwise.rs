//! What lies between the matrix products.

use super::lines;
use super::simd::{LANES, Line, Simd, Task, exp, widen_line};
use crate::blob::Half;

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

/// Layer normalisation of each row, in place.
pub(crate) struct Normalize<'a> {
    pub(crate) rows: &'a mut [Line],
    /// One for each column.
    pub(crate) weight: &'a [Half],
    pub(crate) bias: &'a [Half],
}

impl Task for Normalize<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        const EPSILON: f32 = 1e-5;
        let columns = self.weight.len();
        let share = 1.0 / columns as f32;
        for row in self.rows.chunks_exact_mut(lines(columns)) {
            let mut sums = simd.splat(0.0);
            for line in row.iter() {
                sums = simd.add(sums, simd.load(line));
            }
            let mean = simd.sum(sums) * share;
            // Padding that equals the mean adds nothing to the variance.
            row.as_flattened_mut()[columns..].fill(mean);
            let mean = simd.splat(mean);

            let mut squares = simd.splat(0.0);
            for line in row.iter() {
                let deviation = simd.sub(simd.load(line), mean);
                squares = simd.mul_add(deviation, deviation, squares);
            }
            let inverse = simd.splat(1.0 / simd.sqrt(simd.sum(squares) * share + EPSILON));

            for (index, line) in row.iter_mut().enumerate() {
                let standard = simd.mul(simd.sub(simd.load(line), mean), inverse);
                let weight = widen_line(simd, self.weight, index);
                *line =
                    simd.store(simd.mul_add(standard, weight, widen_line(simd, self.bias, index)));
            }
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
    fn run<S: Simd>(self, simd: S) {
        let stride = lines(self.previous.len());
        for line in 0..stride {
            let previous_weight = widen_line(simd, self.previous, line);
            let next_weight = widen_line(simd, self.next, line);
            let mut previous = simd.splat(0.0);
            for at in (line..self.rows.len()).step_by(stride) {
                let own = simd.load(&self.rows[at]);
                let next = simd.load(self.rows.get(at + stride).unwrap_or(&[0.0; LANES]));
                let mixed = simd.mul_add(previous_weight, previous, own);
                self.rows[at] = simd.store(simd.mul_add(next_weight, next, mixed));
                previous = own;
            }
        }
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
