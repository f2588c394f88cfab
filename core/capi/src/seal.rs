//! Objects in the caller's memory, which C holds by pointers to types that it cannot see into.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use crate::pointers::{check, object};
use crate::status::*;

/// What C points to in place of a [`Sealed`] value.
///
/// # Safety
///
/// No two handles have the same `KIND`.
pub(crate) unsafe trait Handle: Sized {
    type Value: 'static;
    const KIND: usize;

    /// The bytes of the object itself.
    const SIZE: usize = size_of::<Sealed<Self::Value>>();
}

/// `repr(C)` puts the seal first in every kind of object, so it can be read before the kind is known.
#[repr(C)]
struct Sealed<T> {
    /// The object's own address, marked with its kind. It tells an object from zeroes, from another
    /// kind of object, and from a copy that points back into the original.
    seal: usize,
    value: T,
}

/// Makes an object at the start of `memory`, from the `extra` zeroed bytes that follow it.
///
/// The caller leaves the memory alone for as long as the object is used.
pub(crate) unsafe fn create<H: Handle>(
    memory: *mut c_void,
    size: usize,
    extra: usize,
    make: impl FnOnce(&'static mut [u8]) -> Result<H::Value, Status>,
) -> Result<*mut H, Status> {
    // SAFETY: this function's contract.
    let (place, rest): (&mut MaybeUninit<Sealed<H::Value>>, _) =
        unsafe { object(memory, size, extra) }?;
    // If `make` fails, an object that lay here before must not pass for whole.
    *place = MaybeUninit::zeroed();
    place.write(Sealed {
        seal: memory.addr() ^ H::KIND,
        value: make(rest)?,
    });
    Ok(memory.cast())
}

/// The value behind a handle, which is null, misaligned, or points to at least a word.
pub(crate) unsafe fn open<'a, H: Handle>(handle: *const H) -> Result<&'a H::Value, Status> {
    let object = handle.cast::<Sealed<H::Value>>();
    check(object, 1)?;
    // SAFETY: this function's contract.
    let seal = unsafe { object.cast::<usize>().read() };
    require(seal == object.addr() ^ H::KIND, TAGTONE_ERROR_ARGUMENT)?;
    // SAFETY: only `create` writes this seal at this address, and its caller keeps what it made.
    Ok(unsafe { &(*object).value })
}
