//! Tagtone's trained models, for `tagtone_core::Blob::parse`. A program holds only those that it names.
//!
//! The weights have terms of their own, which each model's card states.

#![no_std]

/// A blob runs fastest from the start of a cache line.
#[repr(C, align(64))]
struct Aligned<Bytes: ?Sized>(Bytes);

macro_rules! blob {
    ($bytes:expr) => {{
        static BLOB: &Aligned<[u8]> = &Aligned(*$bytes);
        &BLOB.0
    }};
}

/// For computers.
pub static SMALL: &[u8] = blob!(include_bytes!("../small.tagtone"));

/// For microcontrollers.
pub static NANO: &[u8] = blob!(include_bytes!("../nano.tagtone"));

/// For Spanish, French, German, Italian and Portuguese. It reads English too.
pub static MULTI: &[u8] = blob!(tagtone_model_multi::BYTES);

/// The languages of [`MULTI`], for a program that would know them without reading it.
pub const MULTI_LANGUAGES: &[&str] = &["en", "es", "fr", "de", "it", "pt"];

/// The name of the model that reads English unless the user names another.
pub const DEFAULT: &str = "small";

/// Every model and its name.
pub static ALL: &[(&str, &[u8])] = &[("small", SMALL), ("nano", NANO), ("multi", MULTI)];
