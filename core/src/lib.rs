//! Text in, aspects out, in the caller's memory.

#![no_std]

#[cfg(test)]
extern crate std;
