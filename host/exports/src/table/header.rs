//! Finds the header among a table's first rows. Above it may stand a title or notes.

use anyhow::Context;

use super::Row;
use crate::Options;
use crate::columns::{count_words, is_review_name, same_name};

/// A header is looked for as far as the first row of data, but within these bounds.
const FEWEST_ROWS: usize = 8;
const MOST_ROWS: usize = 30;

/// The header's index, if there is one.
pub fn find(rows: &[Row], options: &Options) -> anyhow::Result<Option<usize>> {
    if let Some(line) = options.header_line {
        let index = rows.iter().position(|row| row.line == line);
        return index
            .with_context(|| format!("no row near the top starts on line {line}"))
            .map(Some);
    }
    if options.no_header {
        return Ok(None);
    }
    Ok(by_name(rows, options).or_else(|| by_shape(rows)))
}

/// The median of a measure.
pub fn usual(rows: &[Row], measure: impl Fn(&Row) -> usize) -> usize {
    let mut values: Vec<_> = rows.iter().map(measure).collect();
    values.sort_unstable();
    values.get(values.len() / 2).copied().unwrap_or(0)
}

fn fill(row: &Row) -> usize {
    row.filled().count()
}

/// A number, a date or a sentence. A survey's question may be a column's name.
fn is_value(cell: &str) -> bool {
    let is_sentence = cell.trim_end().ends_with(['.', '!']) && count_words(cell) > 2;
    is_sentence || !cell.contains(char::is_alphabetic) && cell.contains(char::is_numeric)
}

pub fn is_labels(row: &Row) -> bool {
    row.filled()
        .all(|cell| !is_value(cell) && count_words(cell) <= 3)
}

/// The fullest of the top rows that name the review's column.
pub fn by_name(rows: &[Row], options: &Options) -> Option<usize> {
    let full = usual(rows, fill);
    let is_given = |cell: &str| {
        let mut names = options.columns.iter();
        names.any(|name| name.parse::<usize>().is_err() && same_name(cell, name))
    };
    // A row of data may have "review" in a column of kinds, but then it has values or prose too.
    let is_header = |row: &Row| {
        let names_reviews = row.filled().any(is_review_name) && !row.filled().any(is_value);
        names_reviews || row.filled().any(is_given)
    };
    let is_title = |index: usize| {
        let next = rows[index + 1..].iter().find(|row| fill(row) > 1);
        rows[index].extent() == 1 && full > 1 && next.is_some_and(is_labels)
    };
    let data = rows
        .iter()
        .position(|row| fill(row) >= full && !is_labels(row));
    let reach = data
        .unwrap_or(0)
        .clamp(FEWEST_ROWS, MOST_ROWS)
        .min(rows.len());
    let candidates = (0..reach).filter(|&index| is_header(&rows[index]) && !is_title(index));
    candidates.rev().max_by_key(|&index| fill(&rows[index]))
}

/// The first full row, if it holds only labels and the rows below it hold more.
fn by_shape(rows: &[Row]) -> Option<usize> {
    let full = usual(rows, fill);
    let index = rows
        .iter()
        .take(MOST_ROWS)
        .position(|row| 2 * fill(row) > full)?;
    let (row, below) = (&rows[index], &rows[index + 1..]);
    // In a single column, a short review and an unknown name look alike. Nothing may be lost.
    let differs = |column: usize| {
        let no_words = |row: &Row| {
            usize::from(!row.cell(column).is_empty() && count_words(row.cell(column)) == 0)
        };
        count_words(row.cell(column)) > 0 && usual(below, no_words) == 1
    };
    let is_terse =
        row.filled().all(|cell| count_words(cell) <= 2) && !below.iter().take(3).any(is_labels);
    (fill(row) > 1 && is_labels(row) && (is_terse || (0..row.cells.len()).any(differs)))
        .then_some(index)
}
