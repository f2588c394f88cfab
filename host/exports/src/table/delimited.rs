//! Rows from CSV and its relatives.

use anyhow::Context;
use csv_core::{ReadFieldResult, ReaderBuilder};

use super::{Cells, Row, header};
use crate::error::Place;
use crate::intake::Intake;
use crate::lines::{Line, Lines, NOT_UTF8};
use crate::sample::Sample;
use crate::{Options, limits};

/// The likeliest comes last, and wins a tie. Commas come first, since prose is full of them.
const DELIMITERS: [u8; 4] = *b",|;\t";

/// No UTF-8 has this byte, so a table that it separates has one column.
const NO_DELIMITER: u8 = 0xFF;

#[derive(Clone, Copy)]
struct Dialect {
    delimiter: u8,
    quotes: bool,
    /// Whether a space follows each delimiter.
    spaced: bool,
}

pub fn read(lines: Lines<'_>, file: &mut Intake<'_>) -> anyhow::Result<()> {
    let mut lines = lines.peekable();
    let mut sample = Sample::of(&mut lines, |line| line.bytes.len()).items;
    // Excel reads, and some programs write, a first line that names the separator.
    let stated = match sample.first().map(|line| &*line.bytes) {
        Some(&[b's', b'e', b'p', b'=', delimiter]) => Some(delimiter),
        _ => None,
    };
    sample.drain(..usize::from(stated.is_some()));
    let dialect = Dialect::of(
        &sample,
        file.options.delimiter.map(|given| given.0).or(stated),
        file.options,
    );
    super::read(
        dialect.rows(sample.into_iter().map(Ok).chain(lines)),
        Cells::Separated,
        file,
    )
}

/// Whether a line can only be a table's header.
pub fn is_header(line: &Line, options: &Options) -> bool {
    DELIMITERS.into_iter().any(|delimiter| {
        let dialect = Dialect {
            delimiter,
            quotes: true,
            spaced: false,
        };
        dialect
            .sample(std::slice::from_ref(line))
            .iter()
            .any(|row| {
                let is_tight = !row.cells.iter().any(|cell| cell.starts_with(' '));
                row.cells.len() > 1 && is_tight && header::is_unmistakable(row, options)
            })
    })
}

impl Dialect {
    fn of(lines: &[Line], given: Option<u8>, options: &Options) -> Self {
        let plain = |delimiter| Self {
            delimiter,
            quotes: !options.no_quotes,
            spaced: false,
        };
        let delimiter = given.unwrap_or_else(|| {
            let fit =
                |&delimiter: &u8| Some((fit(&plain(delimiter).sample(lines), options)?, delimiter));
            let best = DELIMITERS
                .iter()
                .filter_map(fit)
                .max_by_key(|&(fit, _)| fit);
            // A table past the limit has no rows to fit, and must not pass for one column.
            let too_wide = || {
                let is_named = header::by_name(&plain(NO_DELIMITER).sample(lines), options);
                let mut delimiters = DELIMITERS.into_iter().filter(|_| is_named.is_none());
                delimiters.find(|&delimiter| plain(delimiter).is_too_wide(lines))
            };
            let best = best.map(|(_, delimiter)| delimiter);
            best.or_else(too_wide).unwrap_or(NO_DELIMITER)
        });
        // Some writers leave the space out before a quote.
        let rows = plain(delimiter).sample(lines);
        Self {
            spaced: 2 * rows.iter().filter(|row| is_spaced(row)).count() > rows.len(),
            ..plain(delimiter)
        }
    }

    fn sample(self, lines: &[Line]) -> Vec<Row> {
        self.rows(lines.iter().cloned().map(Ok))
            .map_while(Result::ok)
            .collect()
    }

    fn is_too_wide(self, lines: &[Line]) -> bool {
        let failure = self
            .rows(lines.iter().cloned().map(Ok))
            .find_map(Result::err);
        failure.is_some_and(|error| error.is::<limits::TooWide>())
    }

    fn rows(
        self,
        mut lines: impl Iterator<Item = anyhow::Result<Line>>,
    ) -> impl Iterator<Item = anyhow::Result<Row>> {
        let parser = ReaderBuilder::new()
            .delimiter(self.delimiter)
            .quoting(self.quotes)
            .build();
        let mut splitter = Splitter {
            dialect: self,
            parser,
            raw: Vec::new(),
            value: Vec::new(),
        };
        super::without_empty(std::iter::from_fn(move || {
            splitter.row(&mut lines).transpose()
        }))
    }
}

fn is_spaced(row: &Row) -> bool {
    row.cells
        .iter()
        .skip(1)
        .all(|cell| cell.is_empty() || cell.starts_with(' '))
}

/// How well a delimiter explains the rows, or `None` if they are better read as one column.
fn fit(rows: &[Row], options: &Options) -> Option<(bool, usize)> {
    let width = header::usual(rows, |row| row.cells.len());
    let regular = rows
        .iter()
        .filter(|row| row.cells.len() == width && row.fault.is_none())
        .count();
    let percent = 100 * regular / rows.len().max(1);
    match header::by_name(rows, options) {
        Some(index) => (rows[index].cells.len() > 1).then_some((true, percent)),
        None => {
            let is_prose = rows
                .iter()
                .all(|row| is_spaced(row) && row.cell(0).contains(' '));
            (width > 1 && percent >= 50 && !is_prose).then_some((false, percent))
        }
    }
}

/// Feeds the parser a line at a time, which keeps line numbers true for any kind of line end. The
/// parser accepts anything, so each cell is also held against the bytes that it came from.
struct Splitter {
    dialect: Dialect,
    parser: csv_core::Reader,
    /// The cell that is being read, as it was written and as it is meant.
    raw: Vec<u8>,
    value: Vec<u8>,
}

impl Splitter {
    fn row(
        &mut self,
        lines: &mut impl Iterator<Item = anyhow::Result<Line>>,
    ) -> anyhow::Result<Option<Row>> {
        let Some(mut line) = lines
            .find(|line| !line.as_ref().is_ok_and(Line::is_blank))
            .transpose()?
        else {
            return Ok(None);
        };
        let mut row = Row::new(line.number, Vec::new());
        let (place, mut size, mut fewest_separators) = (Place(row.line), 0, usize::MAX);
        // Where a row starts with a date or a number, so does the next.
        let starts_with_digit = |line: &Line| line.bytes.first().is_some_and(u8::is_ascii_digit);
        let (is_numbered, mut starts_alike) = (starts_with_digit(&line), true);
        loop {
            size += line.bytes.len();
            limits::check_record(size)
                .context("a quote may not be closed")
                .context(place)?;
            line.bytes.push(b'\n');
            let has_ended = self.feed(&line.bytes, &mut row).context(place)?;
            if (!has_ended || line.number > row.line) && !line.is_blank() {
                fewest_separators = fewest_separators.min(self.separators(&line.bytes));
                starts_alike &= !is_numbered || starts_with_digit(&line);
            }
            if has_ended {
                // The lines of a sound row share its separators, and none has them all.
                row.may_hold_rows = line.number > row.line
                    && starts_alike
                    && row.cells.len() > 1
                    && fewest_separators >= row.cells.len() - 1;
                return Ok(Some(row));
            }
            size += 1;
            line = lines.next().transpose()?.context(UNCLOSED).context(place)?;
        }
    }

    /// Those with no space after them, unlike the commas of prose.
    fn separators(&self, line: &[u8]) -> usize {
        let separates =
            |pair: &&[u8]| pair[0] == self.dialect.delimiter && !b" \n".contains(&pair[1]);
        line.windows(2).filter(separates).count()
    }

    /// Gives whether the row ended.
    fn feed(&mut self, mut input: &[u8], row: &mut Row) -> anyhow::Result<bool> {
        let mut buffer = [0; 1024];
        while !input.is_empty() {
            if self.raw.is_empty()
                && !row.cells.is_empty()
                && (self.dialect.spaced || input.starts_with(b" \""))
            {
                input = input.strip_prefix(b" ").unwrap_or(input);
                // It is still there for `is_spaced` to see.
                self.value.extend((!self.dialect.spaced).then_some(b' '));
            }
            let (result, read, written) = self.parser.read_field(input, &mut buffer);
            self.raw.extend_from_slice(&input[..read]);
            self.value.extend_from_slice(&buffer[..written]);
            input = &input[read..];
            if let ReadFieldResult::Field { record_end } = result {
                self.end_cell(row);
                limits::check_columns(row.cells.len())?;
                if record_end {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    fn end_cell(&mut self, row: &mut Row) {
        let quotes = |bytes: &[u8]| bytes.iter().filter(|&&byte| byte == b'"').count();
        // Less the delimiter or line end.
        self.raw.pop();
        let is_quoted = self.dialect.quotes && self.raw.starts_with(b"\"");
        let is_sound = self.raw.trim_ascii_end().ends_with(b"\"")
            && quotes(&self.raw) == 2 * quotes(&self.value) + 2;
        let mut cell = &self.value;
        if is_quoted && !is_sound {
            // Such as: "Great" is too strong a word. That is plain text, unless it swallowed more.
            cell = &self.raw;
            if cell.contains(&b'\n') || cell.contains(&self.dialect.delimiter) {
                let lines = cell.split(|&byte| byte == b'\n').count();
                row.fault = Some(format!("{STRAY} (the cell takes {lines} line(s))"));
            }
        }
        if str::from_utf8(cell).is_err() {
            row.fault = Some(NOT_UTF8.into());
        }
        row.cells.push(String::from_utf8_lossy(cell).into_owned());
        self.raw.clear();
        self.value.clear();
    }
}

const UNCLOSED: &str = "a quote opens a cell and is never closed; if this file's quotes are plain text, pass --no-quotes";
const STRAY: &str = "a quote inside a quoted cell is not doubled; if this file's quotes are plain text, pass --no-quotes";
