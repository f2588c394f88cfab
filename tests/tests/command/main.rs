//! The `tagtone` command as a user runs it.

mod ccg;
mod dates;
mod exports;
mod input;
mod lexicon;
mod models;
mod output;
mod report;
mod shipped;
mod tools;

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
