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
#[cfg(cortex_m_dsp)]
mod fpu;
#[cfg(cortex_m_helium)]
mod helium;
pub(crate) mod in_place;
mod instructions;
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
mod rows;
mod self_test;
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
pub use kernel::Kernel;
pub(crate) use pairs::RoundToPairs;
pub(crate) use portable::IS_MICROCONTROLLER;
pub(crate) use rows::{Exit, Matrix, lines};
pub(crate) use simd::{LANES, Line};
