//! A model, for single texts and for a job's batches.

use serde_json::json;
use tagtone_core::{Blob, Error};
use tagtone_engine::{Router, Settings};
use wasm_bindgen::prelude::*;

use crate::answer::Presenter;
use crate::job::Batch;
use crate::{json, thrown};

/// A model that is ready to run.
#[wasm_bindgen]
pub struct Model(Router);

#[wasm_bindgen]
impl Model {
    /// From the contents of a `.tagtone` file.
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: Vec<u8>) -> Result<Model, JsError> {
        let model = tagtone_engine::Model::from_bytes(bytes, Settings::default());
        model.map(|model| Self(model.into())).map_err(thrown)
    }

    /// A `ModelInfo`.
    pub fn info(&self) -> Result<String, JsError> {
        let blob = self.0.first().blob();
        json(&json!({
            "name": blob.metadata().name,
            "checksum": format!("{:08x}", blob.checksum()),
            "kernel": self.0.first().settings().kernel.name(),
            "topics": Vec::from_iter(blob.topics().iter()),
            "languages": Vec::from_iter(blob.languages()),
        }))
    }

    /// An `Answer` for each text.
    pub fn analyze(&self, texts: Vec<String>) -> Result<String, JsError> {
        let found = self
            .0
            .first()
            .answer_batch(texts.iter().map(String::as_str));
        let answers = texts.iter().zip(&found);
        let answers =
            answers.map(|(text, found)| Presenter::new(text).answer(self.0.first(), found));
        json(&Vec::from_iter(answers))
    }

    /// The `Aspect` at a term's first mention, or null.
    pub fn polarity(&self, text: &str, term: &str) -> Result<String, JsError> {
        let found = self.0.first().polarity(text, term);
        json(&found.map(|aspect| Presenter::new(text).aspect(&aspect)))
    }

    /// From what `Job.nextBatch` gave to what `Job.collect` takes.
    pub fn work(&self, batch: &[u8]) -> Result<Vec<u8>, JsError> {
        let (records, mut criteria): Batch = serde_json::from_slice(batch).map_err(thrown)?;
        // A model that names no language may read any.
        criteria.leaves_out_unread = self.0.first().blob().languages().next().is_some();
        serde_json::to_vec(&tagtone_report::analyze(&self.0, records, criteria)).map_err(thrown)
    }
}

/// Whether a file that starts with these bytes is meant as a model.
#[wasm_bindgen(js_name = isModel)]
pub fn is_model(start: &[u8]) -> bool {
    Blob::parse(start).err() != Some(Error::NotABlob)
}
