//! Reads files one after another, each by its format.

use std::io::{self, BufRead, BufReader, Read};

use anyhow::{Context, bail};

use crate::dates::Evidence;
use crate::error::Place;
use crate::intake::{BadCells, Entry, Intake};
use crate::lines::{self, Lines};
use crate::wording::counted;
use crate::{Error, Format, Layout, Options, Sink, Summary, json, limits, table};

const GZIP_MAGIC: &[u8] = b"\x1F\x8B";

/// Reads one file or several with the same options.
#[derive(Debug)]
pub struct Reader {
    options: Options,
    summary: Summary,
    dates: Evidence,
    passed_over: [BadCells; 2],
}

impl Reader {
    /// One that has read nothing yet.
    pub fn new(options: Options) -> Self {
        Self {
            options,
            summary: Summary::default(),
            dates: Evidence::default(),
            passed_over: Default::default(),
        }
    }

    /// Gives every record of a file, gzipped or not, to `sink`. The records before a bad row all
    /// come before its error. The `name`'s extension tells the format, and messages quote it.
    pub fn read(
        &mut self,
        name: &str,
        source: impl Read,
        sink: &mut dyn Sink,
    ) -> Result<(), Error> {
        let format = self.options.format_of(name)?;
        self.take(name, sink, |file| read_file(Box::new(source), format, file))
    }

    /// The same for a table that is already in cells, such as a DataFrame. Its first row is its header.
    pub fn read_table(
        &mut self,
        name: &str,
        rows: impl Iterator<Item = io::Result<Vec<String>>>,
        sink: &mut dyn Sink,
    ) -> Result<(), Error> {
        let rows = rows
            .zip(1..)
            .map(|(cells, line)| Ok(table::Row::new(line, cells?)));
        let mut options = self.options.clone();
        (options.header_line, options.no_header) = (Some(1), false);
        let for_files = std::mem::replace(&mut self.options, options);
        let outcome = self.take(name, sink, |file| {
            table::read(rows, table::Cells::Placed, file)
        });
        self.options = for_files;
        outcome
    }

    /// Gives `sink` a record for each text, as if they came from a file of this name.
    pub fn read_texts<'t>(
        &mut self,
        name: &str,
        texts: impl IntoIterator<Item = &'t str>,
        sink: &mut dyn Sink,
    ) -> Result<(), Error> {
        self.take(name, sink, |file| {
            refuse_columns(file.options)?;
            let mut texts = texts.into_iter().zip(1..);
            texts.try_for_each(|(text, number)| file.accept(number, Ok(Entry::plain(text))))
        })
    }

    /// The columns of each file so far, even of one in which the review's could not be told.
    pub fn layouts(&self) -> &[Layout] {
        &self.summary.files
    }

    /// What all the files showed. Its last notes are new, and no sink has heard them.
    ///
    /// # Errors
    /// If every row was skipped, or the order of the dates in a named column is in doubt.
    pub fn finish(&self) -> Result<Summary, Error> {
        let mut summary = self.summary.clone();
        if summary.reviews == 0 && summary.skipped > 0 {
            let rows = counted(summary.skipped, "bad row");
            return Err(Error::new(format!("every row was skipped ({rows})")));
        }
        let mut warnings = self.dates.warnings();
        match self.dates.calendar() {
            Ok(calendar) => summary.calendar = calendar,
            Err(doubt) if self.options.date.is_some() => return Err(doubt),
            Err(doubt) => {
                summary.calendar.is_in_doubt = true;
                summary.files.iter_mut().for_each(|file| file.date = None);
                warnings = vec![format!("there is no trend, since {doubt}")];
            }
        }
        let bad_cells = self.passed_over.iter().zip(["undated", "unrated"]);
        warnings.extend(bad_cells.filter_map(|(cells, state)| cells.warning(state)));
        if summary.reviews > 1 && summary.empty == summary.reviews {
            warnings.push("every review is empty; --column names another column".into());
        }
        if let Some(column) = &self.options.rating
            && summary.reviews > 0
            && summary.scale.top().is_none()
        {
            warnings.push(format!("the column of ratings, {column:?}, is empty"));
        }
        warnings
            .into_iter()
            .for_each(|warning| summary.warn(warning));
        Ok(summary)
    }

    fn take(
        &mut self,
        name: &str,
        sink: &mut dyn Sink,
        read: impl FnOnce(&mut Intake<'_>) -> anyhow::Result<()>,
    ) -> Result<(), Error> {
        self.summary.files.push(Layout {
            file: name.into(),
            ..Layout::default()
        });
        let outcome = read(&mut Intake {
            options: &self.options,
            summary: &mut self.summary,
            dates: &mut self.dates,
            passed_over: &mut self.passed_over,
            sink,
            name: name.into(),
            rows: 0,
        });
        let ended = sink.end_file().map_err(anyhow::Error::from_boxed);
        (outcome.and(ended)).map_err(|error| Error::within(name, &error))
    }
}

fn read_file(
    source: Box<dyn Read + '_>,
    format: Option<Format>,
    file: &mut Intake<'_>,
) -> anyhow::Result<()> {
    let mut source = BufReader::new(source);
    if source.fill_buf()?.starts_with(GZIP_MAGIC) {
        source = BufReader::new(Box::new(limits::gunzip(source)));
    }
    if format == Some(Format::Workbook) || table::workbook::has_magic(source.fill_buf()?) {
        return table::workbook::read(source, file);
    }
    let mut text = lines::decoded(source, file.options.encoding);
    let head = lines::head(&mut text).context(Place(1))?;
    let (start, text) = (
        head.trim_ascii_start(),
        Box::new(head.as_slice().chain(text)),
    );
    match format.unwrap_or_else(|| sniff(start, file.options)) {
        Format::Json | Format::Jsonl => json::read(start, text, file),
        Format::Csv => table::delimited::read(Lines::new(text), file),
        Format::Txt | Format::Workbook => read_plain(Lines::new(text), file),
    }
}

/// The format of a text that starts so.
fn sniff(start: &[u8], options: &Options) -> Format {
    if let [b'[' | b'{', rest @ ..] = start
        && matches!(rest.trim_ascii_start(), [] | [b'"' | b'{', ..])
    {
        return Format::Json;
    }
    // Excel saves a table as "Unicode text".
    let has_header = Lines::new(Box::new(start))
        .take(4)
        .map_while(Result::ok)
        .any(|line| table::delimited::is_header(&line, options));
    let has_table_option =
        !options.columns.is_empty() || options.delimiter.is_some() || options.header_line.is_some();
    if has_header || has_table_option {
        Format::Csv
    } else {
        Format::Txt
    }
}

fn read_plain(lines: Lines<'_>, file: &mut Intake<'_>) -> anyhow::Result<()> {
    refuse_columns(file.options)?;
    for line in lines {
        let line = line?;
        if !line.is_blank() {
            file.accept(line.number, line.text().map(Entry::plain))?;
        }
    }
    Ok(())
}

fn refuse_columns(options: &Options) -> anyhow::Result<()> {
    let review = (!options.columns.is_empty()).then_some("--column");
    let mut options = options.clone();
    if options.groups_without_column() {
        options.group = None;
    }
    match review.or(options.names_other_column()) {
        Some(option) => bail!("plain text has no columns for {option} to name"),
        None => Ok(()),
    }
}
