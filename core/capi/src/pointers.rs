//! From C's pointers to checked references.
//!
//! Each function has one contract: a pointer that is neither null nor misaligned points to as many
//! live items as is said, for as long as the result is used, and nothing else writes to them.

use core::ffi::{c_char, c_void};
use core::mem::MaybeUninit;
use core::slice;

use crate::status::*;

/// The alignment of a model's or an analyzer's memory. A blob may lie at any address.
pub const TAGTONE_ALIGNMENT: usize = 8;

pub(crate) fn check<T>(pointer: *const T, count: usize) -> Result<(), Status> {
    require(!pointer.is_null(), TAGTONE_ERROR_NULL)?;
    require(pointer.is_aligned(), TAGTONE_ERROR_MISALIGNED)?;
    require(
        count <= isize::MAX as usize / size_of::<T>(),
        TAGTONE_ERROR_ARGUMENT,
    )
}

pub(crate) unsafe fn input<'a, T>(pointer: *const T, count: usize) -> Result<&'a [T], Status> {
    check(pointer, count)?;
    // SAFETY: checked above, and the rest is the contract.
    Ok(unsafe { slice::from_raw_parts(pointer, count) })
}

/// An empty text may be null, as an empty `std::string_view` is.
pub(crate) unsafe fn text<'a>(pointer: *const c_char, size: usize) -> Result<&'a str, Status> {
    if size == 0 {
        return Ok("");
    }
    // SAFETY: the contract.
    str::from_utf8(unsafe { input(pointer.cast(), size) }?).map_err(|_| TAGTONE_ERROR_UTF8)
}

/// No items may be at null.
pub(crate) unsafe fn outputs<'a, T>(
    pointer: *mut T,
    count: usize,
) -> Result<&'a mut [MaybeUninit<T>], Status> {
    if count == 0 {
        return Ok(&mut []);
    }
    check(pointer, count)?;
    // SAFETY: checked above, and the rest is the contract. Any bytes are a `MaybeUninit`.
    Ok(unsafe { slice::from_raw_parts_mut(pointer.cast(), count) })
}

pub(crate) unsafe fn output<'a, T>(pointer: *mut T) -> Result<&'a mut MaybeUninit<T>, Status> {
    // SAFETY: the contract.
    Ok(&mut unsafe { outputs(pointer, 1) }?[0])
}

/// The caller's memory as a place for a `T`, and `extra` zeroed bytes after it.
pub(crate) unsafe fn object<'a, T>(
    memory: *mut c_void,
    size: usize,
    extra: usize,
) -> Result<(&'a mut MaybeUninit<T>, &'a mut [u8]), Status> {
    const { assert!(align_of::<T>() <= TAGTONE_ALIGNMENT) };
    check(memory.cast::<u8>(), size)?;
    require(
        memory.addr().is_multiple_of(TAGTONE_ALIGNMENT),
        TAGTONE_ERROR_MISALIGNED,
    )?;
    require(
        size >= size_of::<T>().saturating_add(extra),
        TAGTONE_ERROR_SHORT_BUFFER,
    )?;
    // SAFETY: the memory is aligned and holds both parts, which do not overlap. The bytes are
    // initialised before they become a slice.
    unsafe {
        let rest = memory.cast::<u8>().add(size_of::<T>());
        rest.write_bytes(0, extra);
        Ok((&mut *memory.cast(), slice::from_raw_parts_mut(rest, extra)))
    }
}
