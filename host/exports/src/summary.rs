//! What reading found, beside the records.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::dates::Calendar;
use crate::ratings::Scale;

/// What is known once every file has been read.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    /// The records that were passed on.
    pub reviews: u64,
    /// Those among them with no text.
    pub empty: u64,
    /// Those among them with no date, if their file has a column of dates.
    pub undated: u64,
    /// The bad rows that were passed over.
    pub skipped: u64,
    /// How the records' dates are to be read.
    pub calendar: Calendar,
    /// The scale of their ratings.
    pub scale: Scale,
    /// One for each file, in order.
    pub files: Vec<Layout>,
    /// What the user should be told, in order.
    pub notes: Vec<Note>,
}

/// The columns of one file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Layout {
    /// The file's name.
    pub file: String,
    /// The name of each column or key, empty if it has none. Plain text has no columns.
    pub columns: Vec<String>,
    /// The first cell of each that is not empty, or its start.
    pub examples: Vec<String>,
    /// The indices of those that hold the review.
    pub review: Vec<usize>,
    /// That of the dates, named or found.
    pub date: Option<usize>,
    /// That of the ratings.
    pub rating: Option<usize>,
}

impl Layout {
    /// What names a column in an option. A name finds its column in further files too, but only a
    /// number tells namesakes apart.
    pub fn key(&self, index: usize) -> String {
        let name = &self.columns[index];
        match !name.is_empty() && self.columns.iter().filter(|other| *other == name).count() == 1 {
            true => name.clone(),
            false => (index + 1).to_string(),
        }
    }
}

impl Summary {
    /// Adds a note of what the result may lack.
    pub fn warn(&mut self, message: String) {
        let kind = NoteKind::Warning;
        self.notes.push(Note { kind, message });
    }

    /// The notes that are no mere choices.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        let warnings = self
            .notes
            .iter()
            .filter(|note| note.kind != NoteKind::Choice);
        warnings.map(|note| &*note.message)
    }
}

/// Something that the user should be told.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Note {
    /// How much it matters.
    pub kind: NoteKind,
    /// One line, which names the file if it is about one.
    pub message: String,
}

/// How much a [`Note`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum NoteKind {
    /// A sheet, header or column was chosen.
    Choice,
    /// One of the first bad rows was skipped.
    Skipped,
    /// The result may lack something that the user expects in it.
    Warning,
}

impl fmt::Display for Note {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}
