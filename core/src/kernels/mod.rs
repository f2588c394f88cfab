//! The arithmetic, written once over [`simd::Simd`] and compiled for each instruction set.
//!
//! Activations are rows of whole [`Line`]s, one row a token, and the lanes past a row's last
//! column are always zero. No operation lets a row's result depend on the rows of another
//! sentence, or on where in a tile it fell.
//!
//! To add an instruction set, implement `Simd` in a new file and list it in `kernels!` below.

mod attention;
#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod elementwise;
mod float;
mod int8;
mod portable;
mod simd;
#[cfg(test)]
mod tests;
#[cfg(target_arch = "x86_64")]
mod x86;

pub(crate) use attention::Attend;
pub(crate) use elementwise::{AddHalves, Gate, Mix, Normalize, Softmax};
pub(crate) use float::MultiplyF16;
pub(crate) use int8::{MultiplyInt8, Pack, Quantize, QuantizedLine};
pub(crate) use simd::{LANES, Line};

use crate::blob::Half;
use simd::{Simd, Task};

/// The lines in a row of this many columns.
pub(crate) const fn lines(columns: usize) -> usize {
    columns.div_ceil(LANES)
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
    #[inline(always)]
    fn write<S: Simd>(self, simd: S, result: S::Floats, out: &mut Line) {
        *out = simd.store(match self {
            Self::Store => result,
            Self::Relu => simd.max(simd.splat(0.0), result),
            Self::Add => simd.add(simd.load(out), result),
        });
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
    #[cfg(target_arch = "x86_64")] "avx2" => Avx2(avx2::Avx2),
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
}
