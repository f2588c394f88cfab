//! The report, for `_report.py`.

use std::fs::File;
use std::io;
use std::num::NonZero;
use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyCapsule;
use tagtone_exports::{Reader, Sink};
use tagtone_report::{Format, Job, Request, TOP, terminal};

use crate::arrow;
use crate::engine::Engine;
use crate::failure::{Failure, of_file, watcher, wrong_value};

/// What messages call one.
const FRAME: &str = "DataFrame";

#[derive(FromPyObject)]
pub enum Reviews<'py> {
    Files(Vec<PathBuf>),
    Arrow(Bound<'py, PyCapsule>),
    /// A header, then rows.
    Cells(Vec<Vec<String>>),
}

type Table = Box<dyn Iterator<Item = io::Result<Vec<String>>> + Send>;

/// The page, the JSON, the two CSV tables and the terminal's text, then the warnings.
#[pyfunction]
pub fn report(
    py: Python<'_>,
    engine: &Engine,
    reviews: Reviews<'_>,
    options: &str,
    threads: Option<NonZero<usize>>,
) -> PyResult<(Vec<String>, Vec<String>)> {
    let options = serde_json::from_str(options).map_err(wrong_value)?;
    let (paths, table): (_, Option<Table>) = match reviews {
        Reviews::Files(paths) => (paths, None),
        Reviews::Arrow(stream) => (Vec::new(), Some(Box::new(arrow::rows(&stream)?))),
        Reviews::Cells(rows) => (Vec::new(), Some(Box::new(rows.into_iter().map(Ok)))),
    };
    let files = move |reader: &mut Reader, sink: &mut dyn Sink| {
        for path in paths {
            let name = path.display().to_string();
            let file = File::open(path).map_err(|error| of_file(&name, error))?;
            reader.read(&name, file, sink)?;
        }
        Ok(table.map_or(Ok(()), |rows| reader.read_table(FRAME, rows, sink))?)
    };
    let written = py.detach(|| {
        let (mut request, mut watch) = (Request::from_json(options)?, watcher());
        request.language = engine.language;
        let report =
            Job::new(request)?.run(files, &engine.router, threads, || watch().map_err(Failure))?;
        let mut texts = Vec::new();
        for format in [Format::Html, Format::Json, Format::Csv, Format::FindingsCsv] {
            texts.push(format.write(&report)?);
        }
        texts.push(terminal(&report, TOP));
        let warnings = report.summary().warnings().map(String::from);
        Ok((texts, warnings.chain(report.unread()).collect()))
    });
    written.map_err(|Failure(error)| error)
}
