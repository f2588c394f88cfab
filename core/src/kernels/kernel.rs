//! The instruction sets that this build has, and the choice among them.

use super::in_place::loops::InPlaceTask;
use super::instructions::{BatchRows, Instructions};
use super::int8::product::{Form, MultiplyInt8};
use super::simd::Task;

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

            #[inline(never)]
            pub(crate) fn run_in_place(self, task: impl InPlaceTask) {
                match self.0 {
                    $(#[$target] InstructionSet::$variant(proof) => proof.run_in_place(task),)*
                }
            }

            pub(crate) fn form(self, columns: usize, is_rectified: bool) -> Form {
                match self.0 {
                    $(#[$target] InstructionSet::$variant(proof) => proof.form(columns, is_rectified),)*
                }
            }

            pub(crate) fn multiply(self, product: MultiplyInt8<'_>) {
                match self.0 {
                    $(#[$target] InstructionSet::$variant(proof) => proof.multiply(product),)*
                }
            }

            pub(crate) fn batch_rows(self) -> BatchRows {
                match self.0 {
                    $(#[$target] InstructionSet::$variant(_) => <$proof>::BATCH_ROWS,)*
                }
            }
        }
    };
}

kernels! {
    #[cfg(target_arch = "x86_64")] "amx" => Amx(super::amx::Amx),
    #[cfg(target_arch = "x86_64")] "avx512-vnni" => Avx512Vnni(super::avx512::Avx512Vnni),
    #[cfg(target_arch = "x86_64")] "avx-vnni" => AvxVnni(super::avx2::Avx2<true>),
    #[cfg(target_arch = "x86_64")] "avx2" => Avx2(super::avx2::Avx2<false>),
    #[cfg(all(target_arch = "aarch64", target_feature = "neon"))] "neon-dot" => NeonDot(super::neon::Neon<true>),
    #[cfg(all(target_arch = "aarch64", target_feature = "neon"))] "neon" => Neon(super::neon::Neon<false>),
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))] "simd128" => Simd128(super::simd128::Simd128),
    #[cfg(cortex_m_helium)] "helium" => Helium(super::helium::Helium),
    #[cfg(cortex_m_dsp)] "dsp" => Dsp(super::dsp::Dsp),
    #[cfg(true)] "portable" => Portable(super::portable::Portable),
}

impl Kernel {
    /// The kernel that runs on any CPU.
    pub const PORTABLE: Self = Self(InstructionSet::Portable(super::portable::Portable));

    /// The kernels that this CPU can run, fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        Self::NAMES.iter().filter_map(|name| Self::named(name))
    }

    /// The fastest kernel that this CPU can run.
    pub fn best() -> Self {
        Self::available().next().unwrap_or(Self::PORTABLE)
    }

    /// Asks Linux to let this process use AMX, and says whether it now can. Until then the `amx`
    /// kernel is not available.
    ///
    /// The leave is never taken back, and makes the process's signal frames 8 kB larger. So the core
    /// never asks by itself.
    pub fn request_amx() -> bool {
        core::cfg_select! {
            target_arch = "x86_64" => super::amx::request(),
            _ => false,
        }
    }

    /// The kernel that does this one's work on an int8 blob where it lies.
    pub(crate) fn for_int8_blobs(self) -> Self {
        // Cortex-M has no kernels but the portable one and those with loops of their own.
        if cfg!(cortex_m_dsp) {
            self
        } else {
            Self::PORTABLE
        }
    }

    /// For benchmarks: does at least this many int8 multiply-adds as fast as its vectors can, and
    /// gives their true number.
    #[doc(hidden)]
    pub fn spin(self, mut multiply_adds: u64) -> u64 {
        self.run(super::peak::Peak {
            multiply_adds: &mut multiply_adds,
        });
        multiply_adds
    }
}
