//! What the boards' shells share: the model, the memory, and a way to reach registers.
//!
//! `cargo xtask firmware` sets `TAGTONE_MODEL` to the path of an int8 blob, and `TAGTONE_SCRATCH`
//! to the bytes that it needs.

#![no_std]

#[cfg(any(feature = "mps2-an386", feature = "mps3-an547"))]
pub mod mps;
mod register;
pub mod stack;

pub use register::Register;

use core::sync::atomic::{AtomicBool, Ordering};

use tagtone_firmware::{Board, Lines, serve};

#[repr(align(64))]
struct Aligned<T>(T);

#[unsafe(link_section = ".rodata.model")]
static MODEL: Aligned<[u8; include_bytes!(env!("TAGTONE_MODEL")).len()]> =
    Aligned(*include_bytes!(env!("TAGTONE_MODEL")));

const SCRATCH: usize = match usize::from_str_radix(env!("TAGTONE_SCRATCH"), 10) {
    Ok(bytes) => bytes,
    Err(_) => panic!("TAGTONE_SCRATCH is not a number"),
};

/// Runs the application for ever.
pub fn run(mut board: impl Board) -> ! {
    static IS_RUNNING: AtomicBool = AtomicBool::new(false);
    static mut MEMORY: ([u8; SCRATCH], Lines) = ([0; SCRATCH], Lines::new());
    assert!(!IS_RUNNING.swap(true, Ordering::Relaxed));
    let memory = &raw mut MEMORY;
    // SAFETY: only this function names the static, and only its first call gets here.
    let (scratch, lines) = unsafe { &mut *memory };
    stack::paint();
    loop {
        serve(&mut board, &MODEL.0, scratch, lines);
    }
}

/// Nothing here should panic. A debugger finds the cause on the stack.
#[panic_handler]
fn halt(_: &core::panic::PanicInfo) -> ! {
    loop {
        core::hint::spin_loop();
    }
}
