//! Text in, aspects out, in the caller's memory.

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
pub mod strings;
pub mod text;

pub use analyzer::{Analyzer, Attention, Event, Explanation, Input, Options, Word};
pub use aspect::{Aspect, Polarity};
pub use blob::Blob;
pub use error::Error;
pub use kernels::Kernel;
pub use network::Network;
