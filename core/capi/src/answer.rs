//! Text in, aspects and opinions out.

use core::ffi::c_char;
use core::mem::MaybeUninit;

use tagtone_core::Event;

use crate::analyzer::Analyzer;
use crate::pointers::{self, output, outputs};
use crate::seal;
use crate::status::*;

/// It is praise.
pub const TAGTONE_POSITIVE: i32 = 0;
/// It is a complaint.
pub const TAGTONE_NEGATIVE: i32 = 1;
/// It is said without a verdict.
pub const TAGTONE_NEUTRAL: i32 = 2;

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

/// One praise or complaint. Words that judge two things are two opinions.
#[repr(C)]
pub struct Opinion {
    /// The byte at which its words start.
    pub start: usize,
    /// The byte after their last.
    pub end: usize,
    /// The byte at which the thing that it is about starts. It is 0 if the text names none.
    pub aspect_start: usize,
    /// The byte after that thing's last. It is 0 only if the text names none.
    pub aspect_end: usize,
    /// Its topic's number, for tagtone_model_topic_name.
    pub topic: usize,
    /// TAGTONE_POSITIVE, TAGTONE_NEGATIVE or TAGTONE_NEUTRAL.
    pub polarity: i32,
    /// The chance, from 0 to 1, that the text gives this verdict in these words or some of them.
    pub confidence: f32,
}

impl From<tagtone_core::Aspect> for Aspect {
    fn from(aspect: tagtone_core::Aspect) -> Self {
        Self {
            start: aspect.start,
            end: aspect.end,
            polarity: aspect.polarity as i32,
            confidence: aspect.confidence,
        }
    }
}

impl From<tagtone_core::Opinion> for Opinion {
    fn from(opinion: tagtone_core::Opinion) -> Self {
        let aspect = opinion.aspect.map_or(0..0, |aspect| aspect.range());
        Self {
            start: opinion.start,
            end: opinion.end,
            aspect_start: aspect.start,
            aspect_end: aspect.end,
            topic: opinion.topic,
            polarity: opinion.polarity as i32,
            confidence: opinion.confidence,
        }
    }
}

/// The caller's array, and its count of all that was found, whether or not that fits.
pub(crate) struct List<'a, T> {
    slots: &'a mut [MaybeUninit<T>],
    count: &'a mut usize,
}

impl<T> List<'_, T> {
    /// The pointers are as [`outputs`] and [`output`] need them.
    pub(crate) unsafe fn new(
        items: *mut T,
        capacity: usize,
        count: *mut usize,
    ) -> Result<Self, Status> {
        // SAFETY: this function's contract.
        let (count, slots) = unsafe { (output(count)?.write(0), outputs(items, capacity)?) };
        Ok(Self { slots, count })
    }

    pub(crate) fn push(&mut self, item: impl Into<T>) {
        if let Some(slot) = self.slots.get_mut(*self.count) {
            slot.write(item.into());
        }
        *self.count += 1;
    }

    pub(crate) fn fits(&self, otherwise: Status) -> Result<(), Status> {
        require(*self.count <= self.slots.len(), otherwise)
    }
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
        let (mut aspects, worker, text) = unsafe {
            (
                List::new(aspects, capacity, count)?,
                seal::open(analyzer)?,
                pointers::text(text, text_size)?,
            )
        };
        worker.read(text, &mut |event| {
            if let Event::Aspect(aspect) = event {
                aspects.push(aspect);
            }
        })?;
        aspects.fits(TAGTONE_ERROR_TOO_MANY_ASPECTS)
    })
}

/// As tagtone_analyze, for the opinions of `text`, and with TAGTONE_ERROR_TOO_MANY_OPINIONS. With a
/// model that finds only aspects it returns TAGTONE_ERROR_NO_OPINIONS.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tagtone_opinions(
    analyzer: *mut Analyzer,
    text: *const c_char,
    text_size: usize,
    opinions: *mut Opinion,
    capacity: usize,
    count: *mut usize,
) -> Status {
    guarded(|| {
        // SAFETY: the header's contract.
        let (mut opinions, worker, text) = unsafe {
            (
                List::new(opinions, capacity, count)?,
                seal::open(analyzer)?,
                pointers::text(text, text_size)?,
            )
        };
        require(worker.has_opinions, TAGTONE_ERROR_NO_OPINIONS)?;
        worker.read(text, &mut |event| {
            if let Event::Opinion(opinion) = event {
                opinions.push(opinion);
            }
        })?;
        opinions.fits(TAGTONE_ERROR_TOO_MANY_OPINIONS)
    })
}

/// All that the model finds, in the time that either call above takes. A model that finds only
/// aspects gives no opinions. If an array is too short, both arrays and both counts are still
/// written, and the status names the first that is short.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tagtone_analyze_all(
    analyzer: *mut Analyzer,
    text: *const c_char,
    text_size: usize,
    aspects: *mut Aspect,
    aspect_capacity: usize,
    aspect_count: *mut usize,
    opinions: *mut Opinion,
    opinion_capacity: usize,
    opinion_count: *mut usize,
) -> Status {
    guarded(|| {
        require(
            aspect_count.is_null() || aspect_count != opinion_count,
            TAGTONE_ERROR_ARGUMENT,
        )?;
        // SAFETY: the header's contract.
        let (aspects, opinions, worker, text) = unsafe {
            (
                List::new(aspects, aspect_capacity, aspect_count),
                List::new(opinions, opinion_capacity, opinion_count),
                seal::open(analyzer)?,
                pointers::text(text, text_size)?,
            )
        };
        let (mut aspects, mut opinions) = (aspects?, opinions?);
        worker.read(text, &mut |event| match event {
            Event::Aspect(aspect) => aspects.push(aspect),
            Event::Opinion(opinion) => opinions.push(opinion),
            _ => {}
        })?;
        aspects.fits(TAGTONE_ERROR_TOO_MANY_ASPECTS)?;
        opinions.fits(TAGTONE_ERROR_TOO_MANY_OPINIONS)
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
