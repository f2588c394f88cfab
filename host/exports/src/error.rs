//! Why an export could not be read.

use std::fmt;

/// Why an export could not be read. It prints as `file:line: cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// The file, unless the fault lies with all of them or with an option.
    pub file: Option<String>,
    /// The line or the worksheet's row, from 1, if the fault has one.
    pub line: Option<usize>,
    /// What is wrong, and what would mend it.
    pub cause: String,
}

impl Error {
    pub(crate) fn new(cause: impl ToString) -> Self {
        Self {
            file: None,
            line: None,
            cause: cause.to_string(),
        }
    }

    pub(crate) fn within(file: &str, error: &anyhow::Error) -> Self {
        let line = error.downcast_ref::<Place>().map(|place| place.0);
        let causes = error.chain().map(ToString::to_string);
        let causes: Vec<_> = causes.filter(|cause| !cause.is_empty()).collect();
        Self {
            file: Some(file.into()),
            line,
            cause: causes.join(": "),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(formatter, "{file}:{line}: ")?,
            (Some(file), None) => write!(formatter, "{file}: ")?,
            (None, _) => {}
        }
        formatter.write_str(&self.cause)
    }
}

impl std::error::Error for Error {}

/// The context of an error that lies on this line. It adds no words of its own.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place(pub(crate) usize);

impl fmt::Display for Place {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        Ok(())
    }
}
