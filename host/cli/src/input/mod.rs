//! From files, standard input or arguments to records.

mod columns;
mod json;
mod language;
mod limits;
mod lines;
mod options;
mod sample;
mod table;
mod tally;

use std::borrow::Cow;
use std::fmt;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, anyhow, bail, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::Value;
use tagtone::markup;

pub use columns::same_names;
use lines::{Line, Lines};
use options::Format;
pub use options::{Options, Wanted};
pub use tally::{Tally, counted};

const GZIP_MAGIC: &[u8] = b"\x1F\x8B";
const ZIP_MAGIC: &[u8] = b"PK\x03\x04";

/// One review.
pub struct Record {
    /// Its file, if there are several.
    pub file: Option<Arc<str>>,
    /// Its place among its file's records, from 1.
    pub row: usize,
    /// Where it starts.
    pub line: usize,
    pub text: String,
    /// The [`Wanted`] columns.
    pub names: Arc<[String]>,
    pub values: Vec<Value>,
}

/// A value as a table's cell would hold it.
pub fn cell_text(value: &Value) -> Cow<'_, str> {
    match value {
        Value::Null => "".into(),
        Value::String(text) => text.into(),
        value => value.to_string().into(),
    }
}

/// Where records go.
pub trait Sink {
    /// An error makes the record a bad row.
    fn check(&mut self, _record: &Record) -> anyhow::Result<()> {
        Ok(())
    }

    /// An error ends the reading.
    fn take(&mut self, record: Record) -> anyhow::Result<()>;
}

/// What a format's reader makes of one record.
#[derive(Default)]
struct Entry {
    text: String,
    names: Arc<[String]>,
    values: Vec<Value>,
}

/// The context of an error that lies on this line.
#[derive(Clone, Copy, Debug)]
struct Place(usize);

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// Puts `file:line` or `file` before the message.
fn located(error: anyhow::Error, file: &str) -> anyhow::Error {
    match error.downcast_ref::<Place>() {
        Some(_) => anyhow!("{file}:{error:#}"),
        None => anyhow!("{file}: {error:#}"),
    }
}

fn is_standard_input(path: &Path) -> bool {
    path == "-"
}

fn name_of(path: &Path) -> String {
    if is_standard_input(path) {
        "standard input".into()
    } else {
        path.display().to_string()
    }
}

pub fn lower_case_extension(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}

/// The lines of a small text file of settings.
pub fn read_settings(
    path: &Path,
    mut each: impl FnMut(&str) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let mut read = || {
        Lines::new(lines::decoded(File::open(path)?, None)).try_for_each(|line| {
            let line = line?;
            let text = line
                .text()
                .ok()
                .context("not UTF-8 text: save the file as UTF-8");
            text.and_then(&mut each).context(Place(line.number))
        })
    };
    read().map_err(|error| located(error, &name_of(path)))
}

impl Options {
    /// Whether the user named nothing to read.
    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.text.is_empty()
    }

    /// A bar on standard error, if it is `wanted` and the input is all in ordinary files.
    pub fn progress(&self, wanted: bool) -> ProgressBar {
        let size = |path| Some(fs::metadata(path).ok().filter(fs::Metadata::is_file)?.len());
        let total = self.files.iter().map(size).sum::<Option<u64>>();
        let Some(total) = total.filter(|&total| total > 0 && wanted && !self.quiet) else {
            return ProgressBar::hidden();
        };
        let style = ProgressStyle::with_template("{wide_bar} {percent}%, {eta} left");
        ProgressBar::new(total).with_style(style.expect("the template is valid"))
    }

    /// Gives every record to `sink`, in order. The records before a bad row all come before its error.
    pub fn read(
        &self,
        wanted: &Wanted,
        progress: &ProgressBar,
        tally: &mut Tally,
        sink: &mut dyn Sink,
    ) -> anyhow::Result<()> {
        let standard_input = [PathBuf::from("-")];
        let paths = if self.is_empty() {
            &standard_input
        } else {
            &*self.files
        };
        // Every file is checked before the first is read, so that a long run does not end on a typo.
        let formats = paths
            .iter()
            .map(|path| self.format_of(path).with_context(|| name_of(path)));
        let formats = formats.collect::<anyhow::Result<Vec<_>>>()?;

        let mut file = FileReader {
            options: self,
            wanted,
            tally,
            sink,
            name: "--text".into(),
            rows: 0,
        };
        for (text, number) in self.text.iter().zip(1..) {
            file.refuse_columns()?;
            file.accept(
                number,
                Ok(Entry {
                    text: text.clone(),
                    ..Entry::default()
                }),
            )?;
        }
        for (path, format) in paths.iter().zip(formats) {
            (file.name, file.rows) = (name_of(path).into(), 0);
            let outcome = open(path, progress).and_then(|source| file.read(source, format));
            outcome.map_err(|error| located(error, &file.name))?;
        }
        Ok(())
    }

    /// `None` where the name does not say, and the first line must.
    fn format_of(&self, path: &Path) -> anyhow::Result<Option<Format>> {
        ensure!(
            is_standard_input(path) || !fs::metadata(path)?.is_dir(),
            "is a folder, not a file"
        );
        let mut extension = lower_case_extension(path);
        if extension == "gz" {
            extension = lower_case_extension(&path.with_extension(""));
        }
        Ok(Some(match (self.input_format, &*extension) {
            (Some(format), _) => format,
            (_, "txt" | "") => return Ok(None),
            (_, "csv" | "tsv" | "tab") => Format::Csv,
            (_, "xlsx" | "xlsm") => Format::Xlsx,
            (_, "json") => Format::Json,
            (_, "jsonl" | "ndjson") => Format::Jsonl,
            (_, "xls" | "xlsb" | "ods" | "numbers") => {
                bail!("cannot read .{extension} files: save it as XLSX or CSV")
            }
            _ => bail!(
                "cannot read .{extension} files, only CSV, TSV, XLSX, JSON and text; if it is one of those, pass --input-format"
            ),
        }))
    }
}

/// The file's bytes, unpacked if they are gzip.
fn open(path: &Path, progress: &ProgressBar) -> anyhow::Result<BufReader<Box<dyn Read>>> {
    let mut source = BufReader::<Box<dyn Read>>::new(if is_standard_input(path) {
        if io::stdin().is_terminal() {
            eprintln!("Type a review and press Enter. End the input to stop.");
        }
        Box::new(io::stdin())
    } else {
        Box::new(progress.wrap_read(File::open(path)?))
    });
    if source.fill_buf()?.starts_with(GZIP_MAGIC) {
        source = BufReader::new(Box::new(limits::gunzip(source)));
    }
    Ok(source)
}

/// Turns one file's entries into records, and keeps count.
struct FileReader<'a> {
    options: &'a Options,
    wanted: &'a Wanted,
    tally: &'a mut Tally,
    sink: &'a mut dyn Sink,
    name: Arc<str>,
    rows: usize,
}

impl FileReader<'_> {
    fn read(&mut self, mut source: impl BufRead, format: Option<Format>) -> anyhow::Result<()> {
        if format == Some(Format::Xlsx) || source.fill_buf()?.starts_with(ZIP_MAGIC) {
            return table::workbook::read(source, self);
        }
        let mut text = lines::decoded(source, self.options.encoding);
        let head = lines::head(&mut text).context(Place(1))?;
        let (start, text) = (
            head.trim_ascii_start(),
            Box::new(head.as_slice().chain(text)),
        );
        let opens = |bracket| {
            start
                .strip_prefix(bracket)
                .is_some_and(|rest| matches!(rest.trim_ascii_start(), [] | [b'"' | b'{', ..]))
        };
        let format = format.or((opens(b"[") || opens(b"{")).then_some(Format::Json));
        if matches!(format, Some(Format::Json | Format::Jsonl)) {
            return match start.starts_with(b"[") {
                true => json::read_array(text, self),
                false => json::read_lines(Lines::new(text), self),
            };
        }
        // Excel saves a table as "Unicode text".
        let has_header = Lines::new(Box::new(start))
            .take(4)
            .map_while(Result::ok)
            .any(|line| table::delimited::is_header(&line));
        let lines = Lines::new(text);
        let Options {
            column,
            delimiter,
            header_line,
            ..
        } = self.options;
        let has_table_option = column.is_some() || delimiter.is_some() || header_line.is_some();
        if format.map_or(has_header || has_table_option, |format| {
            format == Format::Csv
        }) {
            table::delimited::read(lines, self)
        } else {
            self.read_plain(lines)
        }
    }

    fn read_plain(
        &mut self,
        lines: impl Iterator<Item = anyhow::Result<Line>>,
    ) -> anyhow::Result<()> {
        self.refuse_columns()?;
        for line in lines {
            let line = line?;
            if !line.is_blank() {
                self.accept(
                    line.number,
                    line.text().map(|text| Entry {
                        text: text.into(),
                        ..Entry::default()
                    }),
                )?;
            }
        }
        Ok(())
    }

    fn refuse_columns(&self) -> anyhow::Result<()> {
        let named = self.wanted.named.first().map(|(option, _)| *option);
        match self.options.column.as_ref().map(|_| "--column").or(named) {
            Some(option) => bail!("plain text has no columns for {option} to name"),
            None => Ok(()),
        }
    }

    fn note(&mut self, note: String) {
        self.tally.note(format!("{}: {note}", self.name));
    }

    /// Passes a record on, or deals with a bad row.
    fn accept(&mut self, line: usize, entry: anyhow::Result<Entry>) -> anyhow::Result<()> {
        self.rows += 1;
        let record = entry.and_then(
            |Entry {
                 text,
                 names,
                 values,
             }| {
                let text = if self.options.keep_markup {
                    text
                } else {
                    markup::clean(&text).into_owned()
                };
                let file = (self.options.files.len() > 1).then(|| self.name.clone());
                let record = Record {
                    file,
                    row: self.rows,
                    line,
                    text,
                    names,
                    values,
                };
                self.sink.check(&record).map(|()| record)
            },
        );
        match record.context(Place(line)) {
            Ok(record) => {
                self.tally.count(&record.text);
                self.sink.take(record)
            }
            Err(error) if self.options.skip_errors => {
                self.tally.skip(&located(error, &self.name));
                Ok(())
            }
            Err(error) => Err(error),
        }
    }
}
