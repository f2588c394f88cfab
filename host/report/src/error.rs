//! Why a report could not be made.

use std::io;

/// Why a report could not be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An option has a wrong name or value.
    #[error("the option {name}: {cause}")]
    Option {
        /// As it was given.
        name: String,
        /// What is wrong with it.
        cause: String,
    },
    /// A file of reviews or of rules is not as it should be.
    #[error(transparent)]
    Input(#[from] tagtone_exports::Error),
    /// A file could not be opened, or the reviews kept, or a thread started.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The file of topics, of this name, has none.
    #[error("{0}: has no topic; write lines such as \"luggage: bag, lost my suitcase\"")]
    NoTopics(String),
    /// Nothing was read.
    #[error("there are no reviews to report on")]
    NoReviews,
    /// Every review was left out. It lists their languages.
    #[error(
        "no model reads the language of these reviews ({0}); if that is misjudged, name their language"
    )]
    Unread(String),
}

/// Puts words before an error's own, and keeps its kind.
pub fn explained(words: &str) -> impl Fn(io::Error) -> io::Error {
    move |error| io::Error::new(error.kind(), format!("{words}: {error}"))
}
