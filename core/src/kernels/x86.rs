//! What the x86-64 kernels share.

use core::arch::x86_64::*;

use super::simd::Line;

/// Asks for the line at `address` to be brought into the second-level cache.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn prefetch(address: *const Line) {
    _mm_prefetch::<_MM_HINT_T1>(address.cast());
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
