//! Text in, aspects and opinions out, in the caller's memory: no `std`, no heap, and no panic on any
//! input.
//!
//! A [`Blob`] is a checked model. A [`Network`] runs one, and threads may share it. An [`Analyzer`]
//! is a network and some scratch memory. [`ccg`] parses and combines CCG categories.
//!
//! ```
//! #![no_std]
//! # extern crate std;
//! use tagtone_core::{Analyzer, Blob, Error, Kernel, Network, Options, Polarity};
//!
//! /// `model` is a `.tagtone` file, which may lie in flash.
//! fn complaints(model: &[u8], scratch: &mut [u8], review: &str) -> Result<usize, Error> {
//!     let network = Network::in_place(Blob::parse(model)?, Kernel::best());
//!     let options = Options::default().low_memory(true);
//!     let mut analyzer = Analyzer::new(&network, options, scratch)?;
//!     let mut count = 0;
//!     analyzer.analyze(review, |aspect| count += usize::from(aspect.polarity == Polarity::Negative));
//!     Ok(count)
//! }
//! # fn main() {
//! # let model = std::fs::read("../models/small.tagtone").unwrap();
//! # let scratch = &mut std::vec![0; 1 << 20];
//! # assert_eq!(complaints(&model, scratch, "Great pizza, rude staff."), Ok(1));
//! # }
//! ```
//!
//! [`Analyzer::scratch_size`] says how much scratch a model needs. Where there is memory to spare,
//! [`Network::int8`] runs an fp16 blob several times as fast.

#![no_std]

#[cfg(test)]
extern crate std;

mod analyzer;
mod arena;
mod aspect;
pub mod blob;
pub mod ccg;
pub mod decode;
mod error;
mod kernels;
mod network;
mod numbers;
mod opinion;
pub mod strings;
pub mod text;

pub use analyzer::{Analyzer, Attention, Event, Explanation, Input, Options, Word};
pub use aspect::{Aspect, Polarity};
pub use blob::Blob;
pub use error::Error;
pub use kernels::Kernel;
pub use network::Network;
pub use opinion::{Opinion, Target};

/// Of the cases of a long test, one in this many runs. Miri is far too slow for them all.
#[cfg(test)]
const CASE_STEP: usize = if cfg!(miri) { 19 } else { 1 };
