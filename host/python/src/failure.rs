//! The libraries' errors, and Ctrl-C, as Python's exceptions.

use std::fmt::Display;
use std::io;
use std::time::{Duration, Instant};

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use tagtone_report::Error;

/// Each check takes the GIL.
const SIGNAL_CHECKS: Duration = Duration::from_millis(50);

pub fn wrong_value(error: impl Display) -> PyErr {
    PyValueError::new_err(error.to_string())
}

/// Whatever ends a report.
pub struct Failure(pub PyErr);

impl<E: Into<Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self(match error.into() {
            Error::Io(error) => error.into(),
            Error::Option { name, cause } if cause.starts_with("unknown field") => {
                PyTypeError::new_err(format!(
                    "report() got an unexpected keyword argument '{name}'"
                ))
            }
            error => wrong_value(error),
        })
    }
}

/// An error of the same kind, and so of the same class, with the name of its file.
pub fn of_file(name: &str, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{name}: {error}"))
}

/// To be called between batches, without the GIL. It fails after Ctrl-C.
pub fn watcher() -> impl FnMut() -> PyResult<()> {
    let mut checked = Instant::now();
    move || {
        if checked.elapsed() >= SIGNAL_CHECKS {
            Python::attach(|py| py.check_signals())?;
            checked = Instant::now();
        }
        Ok(())
    }
}
