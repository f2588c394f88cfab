//! The arithmetic, written over [`simd::Simd`] and compiled for each instruction set.
//!
//! Activations are rows of whole [`Line`]s, one row a token, and the lanes past a row's last
//! column are always zero. No operation lets a row's result depend on the rows of another
//! sentence, or on where in a tile it fell.
//!
//! To add an instruction set, implement `Simd` and `Instructions` in a new file, and list it in
//! `kernels!`.

#![allow(
    clippy::needless_range_loop,
    reason = "indexing arrays of one length in step is what keeps them in registers"
)]

#[cfg(target_arch = "x86_64")]
mod amx;
mod attention;
#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(cortex_m_dsp)]
mod dsp;
mod elementwise;
mod float;
#[cfg(cortex_m_helium)]
mod helium;
pub(crate) mod in_place;
mod int8;
mod kernel;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
mod neon;
mod pairs;
mod peak;
mod portable;
#[cfg(any(target_feature = "neon", target_feature = "simd128"))]
mod quarters;
#[cfg(any(
    target_arch = "x86_64",
    target_feature = "neon",
    target_feature = "simd128"
))]
mod registers;
mod simd;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod simd128;
#[cfg(test)]
mod tests;
#[cfg(target_arch = "x86_64")]
mod x86;

pub(crate) use attention::{Attend, InPairs};
pub(crate) use elementwise::{AddHalves, Gate, Mix, Normalize, Prefetch, ScaleToUnit, Softmax};
pub(crate) use float::MultiplyF16;
pub(crate) use in_place::MultiplyInPlace;
pub(crate) use int8::{
    Compact, Form, MultiplyInt8, Pack, Quantize, QuantizedLine, packed_lines, repack,
};
use kernel::Instructions;
pub use kernel::Kernel;
pub(crate) use pairs::RoundToPairs;
pub(crate) use simd::{LANES, Line};

use crate::numbers::Half;
use simd::Simd;

pub(crate) const IS_MICROCONTROLLER: bool = cfg!(all(
    any(target_os = "none", target_os = "espidf"),
    target_pointer_width = "32"
));

/// The lines in a row of this many columns.
pub(crate) const fn lines(columns: usize) -> usize {
    columns.div_ceil(LANES)
}

/// `N` rows from the `first` on. Cut to one length, they are indexed without bounds checks.
#[inline(always)]
fn rows_mut<T, const N: usize>(rows: &mut [T], first: usize, stride: usize) -> [&mut [T]; N] {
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
    fn row(&self, output: usize) -> &'a [Half] {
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
    fn write<S: Simd, const N: usize>(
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
