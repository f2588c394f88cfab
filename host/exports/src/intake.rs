//! Turns what a format's reader finds into records, and keeps count.

use std::sync::Arc;

use anyhow::Context;
use serde_json::Value;

use crate::columns::{Column, Selection, roles};
use crate::dates::{Cell, Evidence};
use crate::error::Place;
use crate::ratings::Rating;
use crate::wording::{counted, shortened};
use crate::{Error, Note, NoteKind, Options, Record, Sink, Summary};

/// Later skipped rows are only counted.
const NAMED_SKIPS: u64 = 20;

const EXAMPLE_LETTERS: usize = 120;

/// What a format's reader makes of one record.
#[derive(Default)]
pub struct Entry {
    pub text: String,
    /// In the order of [`Options::roles`].
    pub roles: [Option<String>; 3],
    pub names: Arc<[String]>,
    pub values: Vec<Value>,
}

impl Entry {
    pub fn plain(text: &str) -> Self {
        Self {
            text: text.into(),
            ..Self::default()
        }
    }
}

/// The cells that could not be read in a column that the user did not name.
#[derive(Debug, Default)]
pub struct BadCells {
    count: u64,
    first: Option<String>,
}

impl BadCells {
    /// What a cell holds. A bad one counts as `empty`, unless its column is `named`.
    fn or<T>(
        &mut self,
        read: Result<T, Error>,
        empty: T,
        named: &Option<String>,
        place: impl Fn() -> String,
    ) -> Result<T, Error> {
        match read {
            Err(error) if named.is_none() => {
                self.count += 1;
                self.first
                    .get_or_insert_with(|| format!("{}: {error}", place()));
                Ok(empty)
            }
            read => read,
        }
    }

    pub fn warning(&self, state: &str) -> Option<String> {
        let (first, reviews) = (self.first.as_ref()?, counted(self.count, "review"));
        Some(format!(
            "{first}; {reviews} with such a cell counted as {state}"
        ))
    }
}

/// Takes one file's entries.
pub struct Intake<'a> {
    pub options: &'a Options,
    pub summary: &'a mut Summary,
    pub dates: &'a mut Evidence,
    /// Among the dates, and among the ratings.
    pub passed_over: &'a mut [BadCells; 2],
    pub sink: &'a mut dyn Sink,
    pub name: Arc<str>,
    pub rows: usize,
}

impl Intake<'_> {
    /// Tells the user what was chosen.
    pub fn note(&mut self, message: String) {
        self.tell(NoteKind::Choice, format!("{}: {message}", self.name));
    }

    /// Tells the user what the result may lack.
    pub fn warn(&mut self, message: String) {
        self.tell(NoteKind::Warning, format!("{}: {message}", self.name));
    }

    fn tell(&mut self, kind: NoteKind, message: String) {
        let note = Note { kind, message };
        self.sink.note(&note);
        self.summary.notes.push(note);
    }

    /// Chooses among the file's columns, as [`Selection::new`] does, and says what it leaves out.
    /// `describe` gives the note on what it chose.
    pub fn select(
        &mut self,
        columns: &[Column],
        usual: Option<usize>,
        describe: impl FnOnce(&[usize]) -> Option<String>,
    ) -> anyhow::Result<Selection> {
        let layout = self.summary.files.last_mut().expect("the file was listed");
        let example = |column: &Column| {
            shortened(
                column.cells.first().map_or("", |cell| cell),
                EXAMPLE_LETTERS,
            )
        };
        layout.columns = columns.iter().map(|column| column.name.clone()).collect();
        layout.examples = columns.iter().map(example).collect();
        let found = roles::found(columns, self.options);
        [_, layout.date, layout.rating] = found;
        let chosen = Selection::new(columns, usual, found, self.options)?;
        layout.review.clone_from(&chosen.review);
        [_, layout.date, layout.rating] = chosen.roles;
        if let Some(message) = describe(&chosen.review) {
            self.note(message);
        }
        if self.options.columns.is_empty() {
            if usual.is_none() && matches!(columns, [only] if only.lacks_prose()) {
                self.warn("its one column holds no prose, so the reviews may be missing".into());
            }
            let [more, titles] = chosen.passed_over(columns);
            match (more, titles) {
                (Some(more), _) => self.warn(more),
                (None, Some(titles)) => self.note(titles),
                (None, None) => {}
            }
        }
        Ok(chosen)
    }

    /// Passes a record on, or deals with a bad row.
    pub fn accept(&mut self, line: usize, entry: anyhow::Result<Entry>) -> anyhow::Result<()> {
        self.rows += 1;
        let checked = entry.and_then(|entry| self.record(line, entry));
        let (record, date) = match checked.context(Place(line)) {
            Ok(checked) => checked,
            Err(error) if self.options.skip_errors => {
                self.summary.skipped += 1;
                if self.summary.skipped <= NAMED_SKIPS {
                    let error = Error::within(&self.name, &error);
                    self.tell(NoteKind::Skipped, format!("skipped {error}"));
                }
                return Ok(());
            }
            Err(error) => return Err(error),
        };
        if let Some((date, cell)) = date {
            let name = &self.name;
            let describe = || format!("{:?} on line {line} of {name}", shortened(&cell, 60));
            self.dates.weigh(date, describe);
            if self.options.date.is_some() {
                self.dates.check()?;
            }
            self.summary.undated += u64::from(record.date.is_none());
        }
        if let Some(rating) = record.rating {
            self.summary.scale.fit(rating);
        }
        self.summary.reviews += 1;
        self.summary.empty += u64::from(record.text.trim().is_empty());
        self.sink.take(record).map_err(anyhow::Error::from_boxed)
    }

    /// With its date's cell, as it was read and as it was written.
    fn record(
        &mut self,
        line: usize,
        entry: Entry,
    ) -> anyhow::Result<(Record, Option<(Cell, String)>)> {
        let [group, date, rating] = entry.roles;
        let (options, [bad_dates, bad_ratings]) = (self.options, &mut *self.passed_over);
        let place = || format!("{}:{line}", self.name);
        let read = |cell: String| {
            let date = Cell::parse(&cell, options.date_order);
            bad_dates
                .or(date, Cell::Empty, &options.date, place)
                .map(|date| (date, cell))
        };
        let date = date.map(read).transpose()?;
        let rating = rating.map_or(Ok(None), |cell| Rating::parse(&cell));
        let rating = bad_ratings.or(rating, None, &options.rating, place)?;
        let record = Record {
            file: self.name.clone(),
            row: self.rows,
            line,
            text: entry.text,
            group: group.or_else(|| self.options.groups_by_file().then(|| self.name.to_string())),
            date: date.as_ref().and_then(|(date, _)| date.reading()),
            rating,
            names: entry.names,
            values: entry.values,
        };
        self.sink
            .check(&record)
            .map_err(anyhow::Error::from_boxed)?;
        Ok((record, date))
    }
}
