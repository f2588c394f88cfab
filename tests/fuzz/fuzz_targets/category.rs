//! Any text is refused or prints back, and any sequence of categories can be given to the chart.

#![no_main]

use tagtone_core::ccg::{CategoryBuf, Chart, Grammar, Item, Notation};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut parsed = Vec::new();
    for line in text.lines() {
        match CategoryBuf::parse(line) {
            Ok(category) => parsed.push(category),
            Err(error) => assert!(line.is_char_boundary(error.position)),
        }
    }
    for category in &parsed {
        for notation in [Notation::Ccgbank, Notation::Pmb] {
            let printed = category.as_category().display(notation).to_string();
            assert_eq!(CategoryBuf::parse(&printed).as_ref(), Ok(category));
        }
    }
    let words: Vec<_> = parsed
        .iter()
        .take(8)
        .map(CategoryBuf::as_category)
        .collect();
    let mut memory = [Item::EMPTY; 200];
    if let Ok(chart) = Chart::parse(Grammar::default(), &words, &mut memory) {
        assert!(
            chart
                .derivations()
                .all(|root| root.span() == (0..words.len()))
        );
    }
});
