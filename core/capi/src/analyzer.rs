//! One thread's working memory.

use core::ffi::c_void;

use tagtone_core::{Blob, Event, Input, Options};

use crate::exclusive::Exclusive;
use crate::model::Model;
use crate::pointers::output;
use crate::seal::{self, Handle};
use crate::status::*;

/// An analyzer flag: give up some speed for the least memory. The answers are the same.
pub const TAGTONE_LOW_MEMORY: u32 = 2;

/// An analyzer flag: keep room for theme vectors. With a model that has none it is
/// TAGTONE_ERROR_NO_THEMES.
pub const TAGTONE_THEMES: u32 = 4;

/// On any target, an analyzer takes at most this many times sizeof(void *), beside the scratch
/// memory that its model needs.
pub const TAGTONE_ANALYZER_WORDS: usize = 96;

const _: () = assert!(Analyzer::SIZE <= TAGTONE_ANALYZER_WORDS * size_of::<usize>());

const ANALYZER_FLAGS: u32 = TAGTONE_LOW_MEMORY | TAGTONE_THEMES;

/// The working memory of one thread. It borrows its model.
pub struct Analyzer(());

// SAFETY: the model's kind is another.
unsafe impl Handle for Analyzer {
    type Value = Worker;
    const KIND: usize = 0x414E_414C;
}

pub(crate) struct Worker {
    pub(crate) has_opinions: bool,
    /// 0 without TAGTONE_THEMES.
    pub(crate) theme_width: usize,
    pub(crate) analyzer: Exclusive<tagtone_core::Analyzer<'static>>,
}

impl Worker {
    pub(crate) fn read(&self, text: &str, listener: &mut dyn FnMut(Event)) -> Result<(), Status> {
        self.analyzer
            .with(|analyzer| analyzer.read([Input::Text(text)], |_, event| listener(event)))
    }
}

fn options(blob: &Blob<'_>, flags: u32) -> Result<Options, Status> {
    require(flags & !ANALYZER_FLAGS == 0, TAGTONE_ERROR_ARGUMENT)?;
    let themes = flags & TAGTONE_THEMES != 0;
    require(blob.has_themes() || !themes, TAGTONE_ERROR_NO_THEMES)?;
    Ok(Options::default()
        .themes(themes)
        .low_memory(flags & TAGTONE_LOW_MEMORY != 0))
}

/// Sets `*size` to the bytes that an analyzer needs, whatever the length of its texts. `flags` has
/// any of the bits TAGTONE_LOW_MEMORY and TAGTONE_THEMES.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tagtone_analyzer_size(
    model: *const Model,
    flags: u32,
    size: *mut usize,
) -> Status {
    guarded(|| {
        // SAFETY: the header's contract.
        let (network, size) = unsafe { (seal::open(model)?, output(size)?) };
        size.write(
            Analyzer::SIZE
                + tagtone_core::Analyzer::scratch_size(network, options(network.blob(), flags)?),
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
                seal::open(model)?,
            )
        };
        let options = options(network.blob(), flags)?;
        let needed = tagtone_core::Analyzer::scratch_size(network, options);
        let make = |scratch| {
            let analyzer = tagtone_core::Analyzer::new(network, options, scratch);
            Ok(Worker {
                has_opinions: network.blob().has_opinions(),
                theme_width: if flags & TAGTONE_THEMES == 0 {
                    0
                } else {
                    network.blob().theme_width()
                },
                analyzer: Exclusive::new(analyzer.map_err(status_of)?),
            })
        };
        // SAFETY: the caller leaves the memory alone for as long as the analyzer is used.
        *handle = unsafe { seal::create::<Analyzer>(memory, memory_size, needed, make) }?;
        Ok(())
    })
}
