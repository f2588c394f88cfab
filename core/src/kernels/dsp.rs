//! The Cortex-M4, M7 and M33: two 16-bit products an instruction, and a scalar FPU.

#![allow(unsafe_code)]

use core::arch::asm;
use core::mem::MaybeUninit;

use bytemuck::must_cast;

use super::fpu::four_times;
use super::in_place::entries::Entries;
use super::in_place::loops::{InPlaceTask, Loops, ROWS, SPARSE_OUTPUTS, Sums, Tile};
use super::instructions::Instructions;
use super::int8::product::QuantizedLine;
use super::portable::Portable;
use super::rows::Exit;
use super::simd::{LANES, Line, Task};
use crate::numbers::ROUNDER;

/// One instruction loads these into sixteen registers.
pub(super) static ZEROS: Line = [0.0; LANES];
static ROUNDERS: [f32; LANES / 2] = [ROUNDER; LANES / 2];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Dsp;

impl Instructions for Dsp {
    /// This file is built only for CPUs that have the instructions.
    fn detect() -> Option<Self> {
        Some(Self)
    }

    fn run(self, task: impl Task) {
        Portable.run(task);
    }

    fn run_in_place(self, task: impl InPlaceTask) {
        task.run_in_place(self);
    }
}

/// `asm!` that may overwrite every floating-point register, and leaves the stack alone.
macro_rules! float_asm {
    ($($arguments:tt)*) => {
        core::arch::asm!(
            $($arguments)*
            out("d0") _, out("d1") _, out("d2") _, out("d3") _,
            out("d4") _, out("d5") _, out("d6") _, out("d7") _,
            out("d8") _, out("d9") _, out("d10") _, out("d11") _,
            out("d12") _, out("d13") _, out("d14") _, out("d15") _,
            options(nostack),
        )
    };
}

/// Like `four_times!`, for the two halves of a line.
macro_rules! twice {
    ($($line:expr,)*) => {
        concat!($($line, "\n",)* $($line, "\n",)*)
    };
}

#[cfg(cortex_m_helium)]
pub(super) use float_asm;

/// Checks what every `dots` relies on: one to sixteen whole rows of weights.
#[inline(always)]
pub(super) fn assert_whole_rows(tiles: &[Tile], weights: &[QuantizedLine]) {
    assert!(
        (1..=LANES * tiles.len()).contains(&weights.len())
            && weights.len().is_multiple_of(tiles.len())
    );
}

/// Checks what every `sparse_dots` relies on: whole rounds of entries, and a whole row for each output.
#[inline(always)]
pub(super) fn assert_sparse<L: Loops>(entries: &Entries<'_>, weights: &[QuantizedLine]) {
    assert!(
        entries.all().len().is_multiple_of(L::SPARSE_ROUND)
            && size_of_val(weights) == SPARSE_OUTPUTS * entries.columns()
    );
}

/// Checks what every `score` and `weigh` rely on: at least one line, and the last within `lines`.
#[inline(always)]
pub(super) fn assert_strided(lines: &[Line], stride: usize, count: usize) {
    assert!(count > 0 && (count - 1).saturating_mul(stride) < lines.len());
}

/// Bytes 0 and 2 of a word as two `i16`, and bytes 1 and 3.
#[inline(always)]
fn even_and_odd(quad: u32) -> (u32, u32) {
    let (even, odd);
    // SAFETY: it touches only its registers.
    unsafe {
        asm!(
            "sxtb16 {even}, {quad}",
            "sxtb16 {odd}, {quad}, ror #8",
            quad = in(reg) quad,
            even = out(reg) even,
            odd = lateout(reg) odd,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    (even, odd)
}

impl Loops for Dsp {
    const SPARSE_ROUND: usize = 2;

    #[inline(always)]
    fn round(self, row: &[Line], factor: f32, out: &mut [QuantizedLine]) {
        assert!(!row.is_empty() && row.len() == out.len());
        // SAFETY: it reads `ROUNDERS` and the lines of `row`, at least one, and writes as many of `out`.
        unsafe {
            float_asm!(
                "vmov s16, r0",
                "2:",
                twice!(
                    "vldmia {line}!, {{s0-s7}}",
                    "vldmia {rounders}, {{s8-s15}}",
                    "vmla.f32 s8, s0, s16", "vmla.f32 s9, s1, s16", "vmla.f32 s10, s2, s16", "vmla.f32 s11, s3, s16",
                    "vmla.f32 s12, s4, s16", "vmla.f32 s13, s5, s16", "vmla.f32 s14, s6, s16", "vmla.f32 s15, s7, s16",
                    "vmov r0, r1, d4", "strb r0, [{out}], #1", "strb r1, [{out}], #1",
                    "vmov r0, r1, d5", "strb r0, [{out}], #1", "strb r1, [{out}], #1",
                    "vmov r0, r1, d6", "strb r0, [{out}], #1", "strb r1, [{out}], #1",
                    "vmov r0, r1, d7", "strb r0, [{out}], #1", "strb r1, [{out}], #1",
                ),
                "subs {count}, #1",
                "bne 2b",
                line = inout(reg) row.as_ptr() => _,
                rounders = in(reg) ROUNDERS.as_ptr(),
                out = inout(reg) out.as_mut_ptr() => _,
                count = inout(reg) row.len() => _,
                inout("r0") factor.to_bits() => _,
                out("r1") _,
            );
        }
    }

    /// For each quad, the four rows' even pairs and then their odd pairs, so that one `ldm` feeds
    /// four `smlad`s.
    #[inline(always)]
    fn arrange(self, inputs: [&QuantizedLine; ROWS], tile: &mut Tile) {
        for (row, line) in inputs.into_iter().enumerate() {
            let quads: [u32; 4] = must_cast(*line);
            for (pairs, quad) in tile.as_chunks_mut::<{ 2 * ROWS }>().0.iter_mut().zip(quads) {
                (pairs[row], pairs[ROWS + row]) = even_and_odd(quad);
            }
        }
    }

    #[inline(always)]
    fn dots(self, tiles: &[Tile], weights: &[QuantizedLine], sums: &mut Sums) {
        assert_whole_rows(tiles, weights);
        let (tiles, weights) = (tiles.as_ptr_range(), weights.as_ptr_range());
        // SAFETY: each output reads all of `tiles`, which is word-aligned, and its own row of
        // `weights` with `ldr`, which takes any address. It writes one lane of each row of `sums`,
        // and there are at most sixteen. r6 and r7 cannot be operands, so they are put back.
        unsafe {
            asm!(
                "push {{r6, r7}}",
                // What each output starts from is kept on the stack, where one load finds it all.
                "movs r4, #0", "movs r5, #0", "movs r6, #0", "movs r7, #0",
                "push {{r0, r4-r7, r11}}",
                "2:",
                four_times!(
                "ldr r10, [r12], #4",
                "ldm r11!, {{r0-r3}}",
                "sxtb16 r8, r10",
                "sxtb16 r10, r10, ror #8",
                "smlad r4, r0, r8, r4", "smlad r5, r1, r8, r5",
                "smlad r6, r2, r8, r6", "smlad r7, r3, r8, r7",
                "ldm r11!, {{r0-r3}}",
                "smlad r4, r0, r10, r4", "smlad r5, r1, r10, r5",
                "smlad r6, r2, r10, r6", "smlad r7, r3, r10, r7",
                ),
                "cmp r11, lr",
                "bne 2b",
                "str r7, [r9, #192]", "str r6, [r9, #128]", "str r5, [r9, #64]", "str r4, [r9], #4",
                "ldm sp, {{r0, r4-r7, r11}}",
                "cmp r12, r0",
                "bne 2b",
                "add sp, #24",
                "pop {{r6, r7}}",
                inout("r0") weights.end => _,
                inout("r11") tiles.start => _,
                in("lr") tiles.end,
                inout("r9") sums.as_mut_ptr() => _,
                inout("r12") weights.start => _,
                out("r1") _, out("r2") _, out("r3") _, out("r4") _, out("r5") _,
                out("r8") _, out("r10") _,
            );
        }
    }

    #[inline(always)]
    fn sparse_dots(
        self,
        entries: &Entries<'_>,
        weights: &[QuantizedLine],
    ) -> [i32; SPARSE_OUTPUTS] {
        /// An entry's column is the lower half of its word, and its value the upper.
        macro_rules! entry {
            () => {
                "ldr r8, [r12], #4\n uxtah r9, r4, r8\n\
                 ldrsb r10, [r9]\n smlabt r0, r10, r8, r0\n\
                 ldrsb r10, [r9, r5]\n smlabt r1, r10, r8, r1\n\
                 ldrsb r10, [r9, r5, lsl #1]\n smlabt r2, r10, r8, r2\n\
                 ldrsb r10, [r9, r11]\n smlabt r3, r10, r8, r3"
            };
        }
        assert_sparse::<Self>(entries, weights);
        let (all, mut sums) = (entries.all().as_ptr_range(), [0; SPARSE_OUTPUTS]);
        // SAFETY: it reads the entries, at least one round of them, and the byte at each one's column in
        // the four rows of `weights`. `Entries` keeps the columns within a row.
        unsafe {
            asm!(
                "2:", entry!(), entry!(), "cmp r12, lr", "bne 2b",
                inout("r0") sums[0], inout("r1") sums[1], inout("r2") sums[2], inout("r3") sums[3],
                in("r4") weights.as_ptr(),
                in("r5") entries.columns(),
                in("r11") 3 * entries.columns(),
                inout("r12") all.start => _,
                in("lr") all.end,
                out("r8") _, out("r9") _, out("r10") _,
                options(pure, readonly, nostack),
            );
        }
        sums
    }

    /// The compiler would load and store each lane by itself.
    #[inline(always)]
    fn finish(
        self,
        sums: &[i32; LANES],
        scale: f32,
        [steps, bias]: [&Line; 2],
        exit: Exit,
        out: &mut Line,
    ) {
        /// Leaves eight results in s16 to s23 for the given instructions to write.
        macro_rules! finish_by {
            ($($write:literal,)*) => {
                float_asm!(
                    "vmov s24, r0",
                    twice!(
                        "vldmia {sums}!, {{s0-s7}}",
                        "vldmia {steps}!, {{s8-s15}}",
                        "vldmia {bias}!, {{s16-s23}}",
                        "vcvt.f32.s32 s0, s0", "vcvt.f32.s32 s1, s1", "vcvt.f32.s32 s2, s2", "vcvt.f32.s32 s3, s3",
                        "vcvt.f32.s32 s4, s4", "vcvt.f32.s32 s5, s5", "vcvt.f32.s32 s6, s6", "vcvt.f32.s32 s7, s7",
                        "vmul.f32 s8, s24, s8", "vmul.f32 s9, s24, s9", "vmul.f32 s10, s24, s10", "vmul.f32 s11, s24, s11",
                        "vmul.f32 s12, s24, s12", "vmul.f32 s13, s24, s13", "vmul.f32 s14, s24, s14", "vmul.f32 s15, s24, s15",
                        "vmla.f32 s16, s0, s8", "vmla.f32 s17, s1, s9", "vmla.f32 s18, s2, s10", "vmla.f32 s19, s3, s11",
                        "vmla.f32 s20, s4, s12", "vmla.f32 s21, s5, s13", "vmla.f32 s22, s6, s14", "vmla.f32 s23, s7, s15",
                        $($write,)*
                    ),
                    sums = inout(reg) sums.as_ptr() => _,
                    steps = inout(reg) steps.as_ptr() => _,
                    bias = inout(reg) bias.as_ptr() => _,
                    out = inout(reg) out.as_mut_ptr() => _,
                    inout("r0") scale.to_bits() => _,
                    out("r1") _,
                )
            };
        }
        // SAFETY: it reads one line each of `sums`, `steps` and `bias`, and writes only `out`.
        #[rustfmt::skip]
        unsafe {
            match exit {
                Exit::Store => finish_by!("vstmia {out}!, {{s16-s23}}",),
                // A float's sign, spread over its word, clears the word if it is negative.
                Exit::Relu => finish_by!(
                    "vmov r0, r1, d8", "bic r0, r0, r0, asr #31", "bic r1, r1, r1, asr #31", "stm {out}!, {{r0, r1}}",
                    "vmov r0, r1, d9", "bic r0, r0, r0, asr #31", "bic r1, r1, r1, asr #31", "stm {out}!, {{r0, r1}}",
                    "vmov r0, r1, d10", "bic r0, r0, r0, asr #31", "bic r1, r1, r1, asr #31", "stm {out}!, {{r0, r1}}",
                    "vmov r0, r1, d11", "bic r0, r0, r0, asr #31", "bic r1, r1, r1, asr #31", "stm {out}!, {{r0, r1}}",
                ),
                Exit::Add => finish_by!(
                    "vldmia {out}, {{s0-s7}}",
                    "vadd.f32 s0, s0, s16", "vadd.f32 s1, s1, s17", "vadd.f32 s2, s2, s18", "vadd.f32 s3, s3, s19",
                    "vadd.f32 s4, s4, s20", "vadd.f32 s5, s5, s21", "vadd.f32 s6, s6, s22", "vadd.f32 s7, s7, s23",
                    "vstmia {out}!, {{s0-s7}}",
                ),
            }
        };
    }

    #[inline(always)]
    fn score(self, query: &Line, keys: &[Line], stride: usize, scores: &mut [f32]) {
        assert_strided(keys, stride, scores.len());
        // SAFETY: it reads `query` and one line of `keys` for each score, which was just checked,
        // and writes only `scores`.
        unsafe {
            float_asm!(
                "vldmia {query}, {{s0-s15}}",
                "2:",
                "vldmia {key}, {{s16-s31}}",
                "vmul.f32 s16, s16, s0", "vmul.f32 s17, s17, s1", "vmul.f32 s18, s18, s2", "vmul.f32 s19, s19, s3",
                "vmla.f32 s16, s20, s4", "vmla.f32 s17, s21, s5", "vmla.f32 s18, s22, s6", "vmla.f32 s19, s23, s7",
                "vmla.f32 s16, s24, s8", "vmla.f32 s17, s25, s9", "vmla.f32 s18, s26, s10", "vmla.f32 s19, s27, s11",
                "vmla.f32 s16, s28, s12", "vmla.f32 s17, s29, s13", "vmla.f32 s18, s30, s14", "vmla.f32 s19, s31, s15",
                "vadd.f32 s16, s16, s17", "vadd.f32 s18, s18, s19", "vadd.f32 s16, s16, s18",
                "vldr s17, [{score}]", "vadd.f32 s16, s17, s16", "vstmia {score}!, {{s16}}",
                "add {key}, {key}, {stride}, lsl #6",
                "subs {count}, #1",
                "bne 2b",
                query = in(reg) query.as_ptr(),
                key = inout(reg) keys.as_ptr() => _,
                stride = in(reg) stride,
                count = inout(reg) scores.len() => _,
                score = inout(reg) scores.as_mut_ptr() => _,
            );
        }
    }

    #[inline(always)]
    fn weigh(self, weights: &[f32], values: &[Line], stride: usize) -> Line {
        let mut sum = MaybeUninit::<Line>::uninit();
        assert_strided(values, stride, weights.len());
        // SAFETY: it reads `ZEROS`, `weights` and one line of `values` for each weight, which was
        // just checked. It writes all of `sum`, and nothing else.
        unsafe {
            float_asm!(
                "vldmia {zeros}, {{s0-s15}}",
                "2:",
                "vldmia {weight}!, {{s24}}",
                "vldmia {value}!, {{s16-s23}}",
                "vmla.f32 s0, s24, s16", "vmla.f32 s1, s24, s17", "vmla.f32 s2, s24, s18", "vmla.f32 s3, s24, s19",
                "vmla.f32 s4, s24, s20", "vmla.f32 s5, s24, s21", "vmla.f32 s6, s24, s22", "vmla.f32 s7, s24, s23",
                "vldmia {value}, {{s16-s23}}",
                "vmla.f32 s8, s24, s16", "vmla.f32 s9, s24, s17", "vmla.f32 s10, s24, s18", "vmla.f32 s11, s24, s19",
                "vmla.f32 s12, s24, s20", "vmla.f32 s13, s24, s21", "vmla.f32 s14, s24, s22", "vmla.f32 s15, s24, s23",
                "add {value}, {value}, {step}",
                "subs {count}, #1",
                "bne 2b",
                "vstmia {sum}, {{s0-s15}}",
                zeros = in(reg) ZEROS.as_ptr(),
                sum = in(reg) sum.as_mut_ptr(),
                weight = inout(reg) weights.as_ptr() => _,
                value = inout(reg) values.as_ptr() => _,
                step = in(reg) stride.wrapping_mul(size_of::<Line>()).wrapping_sub(size_of::<Line>() / 2),
                count = inout(reg) weights.len() => _,
            );
            sum.assume_init()
        }
    }
}
