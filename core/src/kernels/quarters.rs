//! What the kernels share whose vector is four registers of 128 bits.

use super::simd::LANES;

/// Applies an intrinsic to the first registers of its arguments, then to the second, and so on.
macro_rules! each {
    ($intrinsic:expr, $($argument:expr),*) => {[
        $intrinsic($($argument[0]),*),
        $intrinsic($($argument[1]),*),
        $intrinsic($($argument[2]),*),
        $intrinsic($($argument[3]),*),
    ]};
}

pub(super) use each;

/// Transposes a square, given the two ways to interleave a pair of registers.
#[inline(always)]
pub(super) fn transpose<R: Copy>(
    square: [[R; 4]; LANES],
    zip_low: impl Fn(R, R) -> R,
    zip_high: impl Fn(R, R) -> R,
) -> [[R; 4]; LANES] {
    let zip = |[a, b, c, d]: [R; 4]| [zip_low(a, c), zip_high(a, c), zip_low(b, d), zip_high(b, d)];
    let mut transposed = square;
    for (down, rows) in square.as_chunks::<4>().0.iter().enumerate() {
        for across in 0..4 {
            let columns = zip(zip(each!(|row: [R; 4]| row[across], rows)));
            for (index, column) in columns.into_iter().enumerate() {
                transposed[4 * across + index][down] = column;
            }
        }
    }
    transposed
}
