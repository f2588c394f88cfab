//! Theme vectors, of opinions and of phrases.

use core::ffi::c_char;
use core::mem::MaybeUninit;

use tagtone_core::Event;

use crate::analyzer::{Analyzer, Worker};
use crate::answer::{List, Opinion};
use crate::model::Model;
use crate::pointers::{self, input, output, outputs};
use crate::seal;
use crate::status::*;

/// Sets `*width` to the floats in each of the model's theme vectors, and `*cut` to the cosine from
/// which two opinions are one theme. Both are 0 if the model has no themes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tagtone_model_themes(
    model: *const Model,
    width: *mut usize,
    cut: *mut f32,
) -> Status {
    guarded(|| {
        // SAFETY: the header's contract.
        let (network, width, cut) = unsafe { (seal::open(model)?, output(width)?, output(cut)?) };
        width.write(network.blob().theme_width());
        cut.write(
            network
                .blob()
                .contents()
                .themes
                .map_or(0.0, |head| head.cut),
        );
        Ok(())
    })
}

/// The caller's room for `count` vectors, one after another. The pointer is as [`outputs`] needs it.
unsafe fn vectors<'a>(
    worker: &Worker,
    themes: *mut f32,
    count: usize,
) -> Result<impl FnMut(&[f32]) + use<'a>, Status> {
    require(worker.theme_width > 0, TAGTONE_ERROR_NO_THEMES)?;
    // SAFETY: this function's contract.
    let floats: &'a mut [MaybeUninit<f32>] =
        unsafe { outputs(themes, count.saturating_mul(worker.theme_width)) }?;
    let mut slots = floats.chunks_exact_mut(worker.theme_width);
    Ok(move |theme: &[f32]| {
        if let Some(slot) = slots.next() {
            slot.write_copy_of_slice(theme);
        }
    })
}

/// As tagtone_opinions, and writes each opinion's theme vector to `themes`, which holds `capacity`
/// times the model's theme width of floats. A vector has length 1, so the dot product of two is their
/// cosine. Without TAGTONE_THEMES the analyzer returns TAGTONE_ERROR_NO_THEMES.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tagtone_opinions_with_themes(
    analyzer: *mut Analyzer,
    text: *const c_char,
    text_size: usize,
    opinions: *mut Opinion,
    themes: *mut f32,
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
        // SAFETY: the header's contract.
        let mut push_theme = unsafe { vectors(worker, themes, capacity) }?;
        worker.read(text, &mut |event| match event {
            Event::Opinion(opinion) => opinions.push(opinion),
            Event::Theme(theme) => push_theme(theme),
            _ => {}
        })?;
        opinions.fits(TAGTONE_ERROR_TOO_MANY_OPINIONS)
    })
}

/// Writes the theme vectors of `count` phrases, such as "refund never came", to `themes`, which holds
/// `count` times the model's theme width of floats. Phrase i has `sizes[i]` bytes. One call is faster
/// than a call for each.
///
/// A phrase with no words gives zeros. One longer than the model's window gives the vector of the
/// words that fit. On an error nothing is written. The arrays may be null where `count` is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tagtone_phrase_themes(
    analyzer: *mut Analyzer,
    phrases: *const *const c_char,
    sizes: *const usize,
    count: usize,
    themes: *mut f32,
) -> Status {
    guarded(|| {
        // SAFETY: the header's contract.
        let worker = unsafe { seal::open(analyzer) }?;
        // SAFETY: the header's contract.
        let mut push_theme = unsafe { vectors(worker, themes, count) }?;
        if count == 0 {
            return Ok(());
        }
        // SAFETY: the header's contract.
        let (phrases, sizes) = unsafe { (input(phrases, count)?, input(sizes, count)?) };
        // SAFETY: the header's contract.
        let texts = (0..count).map(|index| unsafe { pointers::text(phrases[index], sizes[index]) });
        texts.clone().try_for_each(|text| text.map(drop))?;
        (worker.analyzer)
            .with(|analyzer| analyzer.phrase_themes(texts.flatten(), |_, theme| push_theme(theme)))
    })
}
