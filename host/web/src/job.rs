//! From files to a report. Every file is read first, so that a bad row is told before the slow work.

use serde_json::json;
use tagtone_engine::language::Language;
use tagtone_report::{Analysed, Format};
use wasm_bindgen::prelude::*;

use crate::{json, request};

/// Hands out batches, and takes them back in any order.
#[wasm_bindgen]
pub struct Job(Option<tagtone_report::Job>);

#[wasm_bindgen]
impl Job {
    /// With `ReportOptions`.
    #[wasm_bindgen(constructor)]
    pub fn new(options: &str) -> Result<Job, JsError> {
        Ok(Self(Some(tagtone_report::Job::new(request(options)?)?)))
    }

    fn job(&mut self) -> Result<&mut tagtone_report::Job, JsError> {
        self.0.as_mut().ok_or_else(finished)
    }

    /// Reads one more file.
    pub fn read(&mut self, name: &str, bytes: &[u8]) -> Result<(), JsError> {
        Ok(self.job()?.read(name, bytes)?)
    }

    /// A `Reading`, with the languages of the reviews that have been collected.
    pub fn reading(&mut self) -> Result<String, JsError> {
        let (summary, counts) = (self.job()?.summary()?, self.job()?.languages().ranked());
        let others = counts
            .iter()
            .filter(|count| count.language != Language::ENGLISH.tag());
        let others = others.map(|count| json!({"language": count.name, "tag": count.language, "reviews": count.reviews}));
        json(&json!({
            "reviews": summary.reviews,
            "otherLanguages": Vec::from_iter(others),
            "warnings": Vec::from_iter(summary.warnings()),
        }))
    }

    /// The next batch for `Model.work`, while there is one.
    #[wasm_bindgen(js_name = nextBatch)]
    pub fn next_batch(&mut self) -> Result<Option<Vec<u8>>, JsError> {
        let batch = self.job()?.next_batch();
        Ok(batch.as_ref().map(serde_json::to_vec).transpose()?)
    }

    /// Takes what `Model.work` gave, and says how many reviews that was.
    pub fn collect(&mut self, worked: &[u8]) -> Result<usize, JsError> {
        let reviews: Vec<Analysed> = serde_json::from_slice(worked)?;
        let count = reviews.len();
        self.job()?.collect(reviews)?;
        Ok(count)
    }

    /// Once every batch is back: the page, the JSON, the findings and the aspects, then each warning.
    pub fn finish(&mut self) -> Result<Vec<String>, JsError> {
        let (report, mut texts) = (self.0.take().ok_or_else(finished)?.finish()?, Vec::new());
        for format in [Format::Html, Format::Json, Format::FindingsCsv, Format::Csv] {
            texts.push(format.write(&report)?);
        }
        texts.extend(report.summary().warnings().map(String::from));
        Ok(texts)
    }
}

fn finished() -> JsError {
    JsError::new("the job is finished")
}
