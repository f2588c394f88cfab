//! The arithmetic, written once over [`simd::Simd`] and compiled for each instruction set.
//!
//! Activations are rows of whole [`Line`]s, one row a token, and the lanes past a row's last
//! column are always zero. No operation lets a row's result depend on the rows of another
//! sentence, or on where in a tile it fell.
//!
//! To add an instruction set, implement `Simd` in a new file and list it in `kernels!` below.

#![allow(
    clippy::needless_range_loop,
    reason = "indexing arrays of one length in step is what keeps them in registers"
)]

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
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
mod neon;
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

pub(crate) use attention::Attend;
pub(crate) use elementwise::{AddHalves, Gate, Mix, Normalize, Prefetch, Softmax};
pub(crate) use float::MultiplyF16;
pub(crate) use in_place::MultiplyInPlace;
pub(crate) use int8::{MultiplyInt8, Pack, Quantize, QuantizedLine};
pub(crate) use simd::{LANES, Line};

use crate::numbers::Half;
use simd::{Simd, Task};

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

/// The arithmetic for one instruction set. Holding a kernel proves that this CPU can run it.
///
/// ```
/// use tagtone_core::Kernel;
///
/// assert_eq!(Kernel::available().next(), Some(Kernel::best()));
/// assert_eq!(Kernel::named("portable"), Some(Kernel::PORTABLE));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kernel(InstructionSet);

/// Lists the instruction sets, fastest first, each with the targets that it is built for.
macro_rules! kernels {
    ($(#[$target:meta] $name:literal => $variant:ident($proof:ty),)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        enum InstructionSet {
            $(#[$target] $variant($proof),)*
        }

        impl Kernel {
            /// Every kernel's name, fastest first, whether or not this CPU can run it.
            pub const NAMES: &'static [&'static str] = &[$($name),*];

            /// The kernel of this name, if there is one and this CPU can run it.
            pub fn named(name: &str) -> Option<Self> {
                match name {
                    $(#[$target] $name => <$proof>::detect().map(InstructionSet::$variant),)*
                    _ => None,
                }
                .map(Self)
            }

            /// One of [`Kernel::NAMES`].
            pub fn name(self) -> &'static str {
                match self.0 {
                    $(#[$target] InstructionSet::$variant(_) => $name,)*
                }
            }

            pub(crate) fn run(self, task: impl Task) {
                match self.0 {
                    $(#[$target] InstructionSet::$variant(proof) => proof.run(task),)*
                }
            }
        }
    };
}

kernels! {
    #[cfg(target_arch = "x86_64")] "avx512-vnni" => Avx512Vnni(avx512::Avx512Vnni),
    #[cfg(target_arch = "x86_64")] "avx-vnni" => AvxVnni(avx2::Avx2<true>),
    #[cfg(target_arch = "x86_64")] "avx2" => Avx2(avx2::Avx2<false>),
    #[cfg(all(target_arch = "aarch64", target_feature = "neon"))] "neon-dot" => NeonDot(neon::Neon<true>),
    #[cfg(all(target_arch = "aarch64", target_feature = "neon"))] "neon" => Neon(neon::Neon<false>),
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))] "simd128" => Simd128(simd128::Simd128),
    #[cfg(cortex_m_helium)] "helium" => Helium(helium::Helium),
    #[cfg(cortex_m_dsp)] "dsp" => Dsp(dsp::Dsp),
    #[cfg(true)] "portable" => Portable(portable::Portable),
}

impl Kernel {
    /// The kernel that runs on any CPU.
    pub const PORTABLE: Self = Self(InstructionSet::Portable(portable::Portable));

    /// The kernels that this CPU can run, fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        Self::NAMES.iter().filter_map(|name| Self::named(name))
    }

    /// The fastest kernel that this CPU can run.
    pub fn best() -> Self {
        Self::available().next().unwrap_or(Self::PORTABLE)
    }

    /// For benchmarks: does at least this many int8 multiply-adds as fast as the kernel can, and
    /// gives their true number.
    #[doc(hidden)]
    pub fn spin(self, mut multiply_adds: u64) -> u64 {
        self.run(peak::Peak {
            multiply_adds: &mut multiply_adds,
        });
        multiply_adds
    }
}
