//! What the kernels that use intrinsics share.

/// Defines methods of `Simd` whose bodies call intrinsics that neither read nor write memory.
macro_rules! intrinsics {
    ($(fn $name:ident($($argument:ident: $type:ty),*) -> $output:ty $body:block)*) => {$(
        #[inline(always)]
        #[allow(unused_unsafe, reason = "some targets' intrinsics are safe to call")]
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
