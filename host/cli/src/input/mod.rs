//! From files, standard input or arguments to batches of records.

mod json;
mod lines;

use std::fs::{self, File};
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use indicatif::ProgressBar;

use lines::Lines;

/// A batch ends at this much text, a few hundredths of a second's work, or at this many records.
const BATCH_BYTES: usize = 8 * 1024;
const BATCH_RECORDS: usize = 512;

/// One review.
pub struct Record {
    /// Its file, if there are several.
    pub file: Option<Arc<str>>,
    /// Its place among its file's reviews, from 1.
    pub row: usize,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// A review a line.
    Txt,
    /// A JSON object a line.
    Jsonl,
}

#[derive(clap::Args)]
pub struct Sources {
    /// Files of reviews: .txt with one a line, or .jsonl with one object a line. With none, or
    /// with -, standard input is read.
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,

    /// A review to read instead of files. It can be repeated.
    #[arg(long, allow_hyphen_values = true, conflicts_with_all = ["files", "column", "input_format"])]
    text: Vec<String>,

    /// The key that holds the review in JSON lines [default: text].
    #[arg(long, value_name = "NAME")]
    column: Option<String>,

    /// How to read the input, whatever its name. Standard input is txt, or jsonl with --column.
    #[arg(long, value_name = "FORMAT")]
    input_format: Option<Format>,
}

fn is_standard_input(path: &Path) -> bool {
    path == "-"
}

pub fn lower_case_extension(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}

impl Sources {
    /// Whether the user named nothing to read.
    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.text.is_empty()
    }

    /// The bytes to be read, if they all lie in ordinary files.
    pub fn total_bytes(&self) -> Option<u64> {
        let size = |path| Some(fs::metadata(path).ok().filter(fs::Metadata::is_file)?.len());
        self.files
            .iter()
            .map(size)
            .sum::<Option<u64>>()
            .filter(|&total| total > 0)
    }

    /// Checks every file before the first is read, so that a long run does not end on a typo.
    pub fn open(self, progress: ProgressBar) -> anyhow::Result<Reader> {
        let mut paths = self.files.clone();
        if self.is_empty() {
            paths.push("-".into());
        }
        let check = |path: PathBuf| {
            let format = self.check(&path).with_context(|| name_of(&path))?;
            Ok((path, format))
        };
        let files = paths
            .into_iter()
            .map(check)
            .collect::<anyhow::Result<Vec<_>>>()?;
        let record = |(text, row)| Record {
            file: None,
            row,
            text,
        };
        Ok(Reader {
            batch: self.text.into_iter().zip(1..).map(record).collect(),
            names_files: files.len() > 1,
            files: files.into_iter(),
            current: None,
            column: self.column.unwrap_or_else(|| "text".into()),
            failure: None,
            progress,
        })
    }

    fn check(&self, path: &Path) -> anyhow::Result<Format> {
        ensure!(
            is_standard_input(path) || !fs::metadata(path)?.is_dir(),
            "is a folder, not a file"
        );
        let format = match (self.input_format, lower_case_extension(path).as_str()) {
            (Some(format), _) => format,
            (_, "jsonl" | "ndjson") => Format::Jsonl,
            (_, "") if self.column.is_some() => Format::Jsonl,
            (_, "txt" | "") => Format::Txt,
            (_, other) => bail!(
                "cannot read .{other} files, only .txt and .jsonl; if it has a review or a JSON \
                 object on each line, pass --input-format txt or --input-format jsonl"
            ),
        };
        ensure!(
            format == Format::Jsonl || self.column.is_none(),
            "plain text has no columns for --column to name"
        );
        Ok(format)
    }
}

fn name_of(path: &Path) -> String {
    if is_standard_input(path) {
        "standard input".into()
    } else {
        path.display().to_string()
    }
}

struct OpenFile {
    name: Arc<str>,
    format: Format,
    lines: Lines,
    rows: usize,
}

/// Gives batches of records, in order. The records before a bad line all come before its error,
/// which is the last item.
pub struct Reader {
    batch: Vec<Record>,
    files: std::vec::IntoIter<(PathBuf, Format)>,
    names_files: bool,
    current: Option<OpenFile>,
    column: String,
    failure: Option<anyhow::Error>,
    progress: ProgressBar,
}

impl Iterator for Reader {
    type Item = anyhow::Result<Vec<Record>>;

    fn next(&mut self) -> Option<Self::Item> {
        if let Err(error) = self.fill_batch() {
            (self.files, self.current, self.failure) = (Default::default(), None, Some(error));
        }
        match std::mem::take(&mut self.batch) {
            batch if batch.is_empty() => self.failure.take().map(Err),
            batch => Some(Ok(batch)),
        }
    }
}

impl Reader {
    fn fill_batch(&mut self) -> anyhow::Result<()> {
        let mut bytes = 0;
        while bytes < BATCH_BYTES && self.batch.len() < BATCH_RECORDS {
            // Someone who types a line, or pipes one in, is waiting for its answer.
            let may_wait = !self
                .current
                .as_ref()
                .is_some_and(|file| file.lines.has_line_ready());
            if may_wait && !self.batch.is_empty() {
                break;
            }
            let Some(file) = &mut self.current else {
                let Some((path, format)) = self.files.next() else {
                    break;
                };
                self.current = Some(self.open(&path, format)?);
                continue;
            };
            let text = file
                .lines
                .next()
                .and_then(|line| match (line, file.format) {
                    (Some(line), Format::Jsonl) => json::review(&line, &self.column).map(Some),
                    (line, _) => Ok(line),
                });
            match text.with_context(|| format!("{}:{}", file.name, file.lines.number()))? {
                Some(text) => {
                    bytes += text.len();
                    file.rows += 1;
                    let name = self.names_files.then(|| file.name.clone());
                    self.batch.push(Record {
                        file: name,
                        row: file.rows,
                        text,
                    });
                }
                None => self.current = None,
            }
        }
        Ok(())
    }

    fn open(&self, path: &Path, format: Format) -> anyhow::Result<OpenFile> {
        let source: Box<dyn Read + Send> = if is_standard_input(path) {
            if io::stdin().is_terminal() {
                eprintln!("Type a review and press Enter. End the input to stop.");
            }
            Box::new(io::stdin())
        } else {
            Box::new(
                self.progress
                    .wrap_read(File::open(path).with_context(|| name_of(path))?),
            )
        };
        Ok(OpenFile {
            name: name_of(path).into(),
            format,
            lines: Lines::new(source),
            rows: 0,
        })
    }
}
