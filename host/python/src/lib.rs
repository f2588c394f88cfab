//! `tagtone._native`, which `python/tagtone/__init__.py` wraps.

#![cfg(feature = "python")]

mod batch;
mod report;

use std::num::NonZero;
use std::path::PathBuf;

use pyo3::exceptions::{PyFileNotFoundError, PyValueError};
use pyo3::prelude::*;
use tagtone::language::Language;
use tagtone::{Error, Kernel, Model, Precision, Router, Settings};

use batch::{Found, FoundOpinion, Question};

/// A loaded model, or the built-in ones together.
#[pyclass(frozen, module = "tagtone._native")]
struct Engine(Router);

#[pymethods]
impl Engine {
    #[staticmethod]
    fn load(
        py: Python<'_>,
        model: Option<PathBuf>,
        precision: &str,
        kernel: Option<&str>,
        language: Option<&str>,
    ) -> PyResult<Self> {
        let settings = settings(precision, kernel)?;
        let Some(model) = model else {
            return Self::new(py.detach(|| tagtone::router(settings)), "small", language);
        };
        let loaded = py.detach(|| Model::load(&model, settings));
        Self::new(
            loaded.map(Router::from),
            &model.display().to_string(),
            language,
        )
    }

    #[staticmethod]
    fn from_bytes(blob: &[u8], precision: &str, language: Option<&str>) -> PyResult<Self> {
        let loaded = Model::from_bytes(blob.to_vec(), settings(precision, None)?);
        Self::new(loaded.map(Router::from), "the model", language)
    }

    /// The blob, unless it is built in.
    fn own_bytes(&self) -> Option<&[u8]> {
        self.0.first().own_bytes()
    }

    #[getter]
    fn name(&self) -> &str {
        self.0.first().blob().metadata().name
    }

    #[getter]
    fn kernel(&self) -> &'static str {
        self.0.first().settings().kernel.name()
    }

    fn analyze(
        &self,
        py: Python<'_>,
        texts: Vec<String>,
        usual: &str,
        threads: Option<NonZero<usize>>,
    ) -> PyResult<Vec<Vec<Found>>> {
        batch::map(py, &self.0, &texts, parse(usual)?, threads, batch::aspects)
    }

    #[getter]
    fn topics(&self) -> Vec<&str> {
        self.0.first().blob().topics().iter().collect()
    }

    fn opinions(
        &self,
        py: Python<'_>,
        texts: Vec<String>,
        usual: &str,
        threads: Option<NonZero<usize>>,
    ) -> PyResult<Vec<Vec<FoundOpinion>>> {
        batch::map(py, &self.0, &texts, parse(usual)?, threads, batch::opinions)
    }

    fn mentions(
        &self,
        py: Python<'_>,
        questions: Vec<Question>,
        usual: &str,
        threads: Option<NonZero<usize>>,
    ) -> PyResult<Vec<Vec<Found>>> {
        batch::map(
            py,
            &self.0,
            &questions,
            parse(usual)?,
            threads,
            batch::mentions,
        )
    }

    fn languages(
        &self,
        py: Python<'_>,
        texts: Vec<String>,
        usual: &str,
    ) -> PyResult<Vec<&'static str>> {
        let usual = parse(usual)?;
        let tag = |text: &String| self.0.language(text, usual).tag();
        Ok(py.detach(|| texts.iter().map(tag).collect()))
    }

    fn report(&self, py: Python<'_>, request: report::Request) -> PyResult<report::Written> {
        report::make(py, &self.0, request)
    }
}

impl Engine {
    fn new(loaded: Result<Router, Error>, name: &str, language: Option<&str>) -> PyResult<Self> {
        let router = loaded.map_err(|error| {
            let message = format!("cannot load {name}: {error}");
            match error {
                Error::NotFound => PyFileNotFoundError::new_err(message),
                Error::Io(error) => std::io::Error::new(error.kind(), message).into(),
                _ => PyValueError::new_err(message),
            }
        })?;
        let router = router.in_language(language.map(parse).transpose()?);
        router
            .map(Self)
            .map_err(|error| PyValueError::new_err(error.to_string()))
    }
}

fn parse(language: &str) -> PyResult<Language> {
    language.parse().map_err(PyValueError::new_err)
}

/// The tag of the language that the first of these reviews are mostly in.
#[pyfunction]
fn usual_language(texts: Vec<String>) -> &'static str {
    tagtone_engine::usual_language(texts.iter().map(String::as_str)).tag()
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
    module.add("FIRST_ROWS", tagtone_engine::FIRST_ROWS)?;
    module.add_function(wrap_pyfunction!(clean, module)?)?;
    module.add_function(wrap_pyfunction!(usual_language, module)?)?;
    module.add_function(wrap_pyfunction!(report::run_command, module)?)?;
    module.add_class::<Engine>()
}
