//! The `tagtone` command as a user runs it.

mod ccg;
mod columns;
mod dates;
mod destination;
mod eval;
mod exports;
mod input;
mod json;
mod languages;
mod lexicon;
mod model_header;
mod models;
mod opinions;
mod output;
mod report;
mod shipped;
mod stored;
mod themes;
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

fn opinions(review: &serde_json::Value) -> &[serde_json::Value] {
    review["opinions"].as_array().unwrap()
}

/// The text from a place's `start` to its `end`.
fn slice(text: &str, unit: &str, place: &serde_json::Value) -> String {
    let [start, end] = ["start", "end"].map(|key| place[key].as_u64().unwrap() as usize);
    match unit {
        "chars" => text.chars().take(end).skip(start).collect(),
        "bytes" => text[start..end].into(),
        _ => String::from_utf16(&Vec::from_iter(text.encode_utf16())[start..end]).unwrap(),
    }
}

/// One that also holds `opinions.tagtone`, a random model with an opinion head.
fn opinionated() -> Sandbox {
    let sandbox = Sandbox::default();
    sandbox.write(
        "opinions.tagtone",
        tagtone_tests::random_opinion_blob(tagtone_tests::TOY, 1),
    );
    sandbox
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
