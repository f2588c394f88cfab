//! Why a file could not be read.

use std::path::PathBuf;

/// The largest file that is read, after unpacking. The public sets are under 10 MB.
pub const MAX_FILE_BYTES: u64 = 500_000_000;

/// Why a file could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The system could not read it.
    #[error("{}: {}", .0.display(), .1)]
    Io(PathBuf, std::io::Error),
    /// It is, or unpacks to, more than [`MAX_FILE_BYTES`].
    #[error("{}: larger than the limit of {} MB", .0.display(), MAX_FILE_BYTES / 1_000_000)]
    TooLarge(PathBuf),
    /// It holds no labelled text.
    #[error("{}: holds no labelled text", .0.display())]
    Empty(PathBuf),
    /// One of its lines is wrong.
    #[error("{}:{}: {}", .0.display(), .1.line, .1.cause)]
    Line(PathBuf, Fault),
}

/// What is wrong with a line.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct Fault {
    /// The line, counted from 1.
    pub line: usize,
    /// The cause, in words.
    pub cause: String,
}
