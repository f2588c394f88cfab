//! A review's answer beside its place in the input. The JSON fields are these structs' own.

use serde::{Serialize, Serializer};
use serde_json::Value;
use tagtone_engine::Query;
use tagtone_engine::presented::{Answer, Attended, Reasons};
use tagtone_exports::Record;

/// What to write, and how.
#[derive(Clone, Copy)]
pub struct Detail<'a> {
    pub query: &'a Query,
    pub names_files: bool,
    pub bom: bool,
    pub rows: Rows,
    /// Whether CSV has a column for the language: only if that chose the model.
    pub language: bool,
}

/// What each row of CSV holds.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Rows {
    /// An aspect and its polarity.
    Aspects,
    /// An opinion: its words, polarity and topic, and the aspect that it is about.
    Opinions,
}

#[derive(Serialize)]
pub struct Review<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) file: Option<&'a str>,
    pub(super) row: usize,
    pub(super) text: &'a str,
    #[serde(flatten)]
    pub(super) answer: Answer<'a>,
    #[serde(skip_serializing_if = "Columns::is_empty")]
    pub(super) columns: Columns<'a>,
}

/// The input's columns that are carried along.
pub(super) struct Columns<'a> {
    pub(super) names: &'a [String],
    pub(super) values: &'a [Value],
}

impl Columns<'_> {
    fn is_empty(&self) -> bool {
        self.names.is_empty()
    }
}

impl Serialize for Columns<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.names.iter().zip(self.values))
    }
}

impl<'a> Review<'a> {
    pub fn new(record: &'a Record, answer: Answer<'a>, detail: Detail) -> Self {
        Self {
            file: detail.names_files.then_some(&record.file),
            row: record.row,
            text: &record.text,
            answer,
            columns: Columns {
                names: &record.names,
                values: &record.values,
            },
        }
    }
}

/// Such as `rude|N/N 0.62, but|conj 0.10`.
pub(super) fn attends_in_words(reasons: &Reasons<'_>) -> String {
    let describe = |attended: &Attended<'_>| match attended.supertag {
        Some(supertag) => format!("{}|{supertag} {:.2}", attended.word, attended.weight),
        None => format!("{} {:.2}", attended.word, attended.weight),
    };
    Vec::from_iter(reasons.attends.iter().map(describe)).join(", ")
}
