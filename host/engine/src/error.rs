//! Why a model could not be loaded, or cannot do what was asked.

use tagtone_core::Kernel;

/// Why a model could not be loaded, or cannot do what was asked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// It is neither a built-in model nor a file.
    #[cfg(feature = "built-in")]
    #[error(
        "there is no such file, and the built-in models are: {}",
        crate::built_in_names()
    )]
    NotFound,
    /// Its file could not be read.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// Its bytes are not a model that this version can run.
    #[error(transparent)]
    Blob(#[from] tagtone_core::Error),
    /// The language of this name was asked for.
    #[error("no built-in model reads {0}")]
    Language(&'static str),
    /// The kernel of this name was.
    #[error("this CPU cannot run the {0} kernel; it can run {kernels}", kernels = available_kernels())]
    Kernel(String),
    /// The precision of this name was.
    #[error("precision must be int8 or f16, not {0:?}")]
    Precision(String),
    /// Theme vectors were asked of the model of this name.
    #[error("the model {0:?} has no theme head, so it gives no theme vectors")]
    NoThemes(String),
    /// This was given as a confidence.
    #[error("{0} is not a number from 0 to 1, such as 0.8")]
    Confidence(String),
}

fn available_kernels() -> String {
    Vec::from_iter(Kernel::available().map(Kernel::name)).join(", ")
}
