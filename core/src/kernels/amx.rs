//! x86-64 with AMX: int8 products on its tiles, and all else as `avx512-vnni` does it.

#![allow(unsafe_code)]

use core::arch::asm;
use core::arch::x86_64::{__cpuid_count, _xgetbv};
use core::array::from_fn;
use core::sync::atomic::{AtomicBool, Ordering};

use super::avx512::Avx512Vnni;
use super::instructions::{BatchRows, Instructions};
use super::int8::product::{Form, MultiplyInt8, QuantizedLine};
use super::int8::tiled::{PATCH_ROWS, STEP_LINES, Sums, Tiled, Tiles};
use super::int8::{packed_lines, repack};
use super::rows::{Exit, lines};
use super::simd::{LANES, Line, Task};
use crate::numbers::Int8Rows;

/// Whether the process may use the tiles, and they have given a right product.
static IS_READY: AtomicBool = AtomicBool::new(false);

/// Only `detect` makes one, once [`request`] has succeeded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Amx(Avx512Vnni);

impl Instructions for Amx {
    // It multiplies faster than weights arrive from the outer caches, so it needs more rows for each.
    const BATCH_ROWS: BatchRows = BatchRows {
        pass: 400,
        group: 128,
    };

    fn detect() -> Option<Self> {
        Avx512Vnni::detect()
            .filter(|_| IS_READY.load(Ordering::Acquire))
            .map(Self)
    }

    fn run(self, task: impl Task) {
        self.0.run(task);
    }

    fn form(self, columns: usize, is_rectified: bool) -> Form {
        match lines(columns).is_multiple_of(STEP_LINES) {
            true => Form::Signed,
            false => self.0.form(columns, is_rectified),
        }
    }

    fn multiply(self, product: MultiplyInt8<'_>) {
        match product.form {
            Form::Signed => self.run(Tiled {
                product,
                tiles: Registers::configure(self),
            }),
            _ => self.run(product),
        }
    }
}

pub(super) fn request() -> bool {
    let is_ready = Amx::detect().is_some()
        || Avx512Vnni::detect()
            .is_some_and(|next| is_in_cpu() && is_granted() && agrees_with(next));
    IS_READY.fetch_or(is_ready, Ordering::Release);
    is_ready
}

/// Only for a CPU with AVX-512, which has leaf 7 and `xgetbv`.
fn is_in_cpu() -> bool {
    const TILE_AND_INT8: u32 = 0b11 << 24;
    const SAVED_BY_THE_SYSTEM: u64 = 0b11 << 17;
    // SAFETY: the system has enabled `xgetbv`, or AVX-512 would not have been detected.
    let saved = unsafe { _xgetbv(0) };
    __cpuid_count(7, 0).edx & TILE_AND_INT8 == TILE_AND_INT8
        && saved & SAVED_BY_THE_SYSTEM == SAVED_BY_THE_SYSTEM
}

/// Linux kills a process that uses the tiles without asking first.
fn is_granted() -> bool {
    const ARCH_PRCTL: isize = 158;
    const REQUEST_PERMISSION: usize = 0x1023;
    const TILE_DATA: usize = 18;
    if !cfg!(target_os = "linux") || cfg!(miri) {
        return false;
    }
    let outcome: isize;
    // SAFETY: this system call takes two numbers and touches no memory of ours.
    unsafe {
        asm!(
            "syscall",
            inlateout("rax") ARCH_PRCTL => outcome,
            in("rdi") REQUEST_PERMISSION,
            in("rsi") TILE_DATA,
            lateout("rcx") _,
            lateout("r11") _,
            options(nostack),
        );
    }
    outcome == 0
}

/// Whether a product on all eight tiles is the next kernel's. A virtual machine may report tiles
/// that do not work.
fn agrees_with(next: Avx512Vnni) -> bool {
    const COLUMNS: usize = STEP_LINES * LANES;
    const LINES: usize = PATCH_ROWS * STEP_LINES;
    let signed: [QuantizedLine; LINES] =
        from_fn(|line| from_fn(|lane| (line * 37 + lane * lane * 11) as i8));
    let offset = signed.map(|line| line.map(|byte| byte ^ i8::MIN));
    let mut packed = [[0.0; LANES]; packed_lines(COLUMNS, PATCH_ROWS)];
    let scales = &[1.0_f32.to_le_bytes(); PATCH_ROWS];
    repack(
        Int8Rows {
            weights: &offset,
            scales,
            columns: COLUMNS,
        },
        &[],
        &mut packed,
    );
    let [ours, theirs] =
        [(Form::Signed, &signed), (Form::Offset, &offset)].map(|(form, quantized)| {
            let mut out = [[0.0; LANES]; 2 * PATCH_ROWS];
            Amx(next).multiply(MultiplyInt8 {
                form,
                quantized,
                places: &[],
                scales: &[1.0; PATCH_ROWS],
                packed: &packed,
                inputs: COLUMNS,
                outputs: PATCH_ROWS,
                exit: Exit::Store,
                out: &mut out,
            });
            out
        });
    ours == theirs
}

/// Tiles 0 to 3 hold sums, 4 and 5 inputs, and 6 and 7 weights. Their shapes belong to the thread, and
/// other libraries change them, so they are set for each product and given up after it.
struct Registers(());

/// `asm!` that may change any tile.
macro_rules! tile_asm {
    ($($arguments:tt)*) => {
        asm!(
            $($arguments)*
            out("tmm0") _, out("tmm1") _, out("tmm2") _, out("tmm3") _,
            out("tmm4") _, out("tmm5") _, out("tmm6") _, out("tmm7") _,
            options(nostack, preserves_flags),
        )
    };
}

impl Registers {
    fn configure(_proof: Amx) -> Self {
        /// Palette 1, and eight tiles of sixteen rows of 64 bytes.
        static SHAPES: [[u8; 8]; 8] = {
            let (widths, none) = ([64, 0, 64, 0, 64, 0, 64, 0], [0; 8]);
            [
                [1, 0, 0, 0, 0, 0, 0, 0],
                none,
                widths,
                widths,
                none,
                none,
                [16; 8],
                none,
            ]
        };
        // SAFETY: the process may use the tiles, and it reads these 64 bytes.
        unsafe { tile_asm!("ldtilecfg [{}]", in(reg) SHAPES.as_ptr(),) };
        Self(())
    }
}

impl Drop for Registers {
    fn drop(&mut self) {
        // SAFETY: it touches only the tiles.
        unsafe { tile_asm!("tilerelease",) };
    }
}

impl Tiles for Registers {
    #[inline(always)]
    fn clear(&mut self) {
        // SAFETY: it touches only the tiles, which are configured while `self` lives.
        unsafe {
            tile_asm!(
                "tilezero tmm0",
                "tilezero tmm1",
                "tilezero tmm2",
                "tilezero tmm3",
            )
        };
    }

    #[inline(always)]
    fn step<const BLOCKS: usize>(
        &mut self,
        inputs: &[QuantizedLine],
        stride: usize,
        is_tall: bool,
        weights: [&[Line; LANES]; BLOCKS],
    ) {
        let rows = LANES << usize::from(is_tall);
        assert!((rows - 1).saturating_mul(stride).saturating_add(STEP_LINES) <= inputs.len());
        let (upper, lower) = (
            inputs.as_ptr(),
            inputs.as_ptr().wrapping_add(LANES * stride),
        );
        let (stride, line) = (stride * size_of::<QuantizedLine>(), size_of::<Line>());
        // SAFETY: the tiles are configured. Each load reads 64 bytes from each of sixteen rows: of
        // `inputs`, whose last was just checked, or of one array of `weights`.
        unsafe {
            tile_asm!(
                "tileloadd tmm4, [{} + {}]", "tileloadd tmm6, [{} + {}]", "tdpbssd tmm0, tmm4, tmm6",
                in(reg) upper, in(reg) stride, in(reg) weights[0].as_ptr(), in(reg) line,
            );
            if BLOCKS > 1 {
                tile_asm!(
                    "tileloadd tmm7, [{} + {}]", "tdpbssd tmm1, tmm4, tmm7",
                    in(reg) weights[BLOCKS - 1].as_ptr(), in(reg) line,
                );
            }
            if is_tall {
                tile_asm!("tileloadd tmm5, [{} + {}]", "tdpbssd tmm2, tmm5, tmm6", in(reg) lower, in(reg) stride,);
                if BLOCKS > 1 {
                    tile_asm!("tdpbssd tmm3, tmm5, tmm7",);
                }
            }
        }
    }

    #[inline(always)]
    fn store<const BLOCKS: usize>(&mut self, is_tall: bool, sums: &mut Sums) {
        let stride = size_of_val(&sums.0[0]);
        let (upper, lower) = sums.0.split_at_mut(LANES);
        // SAFETY: the tiles are configured. Each store writes one block's half of sixteen rows of `sums`.
        unsafe {
            tile_asm!(
                "tilestored [{0} + {1}], tmm0", "tilestored [{0} + {1} + 64], tmm1",
                in(reg) upper.as_mut_ptr(), in(reg) stride,
            );
            if is_tall {
                tile_asm!(
                    "tilestored [{0} + {1}], tmm2", "tilestored [{0} + {1} + 64], tmm3",
                    in(reg) lower.as_mut_ptr(), in(reg) stride,
                );
            }
        }
    }
}
