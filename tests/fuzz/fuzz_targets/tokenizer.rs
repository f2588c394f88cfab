//! Any text splits into sentences, words and pieces, in order and on character boundaries.

#![no_main]

use std::sync::LazyLock;

use tagtone_core::Blob;
use tagtone_core::text::{sentences, words};

static MODEL: LazyLock<Blob> =
    LazyLock::new(|| Blob::parse(include_bytes!("../../fixtures/format-1/toy.tagtone")).unwrap());

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut end = 0;
    for sentence in sentences(text) {
        for word in words(&text[sentence.clone()]) {
            let word = sentence.start + word.start..sentence.start + word.end;
            assert!(end <= word.start && !word.is_empty());
            end = word.end;
            let pieces = MODEL.vocabulary().encode(&text[word]).pieces;
            assert!(!pieces.is_empty());
            assert!(
                pieces
                    .iter()
                    .all(|&id| usize::from(id) < MODEL.dimensions().vocabulary)
            );
        }
    }
});
