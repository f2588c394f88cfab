//! Under each shipped model's rules and vocabulary, any text splits into sentences, words and pieces,
//! in order and on character boundaries.

#![no_main]

use std::sync::LazyLock;

use tagtone_core::Blob;
use tagtone_core::text::Form;

/// One with rules 2, and one with rules 3.
static MODELS: LazyLock<[Blob; 2]> = LazyLock::new(|| {
    let english: &[u8] = include_bytes!("../../../models/nano.tagtone");
    let multi = include_bytes!("../../../models/multi/multi.tagtone");
    [english, multi].map(|bytes| Blob::parse(bytes).unwrap())
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    for model in &*MODELS {
        let (rules, mut end) = (model.text_rules(), 0);
        let mut of_whole = rules.words(text);
        for sentence in rules.sentences(text) {
            for word in rules.words(&text[sentence.clone()]) {
                let word = sentence.start + word.start..sentence.start + word.end;
                assert!(end <= word.start && !word.is_empty());
                assert_eq!(of_whole.next().as_ref(), Some(&word));
                end = word.end;
                Form::of(rules, text, word.clone());
                let pieces = model.vocabulary().encode(&text[word]).pieces;
                let highest = pieces.iter().max().unwrap();
                assert!(usize::from(*highest) < model.dimensions().vocabulary);
            }
        }
        assert_eq!(of_whole.next(), None);
    }
});
