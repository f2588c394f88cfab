//! Tagtone as a C library. The comments on public items become `include/tagtone.h`.

#![no_std]
#![allow(unsafe_code, reason = "this crate is the C boundary")]
#![allow(
    clippy::missing_safety_doc,
    reason = "the head of tagtone.h states the one contract"
)]

#[cfg(feature = "std")]
extern crate std;

pub mod status;

pub mod pointers;

pub mod model;

pub mod analyzer;

pub mod answer;

pub mod theme;

pub mod category;

mod exclusive;
mod seal;

use core::ffi::c_char;

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn tagtone_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// cbindgen:ignore
#[cfg(not(feature = "std"))]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    unsafe extern "C" {
        safe fn abort() -> !;
    }
    abort()
}
