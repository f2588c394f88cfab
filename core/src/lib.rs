//! Text in, aspects out, in the caller's memory.

#![no_std]

#[cfg(test)]
extern crate std;

mod aspect;
pub mod blob;
pub mod decode;
mod error;
pub mod strings;
pub mod text;

pub use aspect::{Aspect, Polarity};
pub use blob::Blob;
pub use error::Error;
