//! One review, and where it goes.

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Note;
use crate::dates::Reading;
use crate::ratings::Rating;

/// One review, with the cells beside it that the [`Options`](crate::Options) ask for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// The name of its file.
    pub file: Arc<str>,
    /// Its place among its file's records, from 1.
    pub row: usize,
    /// The line on which it starts.
    pub line: usize,
    /// The review as it was written, markup and all.
    pub text: String,
    /// Its cell in the column of groups, if one was named.
    pub group: Option<String>,
    /// Its date, if it has one. The summary's [`Calendar`](crate::dates::Calendar) gives the day.
    pub date: Option<Reading>,
    /// Its rating, if it has one. The summary's [`Scale`](crate::ratings::Scale) gives the stars.
    pub rating: Option<Rating>,
    /// The names of the kept columns.
    pub names: Arc<[String]>,
    /// Its cells in them.
    pub values: Vec<Value>,
}

impl Record {
    /// About how many bytes of text it holds.
    pub fn size(&self) -> usize {
        let kept = self.values.iter().map(|value| cell_text(value).len());
        self.text.len() + self.group.as_ref().map_or(0, String::len) + kept.sum::<usize>()
    }
}

/// A value as a table's cell would hold it.
pub fn cell_text(value: &Value) -> Cow<'_, str> {
    match value {
        Value::Null => "".into(),
        Value::String(text) => text.into(),
        value => value.to_string().into(),
    }
}

/// Why a [`Sink`] refuses a record.
pub type SinkError = Box<dyn std::error::Error + Send + Sync>;

/// Where records go, in order.
pub trait Sink {
    /// An error makes the record a bad row.
    fn check(&mut self, _record: &Record) -> Result<(), SinkError> {
        Ok(())
    }

    /// An error ends the reading.
    fn take(&mut self, record: Record) -> Result<(), SinkError>;

    /// Hears each note as it is made. The [`Summary`](crate::Summary) has them all.
    fn note(&mut self, _note: &Note) {}

    /// Hears that the file was read whole before its first record, so its bytes show no progress.
    fn read_whole(&mut self) {}

    /// Hears that a file has no more records, even if an error ended it.
    fn end_file(&mut self) -> Result<(), SinkError> {
        Ok(())
    }
}

impl Sink for Vec<Record> {
    fn take(&mut self, record: Record) -> Result<(), SinkError> {
        self.push(record);
        Ok(())
    }
}
