//! Prints what a model reads, for feeding the same input to another engine:
//!
//!     cargo run -p tagtone-core --example pieces -- MODEL < reviews.txt
//!
//! Each sentence takes two lines: its text, then its words as `START:END:CASE:ID,ID`.

use std::error::Error;
use std::{env, fs, io};

use tagtone_core::Blob;

fn main() -> Result<(), Box<dyn Error>> {
    let bytes = fs::read(env::args_os().nth(1).ok_or("name a model")?)?;
    let blob = Blob::parse(&bytes)?;
    let (vocabulary, rules) = (blob.vocabulary(), blob.text_rules());
    let text = io::read_to_string(io::stdin())?;
    for sentence in rules.sentences(&text).map(|range| &text[range]) {
        let described = rules.words(sentence).map(|range| {
            let word = vocabulary.encode(&sentence[range.clone()]);
            let ids: Vec<_> = word.pieces.iter().map(u16::to_string).collect();
            format!(
                "{}:{}:{}:{}",
                range.start,
                range.end,
                word.case as u8,
                ids.join(",")
            )
        });
        println!("{sentence}\n{}", described.collect::<Vec<_>>().join(" "));
    }
    Ok(())
}
