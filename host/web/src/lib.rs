//! The WebAssembly module under the browser's page and the npm package. `cargo xtask web` builds it.
//!
//! Values cross as JSON, in the shapes of `npm/types.ts`. A batch crosses as bytes that JavaScript
//! only carries, from a [`job::Job`] to any worker's [`model::Model`] and back.

pub mod job;
pub mod model;
pub mod preview;

use tagtone_report::Request;
use wasm_bindgen::JsError;

fn json(value: &impl serde::Serialize) -> Result<String, JsError> {
    Ok(serde_json::to_string(value)?)
}

/// From `ReportOptions`.
fn request(options: &str) -> Result<Request, JsError> {
    Ok(Request::from_json(serde_json::from_str(options)?)?)
}
