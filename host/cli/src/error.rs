//! Why a model could not be loaded.

/// Why a model could not be loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// It is neither a built-in model nor a file.
    #[error(
        "there is no such file, and the built-in models are: {}",
        built_in_names()
    )]
    NotFound,
    /// Its file could not be read.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// Its bytes are not a model that this version can run.
    #[error(transparent)]
    Blob(#[from] tagtone_core::Error),
}

impl From<tagtone_engine::Error> for Error {
    fn from(error: tagtone_engine::Error) -> Self {
        match error {
            tagtone_engine::Error::NotFound => Self::NotFound,
            tagtone_engine::Error::Io(error) => Self::Io(error),
            tagtone_engine::Error::Blob(error) => Self::Blob(error),
            other => Self::Io(std::io::Error::other(other)),
        }
    }
}

fn built_in_names() -> String {
    let names: Vec<_> = tagtone_models::ALL.iter().map(|(name, _)| *name).collect();
    names.join(", ")
}
