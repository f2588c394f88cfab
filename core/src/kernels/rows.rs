//! Rows of activations, the matrices that multiply them, and where the results go.

use super::simd::{LANES, Line, Simd};
use crate::numbers::Half;

/// The lines in a row of this many columns.
pub(crate) const fn lines(columns: usize) -> usize {
    columns.div_ceil(LANES)
}

/// `N` rows from the `first` on. Cut to one length, they are indexed without bounds checks.
#[inline(always)]
pub(super) fn rows_mut<T, const N: usize>(
    rows: &mut [T],
    first: usize,
    stride: usize,
) -> [&mut [T]; N] {
    let mut rest = &mut rows[first * stride..];
    let mut cut = core::array::from_fn(|_| Default::default());
    for row in &mut cut {
        (*row, rest) = rest.split_at_mut(stride);
    }
    cut
}

/// A linear layer in a blob, or a rectangle cut from one.
#[derive(Clone, Copy)]
pub(crate) struct Matrix<'a> {
    /// A row of `inputs` weights for each output, `stride` apart.
    pub(crate) weights: &'a [Half],
    pub(crate) stride: usize,
    /// Empty if there is none.
    pub(crate) bias: &'a [Half],
    pub(crate) inputs: usize,
    pub(crate) outputs: usize,
}

impl<'a> Matrix<'a> {
    /// An output's weights, or none for an output that only pads the last line.
    #[inline(always)]
    pub(super) fn row(&self, output: usize) -> &'a [Half] {
        if output < self.outputs {
            &self.weights[output * self.stride..][..self.inputs]
        } else {
            &[]
        }
    }
}

/// What a matrix product does with each result while it is still in a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    Store,
    Relu,
    /// Adds it to what the output holds: a residual connection.
    Add,
}

impl Exit {
    /// Writes the first `N` lines of `out`.
    #[inline(always)]
    pub(super) fn write<S: Simd, const N: usize>(
        self,
        simd: S,
        mut results: [S::Floats; N],
        out: &mut [Line],
    ) {
        let out = &mut out[..N];
        match self {
            Self::Store => {}
            Self::Relu => {
                for result in &mut results {
                    *result = simd.max(simd.splat(0.0), *result);
                }
            }
            Self::Add => {
                for line in 0..N {
                    results[line] = simd.add(simd.load(&out[line]), results[line]);
                }
            }
        }
        for line in 0..N {
            out[line] = simd.store(results[line]);
        }
    }
}
