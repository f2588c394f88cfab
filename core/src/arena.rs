//! Cuts typed, aligned slices from the caller's bytes.

use bytemuck::Pod;

use crate::Error;

/// Every slice starts on a cache line, so that no vector straddles two.
const ALIGNMENT: usize = 64;

/// Hands out slices of a buffer, or only counts the bytes that they would take. One function can
/// therefore both size a buffer and lay it out, and the two cannot disagree.
pub(crate) struct Arena<'a> {
    free: &'a mut [u8],
    found: usize,
    needed: usize,
}

impl<'a> Arena<'a> {
    pub(crate) fn new(buffer: &'a mut [u8]) -> Self {
        let found = buffer.len();
        let skipped = buffer.as_ptr().addr().wrapping_neg() % ALIGNMENT;
        let free = buffer.get_mut(skipped..).unwrap_or_default();
        // Always asking for the slack makes the size independent of the address.
        Self {
            free,
            found,
            needed: ALIGNMENT - 1,
        }
    }

    /// A slice of `count` items, or an empty one once the buffer has run out.
    pub(crate) fn take<T: Pod>(&mut self, count: usize) -> &'a mut [T] {
        let bytes = count * size_of::<T>();
        let padded = bytes.next_multiple_of(ALIGNMENT);
        self.needed += padded;
        let Some(taken) = self.free.split_off_mut(..padded) else {
            return &mut [];
        };
        bytemuck::try_cast_slice_mut(&mut taken[..bytes]).unwrap_or_default()
    }

    /// The size of a buffer that holds all that was taken.
    pub(crate) fn needed(&self) -> usize {
        self.needed
    }

    /// Fails unless every slice taken was whole.
    pub(crate) fn finish(self) -> Result<(), Error> {
        let Self { needed, found, .. } = self;
        if found < needed {
            Err(Error::BufferTooSmall { needed, found })
        } else {
            Ok(())
        }
    }
}
