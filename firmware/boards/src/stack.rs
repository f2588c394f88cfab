//! The stack's high-water mark: paint what is free at the start, and see how much paint is left.

const PAINT: u32 = 0x5AFE_57AC;

/// Room for the frame of the function that paints.
const MARGIN: usize = 128;

unsafe extern "C" {
    /// The highest address of the stack, and the lowest.
    static mut _stack_start: u32;
    static mut _stack_end: u32;
}

fn words_below(top: usize) -> impl Iterator<Item = *mut u32> {
    let bottom = (&raw mut _stack_end).expose_provenance();
    (bottom..top)
        .step_by(size_of::<u32>())
        .map(core::ptr::with_exposed_provenance_mut)
}

#[inline(never)]
pub(crate) fn paint() {
    let here = 0_u32;
    for word in words_below((&raw const here).addr() - MARGIN) {
        // SAFETY: the word is stack that no frame holds. An interrupt's frame is gone when it returns.
        unsafe { word.write_volatile(PAINT) };
    }
}

/// The most bytes that have been in use.
pub fn used() -> usize {
    let top = (&raw const _stack_start).addr();
    // SAFETY: each word is stack that was painted, and the search ends at the first one used since.
    let deepest = words_below(top).find(|word| unsafe { word.read_volatile() } != PAINT);
    deepest.map_or(0, |word| top - word.addr())
}
