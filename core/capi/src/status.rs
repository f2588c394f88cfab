//! Codes, and their messages.

use core::ffi::c_char;

use tagtone_core::Error;

/// TAGTONE_OK, or one of the errors below. Later versions may add errors.
pub type Status = i32;

/// It worked.
pub const TAGTONE_OK: Status = 0;
/// A pointer that is needed is null.
pub const TAGTONE_ERROR_NULL: Status = 1;
/// A pointer is not aligned.
pub const TAGTONE_ERROR_MISALIGNED: Status = 2;
/// The memory is shorter than the size that was asked for.
pub const TAGTONE_ERROR_SHORT_BUFFER: Status = 3;
/// The text is not UTF-8.
pub const TAGTONE_ERROR_UTF8: Status = 4;
/// There are more aspects than the output holds.
pub const TAGTONE_ERROR_TOO_MANY_ASPECTS: Status = 5;
/// A flag or a topic is unknown, a size is impossible, or an object was not initialised where it lies.
pub const TAGTONE_ERROR_ARGUMENT: Status = 6;
/// The blob is not a Tagtone model.
pub const TAGTONE_ERROR_NOT_A_MODEL: Status = 7;
/// The blob needs a newer library.
pub const TAGTONE_ERROR_MODEL_VERSION: Status = 8;
/// The blob is cut short or damaged.
pub const TAGTONE_ERROR_MODEL_DAMAGED: Status = 9;
/// The text is not a category.
pub const TAGTONE_ERROR_CATEGORY: Status = 10;
/// The category is an atom, so it has no result or argument.
pub const TAGTONE_ERROR_ATOM: Status = 11;
/// A fault in the library itself. Please report it.
pub const TAGTONE_ERROR_INTERNAL: Status = 12;
/// Another call is using the analyzer.
pub const TAGTONE_ERROR_BUSY: Status = 13;
/// There are more opinions than the output holds.
pub const TAGTONE_ERROR_TOO_MANY_OPINIONS: Status = 14;
/// The model finds only aspects.
pub const TAGTONE_ERROR_NO_OPINIONS: Status = 15;
/// The model has no themes, or the analyzer was made without TAGTONE_THEMES.
pub const TAGTONE_ERROR_NO_THEMES: Status = 16;

/// A static message for any status.
#[unsafe(no_mangle)]
pub extern "C" fn tagtone_status_message(status: Status) -> *const c_char {
    let message = match status {
        TAGTONE_OK => c"no error",
        TAGTONE_ERROR_NULL => c"a pointer is null",
        TAGTONE_ERROR_MISALIGNED => c"a pointer is not aligned",
        TAGTONE_ERROR_SHORT_BUFFER => c"a buffer is too short",
        TAGTONE_ERROR_UTF8 => c"the text is not UTF-8",
        TAGTONE_ERROR_TOO_MANY_ASPECTS => c"there are more aspects than the output holds",
        TAGTONE_ERROR_ARGUMENT => c"a flag, a size or an object is not valid",
        TAGTONE_ERROR_NOT_A_MODEL => c"the blob is not a Tagtone model",
        TAGTONE_ERROR_MODEL_VERSION => c"the model needs a newer Tagtone",
        TAGTONE_ERROR_MODEL_DAMAGED => c"the model is cut short or damaged",
        TAGTONE_ERROR_CATEGORY => c"the text is not a category",
        TAGTONE_ERROR_ATOM => c"the category is an atom",
        TAGTONE_ERROR_INTERNAL => c"a fault in Tagtone itself",
        TAGTONE_ERROR_BUSY => c"another call is using the analyzer",
        TAGTONE_ERROR_TOO_MANY_OPINIONS => c"there are more opinions than the output holds",
        TAGTONE_ERROR_NO_OPINIONS => c"the model finds only aspects",
        TAGTONE_ERROR_NO_THEMES => c"the model or the analyzer has no themes",
        _ => c"unknown status",
    };
    message.as_ptr()
}

pub(crate) fn status_of(error: Error) -> Status {
    match error {
        Error::NotABlob => TAGTONE_ERROR_NOT_A_MODEL,
        Error::Version(_) | Error::Layout(_) | Error::Section(_) | Error::Rules(_) => {
            TAGTONE_ERROR_MODEL_VERSION
        }
        Error::BufferTooSmall { .. } => TAGTONE_ERROR_SHORT_BUFFER,
        _ => TAGTONE_ERROR_MODEL_DAMAGED,
    }
}

pub(crate) fn require(condition: bool, otherwise: Status) -> Result<(), Status> {
    if condition { Ok(()) } else { Err(otherwise) }
}

/// Runs the body of an exported function, so that no panic leaves it.
pub(crate) fn guarded(body: impl FnOnce() -> Result<(), Status>) -> Status {
    #[cfg(feature = "std")]
    let body = || {
        std::panic::catch_unwind(core::panic::AssertUnwindSafe(body))
            .unwrap_or(Err(TAGTONE_ERROR_INTERNAL))
    };
    body().err().unwrap_or(TAGTONE_OK)
}
