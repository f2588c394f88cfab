//! Why a model could not be loaded.

/// Why a model could not be loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// It is neither one of the named models nor a file.
    #[error("there is no such model or file")]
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
}
