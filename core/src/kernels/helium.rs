//! The Cortex-M55 and M85: Helium's 128-bit vectors, with sixteen int8 products an instruction.

#![allow(unsafe_code)]

use core::mem::MaybeUninit;

use super::dsp::{ZEROS, assert_sparse, assert_strided, assert_whole_rows, float_asm};
use super::fpu::four_times;
use super::in_place::entries::Entries;
use super::in_place::loops::{InPlaceTask, Loops, SPARSE_OUTPUTS, Sums, Tile};
use super::instructions::Instructions;
use super::int8::product::QuantizedLine;
use super::portable::Portable;
use super::simd::{Line, Task};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Helium;

impl Instructions for Helium {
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

impl Loops for Helium {
    const SPARSE_ROUND: usize = 8;

    #[inline(always)]
    fn largest(self, row: &[Line]) -> f32 {
        assert!(!row.is_empty());
        let bits;
        // SAFETY: it reads the lines of `row`, of which there is at least one.
        unsafe {
            float_asm!(
                "vdup.32 q0, {bits}",
                "dls lr, {count}",
                "2:",
                four_times!("vldrw.u32 q1, [{line}], #16", "vmaxnma.f32 q0, q1",),
                "le lr, 2b",
                "vmaxnmv.f32 {bits}, q0",
                bits = inout(reg) 0_u32 => bits,
                line = inout(reg) row.as_ptr() => _,
                count = in(reg) row.len(),
                out("lr") _,
            );
        }
        f32::from_bits(bits)
    }

    #[inline(always)]
    fn round(self, row: &[Line], factor: f32, out: &mut [QuantizedLine]) {
        assert!(!row.is_empty() && row.len() == out.len());
        // SAFETY: it reads the lines of `row`, at least one, and writes as many of `out`.
        unsafe {
            float_asm!(
                "dls lr, {count}",
                "2:",
                four_times!(
                    "vldrw.u32 q0, [{line}], #16",
                    "vmul.f32 q0, q0, {factor}",
                    "vcvtn.s32.f32 q0, q0",
                    "vstrb.32 q0, [r0], #4",
                ),
                "le lr, 2b",
                line = inout(reg) row.as_ptr() => _,
                factor = in(reg) factor.to_bits(),
                count = in(reg) row.len(),
                // A narrowing store takes only a low register.
                inout("r0") out.as_mut_ptr() => _,
                out("lr") _,
            );
        }
    }

    #[inline(always)]
    fn dots(self, tiles: &[Tile], weights: &[QuantizedLine], sums: &mut Sums) {
        assert_whole_rows(tiles, weights);
        // SAFETY: each output reads the first half of each tile, which is word-aligned, and its own
        // row of `weights` by bytes. It writes one lane of each row of `sums`, and there are at
        // most sixteen.
        unsafe {
            // `vmlava` adds only to even registers.
            float_asm!(
                "2:",
                "mov {tile}, {tiles}",
                "movs r0, #0", "movs r2, #0", "movs r4, #0", "mov r8, #0",
                "dls lr, {lines}",
                "3:",
                "vldrb.u8 q4, [{weight}], #16",
                "vldrw.u32 q3, [{tile}, #48]", "vmlava.s8 r8, q3, q4",
                "vldrw.u32 q2, [{tile}, #32]", "vmlava.s8 r4, q2, q4",
                "vldrw.u32 q1, [{tile}, #16]", "vmlava.s8 r2, q1, q4",
                "vldrw.u32 q0, [{tile}], #128", "vmlava.s8 r0, q0, q4",
                "le lr, 3b",
                "str r8, [{sum}, #192]", "str r4, [{sum}, #128]", "str r2, [{sum}, #64]", "str r0, [{sum}], #4",
                "cmp {weight}, {end}",
                "bne 2b",
                tiles = in(reg) tiles.as_ptr(),
                tile = out(reg) _,
                lines = in(reg) tiles.len(),
                weight = inout(reg) weights.as_ptr() => _,
                end = in(reg) weights.as_ptr_range().end,
                sum = inout(reg) sums.as_mut_ptr() => _,
                out("r0") _, out("r2") _, out("r4") _, out("r8") _, out("lr") _,
            );
        }
    }

    #[inline(always)]
    fn sparse_dots(
        self,
        entries: &Entries<'_>,
        weights: &[QuantizedLine],
    ) -> [i32; SPARSE_OUTPUTS] {
        assert_sparse::<Self>(entries, weights);
        let (row, mut sums) = (
            |output| weights.as_flattened()[output * entries.columns()..].as_ptr(),
            [0; SPARSE_OUTPUTS],
        );
        // SAFETY: it reads the entries, which are word-aligned and at least one round, and the byte at each
        // one's column in the four rows of `weights`. `Entries` keeps the columns within a row.
        unsafe {
            float_asm!(
                "dls lr, lr",
                "2:",
                "vld20.16 {{q0, q1}}, [{entry}]", "vld21.16 {{q0, q1}}, [{entry}]!",
                "vldrb.s16 q2, [{first}, q0]", "vmlava.s16 r0, q2, q1",
                "vldrb.s16 q3, [{second}, q0]", "vmlava.s16 r2, q3, q1",
                "vldrb.s16 q2, [{third}, q0]", "vmlava.s16 r4, q2, q1",
                "vldrb.s16 q3, [{fourth}, q0]", "vmlava.s16 r8, q3, q1",
                "le lr, 2b",
                entry = inout(reg) entries.all().as_ptr() => _,
                first = in(reg) row(0), second = in(reg) row(1), third = in(reg) row(2), fourth = in(reg) row(3),
                inout("lr") entries.all().len() / Self::SPARSE_ROUND => _,
                inout("r0") sums[0], inout("r2") sums[1], inout("r4") sums[2], inout("r8") sums[3],
            );
        }
        sums
    }

    #[inline(always)]
    fn score(self, query: &Line, keys: &[Line], stride: usize, scores: &mut [f32]) {
        assert_strided(keys, stride, scores.len());
        // SAFETY: it reads `query` and one line of `keys` for each score, which was just checked,
        // and writes only `scores`.
        unsafe {
            float_asm!(
                "vldmia {query}, {{s0-s15}}",
                "dls lr, {count}",
                "2:",
                "vldrw.u32 q4, [{key}]", "vmul.f32 q4, q4, q0",
                "vldrw.u32 q5, [{key}, #16]", "vmul.f32 q5, q5, q1", "vadd.f32 q4, q4, q5",
                "vldrw.u32 q5, [{key}, #32]", "vmul.f32 q5, q5, q2", "vadd.f32 q4, q4, q5",
                "vldrw.u32 q5, [{key}, #48]", "vmul.f32 q5, q5, q3", "vadd.f32 q4, q4, q5",
                "vadd.f32 s16, s16, s17", "vadd.f32 s18, s18, s19", "vadd.f32 s16, s16, s18",
                "vldr s17, [{score}]", "vadd.f32 s16, s17, s16", "vstmia {score}!, {{s16}}",
                "add {key}, {key}, {stride}, lsl #6",
                "le lr, 2b",
                query = in(reg) query.as_ptr(),
                key = inout(reg) keys.as_ptr() => _,
                stride = in(reg) stride,
                count = in(reg) scores.len(),
                score = inout(reg) scores.as_mut_ptr() => _,
                out("lr") _,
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
                "dls lr, {count}",
                "2:",
                "ldr {weight}, [{weights}], #4",
                "vldrw.u32 q4, [{value}]", "vmul.f32 q4, q4, {weight}", "vadd.f32 q0, q0, q4",
                "vldrw.u32 q5, [{value}, #16]", "vmul.f32 q5, q5, {weight}", "vadd.f32 q1, q1, q5",
                "vldrw.u32 q4, [{value}, #32]", "vmul.f32 q4, q4, {weight}", "vadd.f32 q2, q2, q4",
                "vldrw.u32 q5, [{value}, #48]", "vmul.f32 q5, q5, {weight}", "vadd.f32 q3, q3, q5",
                "add {value}, {value}, {stride}, lsl #6",
                "le lr, 2b",
                "vstmia {sum}, {{s0-s15}}",
                zeros = in(reg) ZEROS.as_ptr(),
                sum = in(reg) sum.as_mut_ptr(),
                weights = inout(reg) weights.as_ptr() => _,
                weight = out(reg) _,
                value = inout(reg) values.as_ptr() => _,
                stride = in(reg) stride,
                count = in(reg) weights.len(),
                out("lr") _,
            );
            sum.assume_init()
        }
    }
}
