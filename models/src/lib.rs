//! Tagtone's trained models, for `tagtone_core::Blob::parse`. A program holds only those that it names.
//!
//! The weights have terms of their own, which each model's card states.

#![no_std]

/// A blob runs fastest from the start of a cache line.
#[repr(C, align(64))]
struct Aligned<Bytes: ?Sized>(Bytes);

macro_rules! blob {
    ($file:literal) => {{
        static BLOB: &Aligned<[u8]> = &Aligned(*include_bytes!($file));
        &BLOB.0
    }};
}

/// The default, for computers.
pub static SMALL: &[u8] = blob!("../small.tagtone");

/// For microcontrollers.
pub static NANO: &[u8] = blob!("../nano.tagtone");

/// Every model and its name.
pub static ALL: &[(&str, &[u8])] = &[("small", SMALL), ("nano", NANO)];
