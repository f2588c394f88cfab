//! The options that say what to read, and how.

use std::path::PathBuf;

use anyhow::{Context, bail};
use encoding_rs::Encoding;

use super::columns::{self, Column};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// A review a line.
    Txt,
    /// A table, separated by commas, semicolons, tabs or bars.
    #[value(alias = "tsv")]
    Csv,
    /// An Excel workbook.
    Xlsx,
    /// An array of objects or strings.
    Json,
    /// An object a line.
    Jsonl,
}

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Input")]
pub struct Options {
    /// Files of reviews: CSV, TSV, XLSX, JSON, JSON lines, or .txt with one a line, gzipped or not.
    /// With none, or with -, standard input is read.
    #[arg(value_name = "FILE", help_heading = None)]
    pub files: Vec<PathBuf>,

    /// A review to read instead of files. It can be repeated.
    #[arg(long, allow_hyphen_values = true, conflicts_with_all = ["files", "column", "input_format"])]
    pub(super) text: Vec<String>,

    /// The column or key that holds the reviews, by name or by number [default: found].
    #[arg(long, value_name = "NAME")]
    pub(super) column: Option<String>,

    /// How to read the input, whatever its name.
    #[arg(long, value_name = "FORMAT")]
    pub(super) input_format: Option<Format>,

    /// The encoding of text with no byte-order mark, such as windows-1252 [default: utf-8].
    #[arg(long, value_name = "NAME", value_parser = parse_encoding)]
    pub(super) encoding: Option<&'static Encoding>,

    /// What separates a table's cells: one character, or "tab" [default: found].
    #[arg(long, value_name = "CHARACTER", value_parser = parse_delimiter)]
    pub(super) delimiter: Option<u8>,

    /// Read a table's quotation marks as plain text.
    #[arg(long)]
    pub(super) no_quotes: bool,

    /// The line that holds a table's header [default: found].
    #[arg(long, value_name = "N")]
    pub(super) header_line: Option<usize>,

    /// Read a table's first row as a review.
    #[arg(long, conflicts_with = "header_line")]
    pub(super) no_header: bool,

    /// The worksheet to read [default: the first with a column of reviews].
    #[arg(long, value_name = "NAME")]
    pub(super) sheet: Option<String>,

    /// Leave <br>, &amp; and the like in the text that is printed. They are still never aspects.
    #[arg(long)]
    pub keep_markup: bool,

    /// Go on past bad rows, and count them.
    #[arg(long)]
    pub(super) skip_errors: bool,

    /// Print no progress, notes or summary, unless rows were skipped.
    #[arg(short, long)]
    pub quiet: bool,
}

fn parse_encoding(label: &str) -> anyhow::Result<&'static Encoding> {
    // Python's users write latin-1, utf_16 and mac_roman.
    let spellings = [
        label.replace('_', "-"),
        label.replace(['-', '_'], ""),
        label.replace("mac_roman", "macintosh"),
    ];
    let known = spellings
        .iter()
        .find_map(|label| Encoding::for_label_no_replacement(label.as_bytes()));
    known.context(
        "not a known encoding; some are windows-1252, latin1, macintosh, utf-16le and shift_jis",
    )
}

fn parse_delimiter(text: &str) -> anyhow::Result<u8> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        &[byte] if !b"\"\r\n".contains(&byte) => Ok(byte),
        _ => bail!("not one ASCII character, or \"tab\""),
    }
}

/// The columns to carry beside each review.
#[derive(Default)]
pub struct Wanted {
    /// Each with the option that asked for it.
    pub named: Vec<(&'static str, String)>,
    /// Every column but the review's.
    pub all: bool,
}

impl Wanted {
    pub(super) fn is_empty(&self) -> bool {
        self.named.is_empty() && !self.all
    }

    pub(super) fn indices(&self, columns: &[Column], review: usize) -> anyhow::Result<Vec<usize>> {
        if self.all {
            return Ok((0..columns.len())
                .filter(|&index| index != review)
                .collect());
        }
        self.named
            .iter()
            .map(|(option, name)| columns::find(columns, name, option))
            .collect()
    }
}
