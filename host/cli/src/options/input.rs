//! The options that say what to read, and how.

use std::fs::{self, File};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use tagtone_exports::{Delimiter, Encoding, Format, Options, Reader, Sink, Summary};

use super::one_of;

/// The name that it goes by.
pub const STANDARD_INPUT: &str = "standard input";

const FORMATS: &[(&str, Format, &str)] = &[
    ("txt", Format::Txt, "A review a line"),
    (
        "csv|tsv",
        Format::Csv,
        "A table, separated by commas, semicolons, tabs or bars",
    ),
    (
        "xlsx|xls|ods",
        Format::Workbook,
        "A workbook: XLSX, XLS or ODS",
    ),
    (
        "json",
        Format::Json,
        "An array of objects or strings, wrapped or not, or a table from pandas",
    ),
    ("jsonl", Format::Jsonl, "An object a line"),
];

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Input")]
pub struct Input {
    /// Files of reviews: CSV, TSV, XLSX, XLS, ODS, JSON, JSON lines, or .txt with one a line, gzipped or not.
    /// With none, or with -, standard input is read.
    #[arg(value_name = "FILE", help_heading = None)]
    pub files: Vec<PathBuf>,

    /// A review to read instead of files. It can be repeated.
    #[arg(long, allow_hyphen_values = true, conflicts_with_all = ["files", "column", "input_format"])]
    text: Vec<String>,

    /// The column or key that holds the reviews, by name or by number. Repeat it for a review in
    /// several, such as a title and a body [default: found].
    #[arg(long, value_name = "NAME")]
    column: Vec<String>,

    /// How to read the input, whatever its name.
    #[arg(long, value_name = "FORMAT", value_parser = one_of(FORMATS))]
    input_format: Option<Format>,

    /// The encoding of text with no byte-order mark, such as windows-1252 [default: utf-8].
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,

    /// What separates a table's cells: one character, or "tab" [default: found].
    #[arg(long, value_name = "CHARACTER")]
    delimiter: Option<Delimiter>,

    /// Read a table's quotation marks as plain text.
    #[arg(long)]
    no_quotes: bool,

    /// The line that holds a table's header [default: found].
    #[arg(long, value_name = "N")]
    header_line: Option<usize>,

    /// Read a table's first row as a review.
    #[arg(long, conflicts_with = "header_line")]
    no_header: bool,

    /// The worksheet to read [default: the first with a column of reviews].
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,

    /// The list to read in wrapped JSON, by its keys, such as data.reviews [default: found].
    #[arg(long, value_name = "KEYS")]
    list: Option<String>,

    /// Leave <br>, &amp; and the like in the text that is printed. They are still never aspects.
    #[arg(long)]
    pub keep_markup: bool,

    /// Go on past bad rows, and count them.
    #[arg(long)]
    skip_errors: bool,

    /// Print no progress, notes or summary. Warnings and skipped rows are still told.
    #[arg(short, long)]
    pub quiet: bool,
}

impl Input {
    /// What the reader is to do. A command adds the other columns that it wants.
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.columns.clone_from(&self.column);
        options.format = self.input_format;
        options.encoding = self.encoding;
        options.delimiter = self.delimiter;
        options.no_quotes = self.no_quotes;
        options.header_line = self.header_line;
        options.no_header = self.no_header;
        options.sheet.clone_from(&self.sheet);
        options.list.clone_from(&self.list);
        options.skip_errors = self.skip_errors;
        options
    }

    /// Whether the user named nothing to read.
    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.text.is_empty()
    }

    /// The files to read, with `-` for standard input.
    pub fn paths(&self) -> Vec<PathBuf> {
        match self.is_empty() {
            true => vec!["-".into()],
            false => self.files.clone(),
        }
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

    /// Gives every record to `sink`, in order.
    pub fn read(
        &self,
        options: Options,
        progress: &ProgressBar,
        sink: &mut dyn Sink,
    ) -> anyhow::Result<Summary> {
        let paths = self.paths();
        // Every file is checked before the first is read, so that a long run does not end on a typo.
        for path in paths.iter().filter(|path| !is_standard_input(path)) {
            let name = name_of(path);
            let metadata = fs::metadata(path).with_context(|| name.clone())?;
            ensure!(!metadata.is_dir(), "{name}: is a folder, not a file");
            options.format_of(&name)?;
        }
        let mut reader = Reader::new(options);
        if !self.text.is_empty() {
            reader.read_texts("--text", self.text.iter().map(String::as_str), sink)?;
        }
        for path in &paths {
            let name = name_of(path);
            if is_standard_input(path) {
                if io::stdin().is_terminal() {
                    eprintln!("Type a review and press Enter. End the input to stop.");
                }
                reader.read(&name, io::stdin(), sink)?;
            } else {
                let file = File::open(path).with_context(|| name.clone())?;
                reader.read(&name, progress.wrap_read(file), sink)?;
            }
        }
        Ok(reader.finish()?)
    }
}

pub fn is_standard_input(path: &Path) -> bool {
    path == "-"
}

/// What messages call a file.
pub fn name_of(path: &Path) -> String {
    match is_standard_input(path) {
        true => STANDARD_INPUT.into(),
        false => path.display().to_string(),
    }
}

pub fn lower_case_extension(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}
