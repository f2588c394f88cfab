//! Text in, aspects out.

use core::ffi::{c_char, c_void};

use tagtone_core::Options;

use crate::exclusive::Exclusive;
use crate::model::Model;
use crate::pointers::{self, output, outputs};
use crate::seal::{self, Handle};
use crate::status::*;

/// An analyzer flag: give up some speed for the least memory. The answers are the same.
pub const TAGTONE_LOW_MEMORY: u32 = 2;

/// The aspect is praised.
pub const TAGTONE_POSITIVE: i32 = 0;
/// The aspect is faulted.
pub const TAGTONE_NEGATIVE: i32 = 1;
/// The aspect is mentioned without a verdict.
pub const TAGTONE_NEUTRAL: i32 = 2;

/// On any target, an analyzer takes at most this many times sizeof(void *), beside the scratch
/// memory that its model needs.
pub const TAGTONE_ANALYZER_WORDS: usize = 96;

const _: () = assert!(Analyzer::SIZE <= TAGTONE_ANALYZER_WORDS * size_of::<usize>());

const ANALYZER_FLAGS: u32 = TAGTONE_LOW_MEMORY;

/// The working memory of one thread. It borrows its model.
pub struct Analyzer(());

// SAFETY: the model's kind is another.
unsafe impl Handle for Analyzer {
    type Value = Exclusive<tagtone_core::Analyzer<'static>>;
    const KIND: usize = 0x414E_414C;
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
    require(flags & !ANALYZER_FLAGS == 0, TAGTONE_ERROR_ARGUMENT)?;
    Ok(Options::default().low_memory(flags & TAGTONE_LOW_MEMORY != 0))
}

/// Sets `*size` to the bytes that an analyzer needs, whatever the length of its texts. `flags` is 0
/// or the bit TAGTONE_LOW_MEMORY.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tagtone_analyzer_size(
    model: *const Model,
    flags: u32,
    size: *mut usize,
) -> Status {
    guarded(|| {
        // SAFETY: the header's contract.
        let (network, size) = unsafe { (seal::open(model)?, output(size)?) };
        size.write(Analyzer::SIZE + tagtone_core::Analyzer::scratch_size(network, options(flags)?));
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
                seal::open(model)?,
            )
        };
        let options = options(flags)?;
        let needed = tagtone_core::Analyzer::scratch_size(network, options);
        let make = |scratch| {
            let analyzer = tagtone_core::Analyzer::new(network, options, scratch);
            analyzer.map(Exclusive::new).map_err(status_of)
        };
        // SAFETY: the caller leaves the memory alone for as long as the analyzer is used.
        *handle = unsafe { seal::create::<Analyzer>(memory, memory_size, needed, make) }?;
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
        // SAFETY: the header's contract.
        let (count, analyzer, text, slots) = unsafe {
            (
                output(count)?.write(0),
                seal::open(analyzer)?,
                pointers::text(text, text_size)?,
                outputs(aspects, capacity)?,
            )
        };
        let keep = |aspect: tagtone_core::Aspect| {
            if let Some(slot) = slots.get_mut(*count) {
                slot.write(Aspect {
                    start: aspect.start,
                    end: aspect.end,
                    polarity: aspect.polarity as i32,
                    confidence: aspect.confidence,
                });
            }
            *count += 1;
        };
        analyzer.with(|analyzer| analyzer.analyze(text, keep))?;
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
