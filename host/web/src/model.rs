//! A model, for single texts and for a job's batches.

use serde_json::json;
use tagtone_core::{Blob, Error};
use tagtone_engine::language::Usual;
use tagtone_engine::offsets::{Cursor, Unit};
use tagtone_engine::{Query, Router, Settings};
use tagtone_report::Batch;
use wasm_bindgen::prelude::*;

use crate::json;

/// A model that is ready to run.
#[wasm_bindgen]
pub struct Model(Router);

#[wasm_bindgen]
impl Model {
    /// From the contents of a `.tagtone` file: the built-in one, or the user's choice.
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: Vec<u8>, is_built_in: bool) -> Result<Model, JsError> {
        let model = tagtone_engine::Model::from_bytes(bytes, Settings::default())?;
        Ok(Self(if is_built_in {
            Router::automatic(model)
        } else {
            model.into()
        }))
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
        let (texts, query) = (|| texts.iter().map(String::as_str), Query::default());
        let usual = Usual::of(texts());
        let found = self.0.analyze(texts().map(|text| (text, usual)), &query);
        json(&Vec::from_iter(found.iter().map(|found| {
            let mut answer = found.present(&query, Unit::Utf16);
            answer.opinions.get_or_insert_default();
            answer
        })))
    }

    /// The `Aspect` at a term's first mention, or null.
    pub fn polarity(&self, text: &str, term: &str) -> Result<String, JsError> {
        let found = self.0.first().polarity(text, term);
        json(&found.map(|aspect| Cursor::new(text, Unit::Utf16).present(&aspect)))
    }

    /// From what `Job.nextBatch` gave to what `Job.collect` takes.
    pub fn work(&self, batch: &[u8]) -> Result<Vec<u8>, JsError> {
        let batch: Batch = serde_json::from_slice(batch)?;
        Ok(serde_json::to_vec(&batch.analyze(&self.0))?)
    }
}

/// Whether a file that starts with these bytes is meant as a model.
#[wasm_bindgen(js_name = isModel)]
pub fn is_model(start: &[u8]) -> bool {
    Blob::parse(start).err() != Some(Error::NotABlob)
}
