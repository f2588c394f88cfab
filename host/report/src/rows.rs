//! Stands between the reader and the work, and gives each record the usual language of its file.

use tagtone_engine::language::{Language, Usual};
use tagtone_exports::{Record, Sink, SinkError};

/// A record, and the usual language of its file.
pub type Row = (Record, Language);

/// Holds each file's first records back until their language is known.
pub struct Rows<F> {
    held: Vec<Record>,
    usual: Usual,
    /// The name of a file whose writer waits for each answer. There the rows so far decide.
    awaited: Option<&'static str>,
    pass_on: F,
}

impl<F: FnMut(Row) -> Result<(), SinkError>> Rows<F> {
    pub fn new(awaited: Option<&'static str>, pass_on: F) -> Self {
        Self {
            held: Vec::new(),
            usual: Usual::default(),
            awaited,
            pass_on,
        }
    }

    fn release(&mut self) -> Result<(), SinkError> {
        let usual = self.usual.language();
        (self.held.drain(..)).try_for_each(|record| (self.pass_on)((record, usual)))
    }
}

impl<F: FnMut(Row) -> Result<(), SinkError>> Sink for Rows<F> {
    fn take(&mut self, record: Record) -> Result<(), SinkError> {
        self.usual.add(&record.text);
        let may_go = self.usual.is_settled() || self.awaited == Some(&record.file);
        self.held.push(record);
        if may_go { self.release() } else { Ok(()) }
    }

    fn end_file(&mut self) -> Result<(), SinkError> {
        let released = self.release();
        self.usual = Usual::default();
        released
    }
}

#[cfg(test)]
mod tests {
    use tagtone_exports::{Options, Reader};

    use super::*;

    const GERMAN: &str = "Der Akku ist leider nach einer Woche kaputt.";
    const ENGLISH: &str = "The room was clean, but breakfast came late.";

    fn tags(files: &[&[&str]], awaited: Option<&'static str>) -> Vec<&'static str> {
        let (mut reader, mut tags) = (Reader::new(Options::default()), Vec::new());
        let mut rows = Rows::new(awaited, |(_, usual): Row| {
            tags.push(usual.tag());
            Ok(())
        });
        for texts in files {
            (reader.read_texts("typed", texts.iter().copied(), &mut rows)).unwrap();
        }
        tags
    }

    #[test]
    fn a_files_first_rows_decide_for_it_unless_they_cannot_wait() {
        let texts = ["Top", GERMAN, ENGLISH, GERMAN];
        assert_eq!(
            tags(&[&texts, &["5/5"]], None),
            ["de", "de", "de", "de", "en"]
        );
        assert_eq!(tags(&[&texts], Some("typed")), ["en", "de", "en", "de"]);
        let long = [[GERMAN; 200], [ENGLISH; 200], [ENGLISH; 200]].concat();
        assert_eq!(tags(&[&long], None), ["de"; 600]);
    }
}
