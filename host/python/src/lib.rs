//! `tagtone._native`, which `python/tagtone/__init__.py` wraps.

#![cfg(feature = "python")]

mod batch;
mod report;

use std::num::NonZero;
use std::path::PathBuf;

use pyo3::exceptions::{PyFileNotFoundError, PyValueError};
use pyo3::prelude::*;
use tagtone::{Error, Kernel, Model, Precision, Settings};

use batch::{Found, FoundOpinion, Question};

/// A loaded model.
#[pyclass(frozen, module = "tagtone._native")]
struct Engine(Model);

#[pymethods]
impl Engine {
    #[staticmethod]
    fn load(
        py: Python<'_>,
        model: PathBuf,
        precision: &str,
        kernel: Option<&str>,
    ) -> PyResult<Self> {
        let settings = settings(precision, kernel)?;
        Self::new(
            py.detach(|| Model::load(&model, settings)),
            &model.display().to_string(),
        )
    }

    #[staticmethod]
    fn from_bytes(blob: &[u8], precision: &str, kernel: Option<&str>) -> PyResult<Self> {
        Self::new(
            Model::from_bytes(blob.to_vec(), settings(precision, kernel)?),
            "the model",
        )
    }

    /// The blob, unless it is built in.
    fn own_bytes(&self) -> Option<&[u8]> {
        self.0.own_bytes()
    }

    #[getter]
    fn name(&self) -> &str {
        self.0.blob().metadata().name
    }

    #[getter]
    fn kernel(&self) -> &'static str {
        self.0.settings().kernel.name()
    }

    fn analyze(
        &self,
        py: Python<'_>,
        texts: Vec<String>,
        threads: Option<NonZero<usize>>,
    ) -> PyResult<Vec<Vec<Found>>> {
        batch::map(py, &texts, threads, |texts| batch::aspects(&self.0, texts))
    }

    #[getter]
    fn topics(&self) -> Vec<&str> {
        self.0.blob().topics().iter().collect()
    }

    fn opinions(
        &self,
        py: Python<'_>,
        texts: Vec<String>,
        threads: Option<NonZero<usize>>,
    ) -> PyResult<Vec<Vec<FoundOpinion>>> {
        batch::map(py, &texts, threads, |texts| batch::opinions(&self.0, texts))
    }

    fn mentions(
        &self,
        py: Python<'_>,
        questions: Vec<Question>,
        threads: Option<NonZero<usize>>,
    ) -> PyResult<Vec<Vec<Found>>> {
        batch::map(py, &questions, threads, |questions| {
            batch::mentions(&self.0, questions)
        })
    }

    fn report(&self, py: Python<'_>, request: report::Request) -> PyResult<report::Written> {
        report::make(py, &self.0, request)
    }
}

impl Engine {
    fn new(loaded: Result<Model, Error>, name: &str) -> PyResult<Self> {
        loaded.map(Self).map_err(|error| {
            let message = format!("cannot load {name}: {error}");
            match error {
                Error::NotFound => PyFileNotFoundError::new_err(message),
                Error::Io(error) => std::io::Error::new(error.kind(), message).into(),
                _ => PyValueError::new_err(message),
            }
        })
    }
}

fn settings(precision: &str, kernel: Option<&str>) -> PyResult<Settings> {
    let mut settings = Settings::default();
    settings.precision = [Precision::Int8, Precision::F16]
        .into_iter()
        .find(|known| known.as_str() == precision)
        .ok_or_else(|| {
            PyValueError::new_err(format!(
                "precision must be 'int8' or 'f16', not {precision:?}"
            ))
        })?;
    if let Some(name) = kernel {
        settings.kernel = Kernel::named(name).ok_or_else(|| {
            let available: Vec<_> = Kernel::available().map(Kernel::name).collect();
            PyValueError::new_err(format!(
                "this CPU has no kernel {name:?}, only {available:?}"
            ))
        })?;
    }
    Ok(settings)
}

/// The review without its HTML.
#[pyfunction]
fn clean(text: &str) -> String {
    tagtone::markup::clean(text).into_owned()
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_function(wrap_pyfunction!(clean, module)?)?;
    module.add_function(wrap_pyfunction!(report::run_command, module)?)?;
    module.add_class::<Engine>()
}
