//! `tagtone._native`, which `python/tagtone/__init__.py` wraps. Options and answers cross as JSON.

#![cfg(feature = "python")]

mod arrow;
mod engine;
mod failure;
mod report;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use pyo3::prelude::*;
use tagtone::language::Usual;

/// The tag of the language that the first of these reviews are mostly in.
#[pyfunction]
fn usual_language(texts: Vec<String>) -> &'static str {
    Usual::of(texts.iter().map(String::as_str)).tag()
}

/// The review without its HTML.
#[pyfunction]
fn clean(text: &str) -> String {
    tagtone::markup::clean(text).into_owned()
}

/// Runs a command line, whose first word is the program's name, and gives its exit status.
#[pyfunction]
fn run_command(py: Python<'_>, words: Vec<OsString>) -> u8 {
    let code = py.detach(|| tagtone::commands::run(words));
    // Python's exit would not flush it. The command has told of any failure to write.
    io::stdout().flush().ok();
    (0..=u8::MAX)
        .find(|&number| ExitCode::from(number) == code)
        .unwrap_or(1)
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_function(wrap_pyfunction!(clean, module)?)?;
    module.add_function(wrap_pyfunction!(usual_language, module)?)?;
    module.add_function(wrap_pyfunction!(run_command, module)?)?;
    module.add_function(wrap_pyfunction!(report::report, module)?)?;
    module.add_class::<engine::Engine>()
}
