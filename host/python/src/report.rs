//! The report and the command, for `_report.py` and `__main__.py`.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Cursor, Read, Write};
use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use tagtone::Router;
use tagtone_engine::threads::{self, Feed};
use tagtone_exports::dates::Order;
use tagtone_exports::{NoteKind, Options, Reader, Record, Sink, SinkError, Summary};
use tagtone_report::{
    Collector, Criteria, Format, Merges, OwnTopics, Period, Row, Rows, Setup, analyze, terminal,
};

use crate::batch;

/// As many as the command prints.
const TOP: usize = 10;

/// A file's name, and its contents unless they are on disk.
#[derive(FromPyObject)]
pub struct Source(PathBuf, Option<String>);

impl Source {
    fn open(self) -> anyhow::Result<(String, Box<dyn Read + Send>)> {
        let name = self.0.display().to_string();
        Ok(match self.1 {
            Some(text) => (name, Box::new(Cursor::new(text))),
            None => (name.clone(), Box::new(File::open(&self.0).context(name)?)),
        })
    }
}

/// The arguments of `tagtone.report`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Request {
    sources: Vec<Source>,
    columns: Vec<String>,
    by: Option<String>,
    date: Option<String>,
    date_order: Option<String>,
    period: Option<String>,
    rating: Option<String>,
    topics: Option<Source>,
    merge: Option<Source>,
    title: String,
    sheet: Option<String>,
    encoding: Option<String>,
    skip_errors: bool,
    min_confidence: f32,
    threads: Option<NonZero<usize>>,
}

/// The page, the JSON, the two CSV tables and the terminal's text, then the warnings.
pub type Written = (Vec<String>, Vec<String>);

pub fn make(py: Python<'_>, router: &Router, request: Request) -> PyResult<Written> {
    py.detach(|| written(router, request))
        .map_err(|error| match error.downcast::<PyErr>() {
            Ok(interruption) => interruption,
            Err(error) => match error.downcast_ref::<io::Error>() {
                Some(cause) => io::Error::new(cause.kind(), format!("{error:#}")).into(),
                None => PyValueError::new_err(format!("{error:#}")),
            },
        })
}

fn written(router: &Router, request: Request) -> anyhow::Result<Written> {
    let options = request.options()?;
    let periods = Period::ALL.map(|period| (period.as_str(), period));
    let mut setup = Setup {
        title: request.title,
        period: one_of("period", request.period.as_deref(), &periods)?,
        by: request.by,
        date: request.date,
        rating: request.rating,
        ..Setup::default()
    };
    if let Some((name, rules)) = request.topics.map(Source::open).transpose()? {
        setup.topics = OwnTopics::read(&name, rules)?;
    }
    if let Some((name, rules)) = request.merge.map(Source::open).transpose()? {
        setup.merges = Merges::read(&name, rules)?;
    }
    let criteria = Criteria {
        min_confidence: request.min_confidence,
        leaves_out_unread: router.is_automatic(),
        ..Criteria::default()
    };
    let (mut collector, mut watch) = (Collector::new(setup)?, batch::watcher());
    let summary = threads::stream(
        request.threads,
        move |feed| read(request.sources, options, Filler(feed, Rows::default())),
        |records| analyze(router, records, criteria),
        |reviews| {
            watch()?;
            reviews
                .into_iter()
                .try_for_each(|review| collector.add(review))
        },
    )??;
    let report = collector.finish(&summary)?;

    let mut texts = Vec::new();
    for format in [Format::Html, Format::Json, Format::Csv, Format::FindingsCsv] {
        texts.push(String::from_utf8(format.write(&report)?)?);
    }
    texts.push(terminal(&report, TOP));
    let notes = summary
        .notes
        .into_iter()
        .filter(|note| note.kind != NoteKind::Choice);
    Ok((
        texts,
        notes
            .map(|note| note.message)
            .chain(report.warnings().to_vec())
            .chain(report.unread())
            .collect(),
    ))
}

impl Request {
    fn options(&self) -> anyhow::Result<Options> {
        let orders = [
            ("dmy", Order::Dmy),
            ("mdy", Order::Mdy),
            ("ymd", Order::Ymd),
        ];
        let mut options = Options::default();
        options.columns.clone_from(&self.columns);
        options.group.clone_from(&self.by);
        options.date.clone_from(&self.date);
        options.date_order = one_of("date_order", self.date_order.as_deref(), &orders)?;
        options.rating.clone_from(&self.rating);
        options.sheet.clone_from(&self.sheet);
        options.skip_errors = self.skip_errors;
        if self.sources.iter().all(|source| source.1.is_some()) {
            // A DataFrame's CSV leaves nothing to guess.
            (options.header_line, options.delimiter) = (Some(1), Some(",".parse()?));
        } else {
            options.encoding = self.encoding.as_deref().map(str::parse).transpose()?;
        }
        Ok(options)
    }
}

fn one_of<T: Copy>(
    argument: &str,
    given: Option<&str>,
    choices: &[(&str, T)],
) -> anyhow::Result<Option<T>> {
    let chosen = |given| {
        let names = Vec::from_iter(choices.iter().map(|(name, _)| name));
        let found = choices
            .iter()
            .find(|(name, _)| *name == given)
            .map(|&(_, value)| value);
        found.with_context(|| format!("{argument} must be one of {names:?}, not {given:?}"))
    };
    given.map(chosen).transpose()
}

struct Filler(Feed<Row>, Rows);

impl Sink for Filler {
    fn take(&mut self, record: Record) -> Result<(), SinkError> {
        Ok(self
            .0
            .push_all(self.1.add(record, false), |row| row.0.size())?)
    }
}

fn read(sources: Vec<Source>, options: Options, mut filler: Filler) -> anyhow::Result<Summary> {
    let mut reader = Reader::new(options);
    for source in sources {
        let (name, bytes) = source.open()?;
        reader.read(&name, bytes, &mut filler)?;
    }
    filler.0.push_all(filler.1.end(), |row| row.0.size())?;
    Ok(reader.finish()?)
}

/// Runs a command line, whose first word is the program's name, and gives its exit status.
#[pyfunction]
pub fn run_command(py: Python<'_>, words: Vec<OsString>) -> u8 {
    let code = py.detach(|| tagtone::commands::run(words));
    // Python's exit would not flush it. The command has told of any failure to write.
    io::stdout().flush().ok();
    (0..=u8::MAX)
        .find(|&number| ExitCode::from(number) == code)
        .unwrap_or(1)
}
