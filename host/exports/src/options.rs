//! What to read in an export, and how.

use std::path::Path;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Error;
use crate::dates::Order;
use crate::names::same_name;

/// What to read, and how. By default the reviews are found. A column is given by its name, or by
/// its number from 1. Messages call each option by the command's name for it.
///
/// The fields up to `skip_errors` are options of every front end, and their comments are its help.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args), command(about = None, long_about = None))]
#[serde(default)]
#[non_exhaustive]
pub struct Options {
    /// The column or key that holds the reviews, by name or by number. Repeat it for a review in
    /// several, such as a title and a body. By default it is found.
    #[cfg_attr(feature = "clap", arg(long = "column", value_name = "NAME"))]
    #[serde(alias = "column")]
    pub columns: Vec<String>,
    /// How to read the input, whatever its name.
    #[cfg_attr(
        feature = "clap",
        arg(long = "input-format", id = "input_format", value_name = "FORMAT")
    )]
    #[serde(rename = "input_format")]
    pub format: Option<Format>,
    /// The encoding of text with no byte-order mark, such as windows-1252, if it is not UTF-8.
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME"))]
    pub encoding: Option<Encoding>,
    /// What separates a table's cells: one character, or "tab". By default it is found.
    #[cfg_attr(feature = "clap", arg(long, value_name = "CHARACTER"))]
    pub delimiter: Option<Delimiter>,
    /// Read a table's quotation marks as plain text.
    #[cfg_attr(feature = "clap", arg(long))]
    pub no_quotes: bool,
    /// The line that holds a table's header. By default it is found.
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub header_line: Option<usize>,
    /// Read a table's first row as a review.
    #[cfg_attr(feature = "clap", arg(long, conflicts_with = "header_line"))]
    pub no_header: bool,
    /// The worksheet to read, if not the first with a column of reviews.
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME"))]
    pub sheet: Option<String>,
    /// The list to read in wrapped JSON, by its keys, such as data.reviews. By default it is found.
    #[cfg_attr(feature = "clap", arg(long, value_name = "KEYS"))]
    pub list: Option<String>,
    /// Go on past bad rows, and count them.
    #[cfg_attr(feature = "clap", arg(long))]
    pub skip_errors: bool,
    /// The column that gives each record its `group`. Where no column is called so, `file` gives
    /// the file's name.
    #[cfg_attr(feature = "clap", arg(skip))]
    #[serde(skip)]
    pub group: Option<String>,
    /// The column that gives it its `date`.
    #[cfg_attr(feature = "clap", arg(skip))]
    #[serde(skip)]
    pub date: Option<String>,
    /// How to read a date such as 01/02/24, if the column's other dates do not prove it.
    #[cfg_attr(feature = "clap", arg(skip))]
    #[serde(skip)]
    pub date_order: Option<Order>,
    /// The column that gives it its `rating`.
    #[cfg_attr(feature = "clap", arg(skip))]
    #[serde(skip)]
    pub rating: Option<String>,
    /// Whether to look for a column of dates, and for one of ratings, if none is named. A bad cell
    /// in one that was found makes no bad row.
    #[cfg_attr(feature = "clap", arg(skip))]
    #[serde(skip)]
    pub finds: Finds,
    /// The columns that give it its `values`.
    #[cfg_attr(feature = "clap", arg(skip))]
    #[serde(skip)]
    pub keep: Vec<String>,
    /// Whether every column but the review's does.
    #[cfg_attr(feature = "clap", arg(skip))]
    #[serde(skip)]
    pub keep_all: bool,
}

/// Which columns to look for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct Finds {
    pub date: bool,
    pub rating: bool,
}

impl Options {
    /// The columns of groups, dates and ratings, each with its option's name.
    pub(crate) fn roles(&self) -> [(&'static str, Option<&str>); 3] {
        [
            ("--by", self.group.as_deref()),
            ("--date", self.date.as_deref()),
            ("--rating", self.rating.as_deref()),
        ]
    }

    /// Whether a file with no column of groups is one group.
    pub(crate) fn groups_by_file(&self) -> bool {
        self.group
            .as_ref()
            .is_some_and(|name| same_name(name, "file"))
    }

    /// Whether the groups need no column: they are the files, or the languages that a report finds.
    pub(crate) fn groups_without_column(&self) -> bool {
        let is_language = |name: &String| same_name(name, "language");
        self.groups_by_file() || self.group.as_ref().is_some_and(is_language)
    }

    /// Whether the review's column is given by this name.
    pub(crate) fn names_review(&self, name: &str) -> bool {
        self.columns.iter().any(|given| is_name_of(given, name))
    }

    /// Whether another column is.
    pub(crate) fn names_other(&self, name: &str) -> bool {
        let roles = [&self.group, &self.date, &self.rating]
            .into_iter()
            .flatten();
        roles.chain(&self.keep).any(|given| is_name_of(given, name))
    }

    /// Whether any column beside the review's is to be read, or looked for.
    pub(crate) fn wants_others(&self) -> bool {
        self.keep_all || self.finds != Finds::default() || self.names_other_column().is_some()
    }

    /// The first option that names a column beside the review's.
    pub(crate) fn names_other_column(&self) -> Option<&'static str> {
        let mut roles = self.roles().into_iter();
        let role = roles.find_map(|(option, name)| name.and(Some(option)));
        role.or((!self.keep.is_empty()).then_some("--keep"))
    }

    /// The format that these options or a file's name give. With `None` its first bytes must tell.
    ///
    /// # Errors
    /// If the name is that of a format that cannot be read.
    pub fn format_of(&self, name: &str) -> Result<Option<Format>, Error> {
        let lowered = name.to_lowercase();
        let unpacked = Path::new(lowered.strip_suffix(".gz").unwrap_or(&lowered));
        let extension = unpacked.extension().unwrap_or_default().to_string_lossy();
        let refusal = |cause: String| Error {
            file: Some(name.into()),
            ..Error::new(format!("cannot read .{extension} files{cause}"))
        };
        Ok(Some(match (self.format, &*extension) {
            (Some(format), _) => format,
            (_, "txt" | "") => return Ok(None),
            (_, "csv" | "tsv" | "tab") => Format::Csv,
            (_, "xlsx" | "xlsm" | "xls" | "ods") => Format::Workbook,
            (_, "json") => Format::Json,
            (_, "jsonl" | "ndjson") => Format::Jsonl,
            (_, "xlsb" | "numbers") => {
                return Err(refusal(": save it as XLSX or CSV".into()));
            }
            _ => {
                let known = "CSV, TSV, XLSX, XLS, ODS, JSON and text";
                return Err(refusal(format!(
                    ", only {known}; if it is one of those, pass --input-format"
                )));
            }
        }))
    }
}

fn is_name_of(given: &str, name: &str) -> bool {
    given.parse::<usize>().is_err() && same_name(given, name)
}

/// A kind of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Format {
    /// A review a line.
    Txt,
    /// A table, separated by commas, semicolons, tabs or bars.
    #[cfg_attr(feature = "clap", value(alias = "tsv"))]
    #[serde(alias = "tsv")]
    Csv,
    /// A spreadsheet's workbook: XLSX, XLS or ODS.
    #[cfg_attr(feature = "clap", value(name = "xlsx", aliases = ["xls", "ods"]))]
    #[serde(rename = "xlsx", alias = "xls", alias = "ods")]
    Workbook,
    /// One JSON value, or several.
    Json,
    /// A JSON object a line.
    Jsonl,
}

/// A text encoding, parsed from a name such as `windows-1252`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Encoding(pub(crate) &'static encoding_rs::Encoding);

impl FromStr for Encoding {
    type Err = Error;

    fn from_str(label: &str) -> Result<Self, Error> {
        // Python's users write latin-1, utf_16 and mac_roman.
        let spellings = [
            label.replace('_', "-"),
            label.replace(['-', '_'], ""),
            label.replace("mac_roman", "macintosh"),
        ];
        let known = spellings
            .iter()
            .find_map(|label| encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()));
        known.map(Self).ok_or_else(|| {
            Error::new(
                "not a known encoding; some are windows-1252, latin1, macintosh, utf-16le and shift_jis",
            )
        })
    }
}

/// What separates cells, parsed from one ASCII character or `tab`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Delimiter(pub(crate) u8);

impl FromStr for Delimiter {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.as_bytes() {
            b"tab" | b"\\t" => Ok(Self(b'\t')),
            &[byte] if !b"\"\r\n".contains(&byte) => Ok(Self(byte)),
            _ => Err(Error::new("not one ASCII character, or \"tab\"")),
        }
    }
}

/// Serialises an option as the text that it is parsed from.
macro_rules! stored_as_text {
    ($option:ty, $text:expr) => {
        impl From<$option> for String {
            fn from(option: $option) -> Self {
                $text(option.0).into()
            }
        }

        impl TryFrom<String> for $option {
            type Error = Error;

            fn try_from(text: String) -> Result<Self, Error> {
                text.parse()
            }
        }
    };
}

stored_as_text!(Encoding, encoding_rs::Encoding::name);
stored_as_text!(Delimiter, char::from);
