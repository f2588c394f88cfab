//! Passes records on, each with the usual language of its file.

use std::sync::Arc;

use tagtone_engine::FirstRows;
use tagtone_engine::language::Language;
use tagtone_exports::Record;

/// A record, and the usual language of its file.
pub type Row = (Record, Language);

/// Stands between the reader and the work, and holds each file's first records until their language is known.
#[derive(Default)]
pub struct Rows {
    first_rows: FirstRows<Record>,
    last: Option<(Arc<str>, usize)>,
}

impl Rows {
    /// Takes the next record, and gives those that may go on. An `urgent` one is never held.
    pub fn add(&mut self, record: Record, urgent: bool) -> impl Iterator<Item = Row> {
        let last = self.last.replace((record.file.clone(), record.row));
        let is_new_file = last.is_some_and(|(file, row)| file != record.file || row >= record.row);
        let earlier = is_new_file.then(|| self.first_rows.end());
        let own = self.first_rows.add(record, |record| &record.text, urgent);
        earlier.into_iter().flatten().chain(own)
    }

    /// Gives those that are still held when the reading ends.
    pub fn end(&mut self) -> impl Iterator<Item = Row> + use<> {
        self.first_rows.end()
    }

    /// The same for records that are all at hand.
    pub fn all(records: impl IntoIterator<Item = Record>) -> Vec<Row> {
        let (mut rows, mut all) = (Self::default(), Vec::new());
        for record in records {
            all.extend(rows.add(record, false));
        }
        all.extend(rows.end());
        all
    }
}
