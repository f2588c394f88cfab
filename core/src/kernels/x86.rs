//! What the x86-64 kernels share.

use core::arch::x86_64::*;

/// Defines methods of `Simd` whose bodies call intrinsics on values, never through a pointer.
macro_rules! intrinsics {
    ($(fn $name:ident($($argument:ident: $type:ty),*) -> $output:ty $body:block)*) => {$(
        #[inline(always)]
        fn $name(self, $($argument: $type),*) -> $output {
            // SAFETY: the body needs only the kernel's CPU features, and `self` exists only once
            // they have been detected.
            unsafe { $body }
        }
    )*};
}

/// Registers and arrays of the same size convert by a cast, which compiles to an unaligned move.
macro_rules! loads_and_stores {
    () => {
        #[inline(always)]
        fn load(self, line: &Line) -> Self::Floats {
            must_cast(*line)
        }

        #[inline(always)]
        fn store(self, a: Self::Floats) -> Line {
            must_cast(a)
        }

        #[inline(always)]
        fn load_sums(self, sums: &[i32; LANES]) -> Self::Sums {
            must_cast(*sums)
        }
    };
}

pub(super) use {intrinsics, loads_and_stores};

/// `cpufeatures` does not know this one.
pub(super) fn has_f16c() -> bool {
    __cpuid(1).ecx & (1 << 29) != 0
}

#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn sqrt(value: f32) -> f32 {
    _mm_cvtss_f32(_mm_sqrt_ss(_mm_set_ss(value)))
}

#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn sum([low, high]: [__m256; 2]) -> f32 {
    let eight = _mm256_add_ps(low, high);
    let four = _mm_add_ps(
        _mm256_castps256_ps128(eight),
        _mm256_extractf128_ps::<1>(eight),
    );
    let two = _mm_add_ps(four, _mm_movehl_ps(four, four));
    _mm_cvtss_f32(_mm_add_ss(two, _mm_movehdup_ps(two)))
}

#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn largest([low, high]: [__m256; 2]) -> f32 {
    let eight = _mm256_max_ps(low, high);
    let four = _mm_max_ps(
        _mm256_castps256_ps128(eight),
        _mm256_extractf128_ps::<1>(eight),
    );
    let two = _mm_max_ps(four, _mm_movehl_ps(four, four));
    _mm_cvtss_f32(_mm_max_ss(two, _mm_movehdup_ps(two)))
}
