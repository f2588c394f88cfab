//! Text in, aspects out.

use core::ffi::{c_char, c_void};

use tagtone_core::Options;

use crate::model::{Model, network};
use crate::pointers::{self, Seal, object, output, outputs};
use crate::status::*;

/// An analyzer flag: give up some speed for the least memory. The answers are the same.
pub const TAGTONE_LOW_MEMORY: u32 = 2;

/// The aspect is praised.
pub const TAGTONE_POSITIVE: i32 = 0;
/// The aspect is faulted.
pub const TAGTONE_NEGATIVE: i32 = 1;
/// The aspect is mentioned without a verdict.
pub const TAGTONE_NEUTRAL: i32 = 2;

const KIND: usize = 0x414E_414C;

#[repr(C)]
struct Sealed {
    seal: Seal,
    analyzer: tagtone_core::Analyzer<'static>,
}

/// The working memory of one thread. It borrows its model.
pub struct Analyzer {
    sealed: Sealed,
}

/// A term that a review speaks of, and its verdict.
#[repr(C)]
pub struct Aspect {
    /// The byte at which the term starts.
    pub start: usize,
    /// The byte after the term's last.
    pub end: usize,
    /// TAGTONE_POSITIVE, TAGTONE_NEGATIVE or TAGTONE_NEUTRAL.
    pub polarity: i32,
    /// The chance, from 0 to 1, that both the span and the polarity are right.
    pub confidence: f32,
}

fn options(flags: u32) -> Result<Options, Status> {
    require(flags & !TAGTONE_LOW_MEMORY == 0, TAGTONE_ERROR_ARGUMENT)?;
    Ok(Options::default().low_memory(flags == TAGTONE_LOW_MEMORY))
}

/// Sets `*size` to the bytes that an analyzer needs, whatever the length of its texts. `flags` is 0
/// or TAGTONE_LOW_MEMORY.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tagtone_analyzer_size(
    model: *const Model,
    flags: u32,
    size: *mut usize,
) -> Status {
    guarded(|| {
        // SAFETY: the header's contract.
        let (network, size) = unsafe { (network(model)?, output(size)?) };
        size.write(
            size_of::<Analyzer>() + tagtone_core::Analyzer::scratch_size(network, options(flags)?),
        );
        Ok(())
    })
}

/// Makes an analyzer in `memory`, and sets `*analyzer` to it, or to null on an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tagtone_analyzer_init(
    model: *const Model,
    flags: u32,
    memory: *mut c_void,
    memory_size: usize,
    analyzer: *mut *mut Analyzer,
) -> Status {
    guarded(|| {
        // SAFETY: the header's contract.
        let (handle, network) = unsafe {
            (
                output(analyzer)?.write(core::ptr::null_mut()),
                network(model)?,
            )
        };
        let options = options(flags)?;
        let needed = tagtone_core::Analyzer::scratch_size(network, options);
        // SAFETY: the caller leaves the memory alone for as long as the analyzer is used.
        let (place, scratch) = unsafe { object::<Analyzer>(memory, memory_size, needed) }?;
        let analyzer = tagtone_core::Analyzer::new(network, options, scratch).map_err(status_of)?;
        let seal = Seal::new(place.as_ptr(), KIND);
        *handle = place.write(Analyzer {
            sealed: Sealed { seal, analyzer },
        });
        Ok(())
    })
}

/// Writes the aspects of `text` to `aspects`, in order, and sets `*count` to their number.
///
/// If there are more than `capacity`, it writes the first `capacity`, sets `*count` to the whole
/// number and returns TAGTONE_ERROR_TOO_MANY_ASPECTS. On any other error `*count` is 0. `text` and
/// `aspects` may be null where their sizes are 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tagtone_analyze(
    analyzer: *mut Analyzer,
    text: *const c_char,
    text_size: usize,
    aspects: *mut Aspect,
    capacity: usize,
    count: *mut usize,
) -> Status {
    guarded(|| {
        // SAFETY: the header's contract. Only `tagtone_analyzer_init` writes this seal.
        let (count, analyzer, text, slots) = unsafe {
            let count = output(count)?.write(0);
            Seal::check(analyzer, KIND)?;
            (
                count,
                &mut (*analyzer).sealed.analyzer,
                pointers::text(text, text_size)?,
                outputs(aspects, capacity)?,
            )
        };
        analyzer.analyze(text, |aspect| {
            if let Some(slot) = slots.get_mut(*count) {
                let (polarity, confidence) = (aspect.polarity as i32, aspect.confidence);
                slot.write(Aspect {
                    start: aspect.start,
                    end: aspect.end,
                    polarity,
                    confidence,
                });
            }
            *count += 1;
        });
        require(*count <= capacity, TAGTONE_ERROR_TOO_MANY_ASPECTS)
    })
}

/// The static string "positive", "negative" or "neutral", or else "unknown".
#[unsafe(no_mangle)]
pub extern "C" fn tagtone_polarity_name(polarity: i32) -> *const c_char {
    let name = match polarity {
        TAGTONE_POSITIVE => c"positive",
        TAGTONE_NEGATIVE => c"negative",
        TAGTONE_NEUTRAL => c"neutral",
        _ => c"unknown",
    };
    name.as_ptr()
}
