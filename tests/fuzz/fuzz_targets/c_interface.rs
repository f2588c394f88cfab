//! Any flags, sizes, alignments and bytes give a status. Each buffer is exactly as long as it is
//! said to be, so the sanitizer sees a step past it.

#![no_main]

use std::mem::MaybeUninit;
use std::ptr::{null, null_mut};

use tagtone_capi::analyzer::*;
use tagtone_capi::answer::*;
use tagtone_capi::category::*;
use tagtone_capi::model::*;
use tagtone_capi::status::*;

const MODELS: [&[u8]; 4] = [
    include_bytes!("../../fixtures/format-1/toy.tagtone"),
    include_bytes!("../../fixtures/format-1/toy-int8.tagtone"),
    include_bytes!("../../fixtures/format-2/toy-themes.tagtone"),
    include_bytes!("../../fixtures/format-2/toy-themes-int8.tagtone"),
];

libfuzzer_sys::fuzz_target!(|input: ([u8; 6], &[u8])| {
    let (choices, text) = input;
    let choices = choices.map(usize::from);
    assert_ne!(analyze(choices, text), TAGTONE_ERROR_INTERNAL);
    assert_ne!(parse(choices[5], text), TAGTONE_ERROR_INTERNAL);
});

/// Mostly `size` aligned bytes, and for the highest choices fewer or misaligned ones.
fn memory(size: usize, choice: usize) -> (Vec<u8>, usize) {
    let skipped = usize::from(choice > 250);
    (
        vec![0xA5; skipped + size.saturating_sub(choice.saturating_sub(240))],
        skipped,
    )
}

fn analyze([blob, model_flags, flags, first, second, capacity]: [usize; 6], text: &[u8]) -> Status {
    let (blob, model_flags, flags) = (MODELS[blob % 4], model_flags as u32 % 3, flags as u32 % 7);
    let (mut size, mut model, mut analyzer, mut count) = (0, null(), null_mut(), 0);
    // Errors are ignored on purpose: each later call must refuse the null that they leave.
    // SAFETY: every pointer is null or comes with its buffer's true size.
    unsafe {
        tagtone_model_size(blob.as_ptr().cast(), blob.len(), model_flags, &mut size);
        let (mut bytes, skipped) = memory(size, first);
        let bytes = &mut bytes[skipped..];
        tagtone_model_init(
            blob.as_ptr().cast(),
            blob.len(),
            model_flags,
            bytes.as_mut_ptr().cast(),
            bytes.len(),
            &mut model,
        );
        tagtone_analyzer_size(model, flags, &mut size);
        let (mut bytes, skipped) = memory(size, second);
        let bytes = &mut bytes[skipped..];
        tagtone_analyzer_init(
            model,
            flags,
            bytes.as_mut_ptr().cast(),
            bytes.len(),
            &mut analyzer,
        );
        let mut aspects = Vec::<Aspect>::with_capacity(capacity % 8);
        let mut opinions = Vec::<Opinion>::with_capacity(capacity / 32);
        tagtone_analyze_all(
            analyzer,
            text.as_ptr().cast(),
            text.len(),
            aspects.as_mut_ptr(),
            capacity % 8,
            &mut count,
            opinions.as_mut_ptr(),
            capacity / 32,
            &mut 0,
        )
    }
}

fn parse(capacity: usize, text: &[u8]) -> Status {
    // What is not a category stands for the bytes of one that the caller has damaged.
    let mut category = Category {
        opaque: std::array::from_fn(|at| *text.get(at).unwrap_or(&0)),
    };
    category.opaque[255] = text.len() as u8;
    let (mut error, mut info) = (MaybeUninit::uninit(), MaybeUninit::uninit());
    let (mut out, mut length, mut matches) = (vec![0; capacity], 0, false);
    // SAFETY: every pointer comes with its buffer's true size.
    unsafe {
        let parsed = tagtone_category_parse(
            text.as_ptr().cast(),
            text.len(),
            &mut category,
            error.as_mut_ptr(),
        );
        let printed = tagtone_category_print(&category, 0, out.as_mut_ptr(), capacity, &mut length);
        assert!(parsed != TAGTONE_OK || length < TAGTONE_CATEGORY_TEXT_SIZE);
        let (mut result, mut argument) =
            (Category { opaque: [0; 256] }, Category { opaque: [0; 256] });
        let described = tagtone_category_describe(&category, info.as_mut_ptr());
        let split = tagtone_category_split(&category, &mut result, &mut argument);
        let matched = tagtone_category_matches(&result, &argument, &mut matches);
        parsed.max(printed).max(described).max(split).max(matched)
    }
}
