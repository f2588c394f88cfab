//! The `tagtone` command as a user runs it.

mod ccg;
mod columns;
mod dates;
mod destination;
mod exports;
mod input;
mod json;
mod lexicon;
mod models;
mod output;
mod report;
mod shipped;
mod tools;
mod workbooks;

use tagtone_tests::{Run, Sandbox};

const ANALYZE: &str = "analyze --model toy.tagtone";
const TO_JSON: &str = "analyze --model toy.tagtone --format jsonl";

/// Awkward reviews, none of them blank.
fn reviews(count: usize) -> Vec<String> {
    let rng = &mut fastrand::Rng::with_seed(1);
    let review = |index| format!("Pizza {}", tagtone_tests::random_text(rng, index % 23));
    (0..count).map(review).collect()
}

fn aspects(review: &serde_json::Value) -> &[serde_json::Value] {
    review["aspects"].as_array().unwrap()
}

/// Analyses a file whose name starts `arguments`.
fn analyze(arguments: &str, contents: impl AsRef<[u8]>) -> Run {
    let sandbox = Sandbox::default();
    sandbox.write(arguments.split(' ').next().unwrap(), contents);
    sandbox.run(&format!("{TO_JSON} {arguments}"))
}

fn texts(run: &Run) -> Vec<String> {
    run.json()
        .iter()
        .map(|review| review["text"].as_str().unwrap().into())
        .collect()
}
