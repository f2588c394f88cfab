//! The slow step, from records to their mentions. Batches can take it on any thread or worker.

use serde::{Deserialize, Serialize};
use tagtone_engine::{Model, language, markup};
use tagtone_exports::Record;

/// How to analyse the reviews.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Criteria {
    /// Whether quotations keep their `<br>` and `&amp;`.
    pub keep_markup: bool,
    /// What is less confident is left out.
    pub min_confidence: f32,
}

/// A record and what the model found in it, for a [`Collector`](crate::Collector).
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Analysed {
    pub(crate) record: Record,
    pub(crate) looks_foreign: bool,
    /// Each aspect's start, end and place in `Polarity::ALL`.
    pub(crate) aspects: Vec<(usize, usize, usize)>,
}

/// Analyses one batch on the caller's thread.
pub fn analyze(model: &Model, mut records: Vec<Record>, criteria: Criteria) -> Vec<Analysed> {
    if !criteria.keep_markup {
        for record in &mut records {
            record.text = markup::clean(&record.text).into_owned();
        }
    }
    let answers = model.answer_batch(records.iter().map(|record| &*record.text));
    let answers = answers
        .into_iter()
        .map(|answer| answer.confident(criteria.min_confidence));
    let analysed = records
        .into_iter()
        .zip(answers)
        .map(|(record, answer)| Analysed {
            looks_foreign: language::looks_foreign(&record.text),
            record,
            aspects: answer
                .aspects
                .iter()
                .map(|aspect| (aspect.start, aspect.end, aspect.polarity as usize))
                .collect(),
        });
    analysed.collect()
}
