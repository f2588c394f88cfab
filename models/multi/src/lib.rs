//! The model that `tagtone-models` names `MULTI`. It has a crate to itself since crates.io takes
//! none over 10 MB. The weights have terms of their own, which its card states.

#![no_std]

/// The file.
pub const BYTES: &[u8; include_bytes!("../multi.tagtone").len()] =
    include_bytes!("../multi.tagtone");
