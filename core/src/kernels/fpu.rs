//! A Cortex-M's FPU, which even the portable kernel uses there.

#![allow(unsafe_code)]

use core::arch::asm;
use core::mem::MaybeUninit;

use super::simd::{LANES, Line};
use crate::numbers::Half;

/// Repeats instructions. `.rept` would hide their length from the compiler, which needs it to place
/// constants within reach.
macro_rules! four_times {
    ($($line:literal,)*) => {
        concat!($($line, "\n",)* $($line, "\n",)* $($line, "\n",)* $($line, "\n",)*)
    };
}

pub(super) use four_times;

/// The FPU converts a half in one instruction, which takes software about twenty.
#[inline(always)]
pub(super) fn widen(halves: &[Half; LANES]) -> Line {
    let mut line = MaybeUninit::<Line>::uninit();
    // SAFETY: it reads the 32 bytes of `halves` with `ldr`, which takes any address, and writes all
    // 64 of `line`.
    unsafe {
        asm!(
            four_times!(
            "ldr {low}, [{from}], #4",
            "ldr {high}, [{from}], #4",
            "vmov d1, {low}, {high}",
            "vcvtb.f32.f16 s0, s2",
            "vcvtt.f32.f16 s1, s2",
            "vcvtb.f32.f16 s2, s3",
            "vcvtt.f32.f16 s3, s3",
            "vstmia {to}!, {{s0-s3}}",
            ),
            from = inout(reg) halves.as_ptr() => _,
            to = inout(reg) line.as_mut_ptr() => _,
            low = out(reg) _,
            high = out(reg) _,
            out("d0") _,
            out("d1") _,
            options(nostack),
        );
        line.assume_init()
    }
}
