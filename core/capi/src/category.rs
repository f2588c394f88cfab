//! The category parser.

use core::ffi::c_char;
use core::fmt::{self, Write};
use core::mem::{MaybeUninit, transmute};

use tagtone_core::ccg::{CategoryBuf, Notation};

use crate::pointers::{self, input, output, outputs};
use crate::status::*;

/// CCGbank's notation: (S[dcl]\NP)/NP
pub const TAGTONE_NOTATION_CCGBANK: u32 = 0;
/// The Parallel Meaning Bank's notation: (s:dcl\np)/np
pub const TAGTONE_NOTATION_PMB: u32 = 1;

/// Any category prints within this many bytes, with its terminator.
pub const TAGTONE_CATEGORY_TEXT_SIZE: usize = 512;

/// A CCG category. It may be copied, but its bytes are not a format to be stored.
#[repr(C)]
pub struct Category {
    /// Not to be read.
    pub opaque: [u8; 256],
}

/// Why and where a text is not a category.
#[repr(C)]
pub struct CategoryError {
    /// The offset of the offending byte.
    pub position: usize,
    /// The cause, with a terminator.
    pub message: [c_char; 64],
}

/// The measures of a category.
#[repr(C)]
pub struct CategoryInfo {
    /// How many arguments it takes.
    pub arity: usize,
    /// How many categories it holds, itself included.
    pub complexity: usize,
    /// Its outermost slash, '/' or '\\', or 0 for an atom.
    pub slash: c_char,
}

fn export(category: CategoryBuf) -> Category {
    // SAFETY: a `CategoryBuf` is 256 plain bytes.
    let opaque = unsafe { transmute::<CategoryBuf, [u8; 256]>(category) };
    Category { opaque }
}

unsafe fn import(category: *const Category) -> Result<CategoryBuf, Status> {
    // SAFETY: the header's contract. Any 256 bytes are a `CategoryBuf`, whose methods are all safe.
    Ok(unsafe { transmute::<[u8; 256], CategoryBuf>(input(category, 1)?[0].opaque) })
}

/// Writes as much as fits and a terminator, as `snprintf` does, and gives the whole length.
fn print(out: &mut [MaybeUninit<c_char>], text: impl fmt::Display) -> Result<usize, Status> {
    struct Cursor<'a>(&'a mut [MaybeUninit<c_char>], usize);

    impl Write for Cursor<'_> {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            for (slot, byte) in self.0.iter_mut().skip(self.1).zip(text.bytes()) {
                slot.write(byte as c_char);
            }
            self.1 += text.len();
            Ok(())
        }
    }

    let mut cursor = Cursor(out, 0);
    let outcome = write!(cursor, "{text}");
    let Cursor(out, length) = cursor;
    if let Some(last) = out.len().checked_sub(1) {
        out[length.min(last)].write(0);
    }
    outcome.map(|()| length).map_err(|_| TAGTONE_ERROR_ARGUMENT)
}

/// Reads a category in CCGbank's notation, the Parallel Meaning Bank's, or with part-of-speech
/// atoms. With TAGTONE_ERROR_CATEGORY it fills `*error`, unless that is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tagtone_category_parse(
    text: *const c_char,
    text_size: usize,
    category: *mut Category,
    error: *mut CategoryError,
) -> Status {
    guarded(|| {
        // SAFETY: the header's contract.
        let (text, category, error) = unsafe {
            (
                pointers::text(text, text_size)?,
                output(category)?,
                outputs(error, usize::from(!error.is_null()))?,
            )
        };
        match (CategoryBuf::parse(text), error) {
            (Ok(parsed), _) => {
                category.write(export(parsed));
                return Ok(());
            }
            (Err(found), [error]) => {
                let message = &mut error
                    .write(CategoryError {
                        position: found.position,
                        message: [0; 64],
                    })
                    .message;
                // SAFETY: the array is ours, and `print` writes only initialised bytes to it.
                let message = unsafe { outputs(message.as_mut_ptr(), message.len()) }?;
                print(message, found.cause)?;
            }
            (Err(_), _) => {}
        }
        Err(TAGTONE_ERROR_CATEGORY)
    })
}

/// Writes a category's canonical form with a terminator, and sets `*length` to its length without
/// one. If `capacity` is too short, it writes what fits and returns TAGTONE_ERROR_SHORT_BUFFER.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tagtone_category_print(
    category: *const Category,
    notation: u32,
    text: *mut c_char,
    capacity: usize,
    length: *mut usize,
) -> Status {
    guarded(|| {
        // SAFETY: the header's contract.
        let (category, out, length) =
            unsafe { (import(category)?, outputs(text, capacity)?, output(length)?) };
        let notation = match notation {
            TAGTONE_NOTATION_CCGBANK => Notation::Ccgbank,
            TAGTONE_NOTATION_PMB => Notation::Pmb,
            _ => return Err(TAGTONE_ERROR_ARGUMENT),
        };
        let length = length.write(print(out, category.as_category().display(notation))?);
        require(*length < capacity, TAGTONE_ERROR_SHORT_BUFFER)
    })
}

/// Measures a category.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tagtone_category_describe(
    category: *const Category,
    info: *mut CategoryInfo,
) -> Status {
    guarded(|| {
        // SAFETY: the header's contract.
        let (category, info) = unsafe { (import(category)?, output(info)?) };
        let category = category.as_category();
        let slash = match category.functor().map(|functor| functor.slash) {
            Some(tagtone_core::ccg::Slash::Forward) => b'/',
            Some(tagtone_core::ccg::Slash::Backward) => b'\\',
            None => 0,
        };
        info.write(CategoryInfo {
            arity: category.arity(),
            complexity: category.complexity(),
            slash: slash as c_char,
        });
        Ok(())
    })
}

/// Splits X/Y into its result X and its argument Y. Either may be `category` itself.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tagtone_category_split(
    category: *const Category,
    result: *mut Category,
    argument: *mut Category,
) -> Status {
    guarded(|| {
        // SAFETY: the header's contract. The category is copied before either output is touched.
        let (category, result, argument) =
            unsafe { (import(category)?, output(result)?, output(argument)?) };
        let functor = category.as_category().functor().ok_or(TAGTONE_ERROR_ATOM)?;
        result.write(export(functor.result.to_buf()));
        argument.write(export(functor.argument.to_buf()));
        Ok(())
    })
}

/// Sets `*matches` to whether two categories unify. An atom without a feature matches any feature.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tagtone_category_matches(
    first: *const Category,
    second: *const Category,
    matches: *mut bool,
) -> Status {
    guarded(|| {
        // SAFETY: the header's contract.
        let (first, second, matches) =
            unsafe { (import(first)?, import(second)?, output(matches)?) };
        matches.write(first.as_category().matches(second.as_category()));
        Ok(())
    })
}
