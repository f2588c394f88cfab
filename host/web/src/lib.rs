//! The WebAssembly module under the browser's page and the npm package. `cargo xtask web` builds it.
//!
//! Values cross as JSON, in the shapes of `npm/types.ts`. A batch crosses as bytes that JavaScript
//! only carries, from a [`job::Job`] to any worker's [`model::Model`] and back.

mod answer;
pub mod job;
pub mod model;
pub mod preview;
mod request;

use wasm_bindgen::JsError;

/// An error as JavaScript throws it, in the command's words.
fn thrown(error: impl Into<anyhow::Error>) -> JsError {
    JsError::new(&format!("{:#}", error.into()))
}

fn json(value: &impl serde::Serialize) -> Result<String, JsError> {
    serde_json::to_string(value).map_err(thrown)
}
