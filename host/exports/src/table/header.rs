//! Finds the header among a table's first rows. Above it may stand a title or notes.

use std::ops::Range;

use anyhow::Context;

use super::Row;
use crate::Options;
use crate::columns::count_words;
use crate::dates::Cell;
use crate::names;
use crate::ratings::Rating;

/// A header is looked for as far as the first row of data, but within these bounds.
const FEWEST_ROWS: usize = 8;
const MOST_ROWS: usize = 30;

/// The indices of the header's rows, if there is one. A survey's has up to three.
pub fn find(rows: &[Row], options: &Options) -> anyhow::Result<Option<Range<usize>>> {
    if options.no_header {
        return Ok(None);
    }
    let survey = of_survey_tool(rows);
    let first = match options.header_line {
        Some(line) => rows
            .iter()
            .position(|row| row.line == line)
            .with_context(|| format!("no row near the top starts on line {line}"))?,
        None => {
            let marked = survey.as_ref().map(|rows| rows.start);
            let found = marked.or_else(|| by_name(rows, options));
            match found.or_else(|| by_shape(rows)) {
                Some(first) => first,
                None => return Ok(None),
            }
        }
    };
    let end = match survey.filter(|rows| rows.contains(&first)) {
        Some(rows) => rows.end,
        None => first + 1 + usize::from(is_spelled_out(&rows[first], &rows[first + 1..])),
    };
    Ok(Some(first..end))
}

/// The median of a measure.
pub fn usual<'r>(
    rows: impl IntoIterator<Item = &'r Row>,
    measure: impl Fn(&Row) -> usize,
) -> usize {
    let mut values: Vec<_> = rows.into_iter().map(measure).collect();
    values.sort_unstable();
    values.get(values.len() / 2).copied().unwrap_or(0)
}

fn fill(row: &Row) -> usize {
    row.filled().count()
}

/// A number, a date or a sentence. A survey's question may be a column's name.
fn is_value(cell: &str) -> bool {
    let is_sentence = cell.trim_end().ends_with(['.', '!'])
        && count_words(cell) > 2
        && !names::is_survey_question(cell);
    is_sentence || !cell.contains(char::is_alphabetic) && cell.contains(char::is_numeric)
}

/// A number or a date, perhaps with a month's name or a zone's.
fn is_figure(cell: &str) -> bool {
    cell.trim_start().starts_with(char::is_numeric) && count_words(cell) <= 2
        || cell.contains(char::is_numeric) && Cell::parse(cell, None).is_ok()
}

fn is_labels(row: &Row) -> bool {
    row.filled()
        .all(|cell| !is_value(cell) && count_words(cell) <= 3)
}

/// Whether a row is a header even where a review a line was expected.
pub fn is_unmistakable(row: &Row, options: &Options) -> bool {
    let names_reviews = |cell: &str| {
        let is_one_name = !cell.contains(' ') && names::suggests_review(cell);
        is_one_name || names::is_review(cell) || names::same_name(cell, "cons")
    };
    row.filled().any(|cell| options.names_other(cell))
        || is_labels(row) && row.filled().any(names_reviews)
        || row.filled().skip(1).any(names::is_survey_question) && !row.filled().any(is_value)
}

/// Qualtrics writes codes, questions and then its own ids. SurveyMonkey writes questions and then
/// the kind of each answer.
fn of_survey_tool(rows: &[Row]) -> Option<Range<usize>> {
    let top = || rows.iter().take(MOST_ROWS);
    // Someone may have added a column of their own.
    let ids = top().position(|row| {
        2 * row
            .filled()
            .filter(|cell| cell.contains("ImportId"))
            .count()
            > fill(row)
    });
    let kinds = || {
        top().position(|row| {
            let is_kind = |cell| matches!(cell, "Open-Ended Response" | "Response");
            row.cell(0).is_empty() && row.filled().any(is_kind) && !row.filled().any(is_value)
                || row.filled().any(|cell| cell == "Open-Ended Response")
        })
    };
    match ids.filter(|&last| last > 0) {
        Some(last) => Some(last.saturating_sub(2)..last + 1),
        None => kinds()
            .filter(|&last| last > 0 && 2 * fill(&rows[last - 1]) > fill(&rows[last]).min(2))
            .map(|last| last - 1..last + 1),
    }
}

/// Whether the row under a header says its codes again in words, as `Start Date` does `StartDate`.
fn is_spelled_out(header: &Row, below: &[Row]) -> bool {
    let [row, data @ ..] = below else {
        return false;
    };
    let echoes = |column| {
        let name = names::squeezed(header.cell(column));
        !name.is_empty() && name == names::squeezed(row.cell(column))
    };
    (header.cell(0) == "V1" || (0..row.cells.len()).any(echoes))
        && !names::same_names(&header.cells, &row.cells)
        && heads_figures(row, data)
}

/// Whether a row has no figure, and words where the rows below it have one.
fn heads_figures(row: &Row, below: &[Row]) -> bool {
    let heads = |column| {
        let cell = row.cell(column);
        // Neither "N/A", "five" nor "yesterday" is a name.
        count_words(cell) > 0
            && Rating::parse(cell).is_err()
            && Cell::parse(cell, None).is_err()
            && usual(below, |row| is_figure(row.cell(column)).into()) == 1
    };
    !row.filled().any(is_figure) && (0..row.cells.len()).any(heads)
}

/// The fullest of the top rows that name the review's column, or one that the user named.
pub fn by_name(rows: &[Row], options: &Options) -> Option<usize> {
    let full = usual(rows, fill);
    let is_header = |index: usize| {
        let cells = || rows[index].filled();
        cells().any(|cell| options.names_review(cell) || options.names_other(cell))
            || cells().any(names::is_review) && !cells().any(is_value) && !is_a_kind(rows, index)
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
    let candidates = (0..reach).filter(|&index| is_header(index) && !is_title(index));
    candidates.rev().max_by_key(|&index| fill(&rows[index]))
}

/// Whether a row's "Comment" is one of a column of kinds, beside a review of its own.
fn is_a_kind(rows: &[Row], index: usize) -> bool {
    let row = &rows[index];
    let words = |column| usual(rows, |row| count_words(row.cell(column)));
    let is_like_the_rest = |column| {
        let (cell, usual) = (row.cell(column), words(column));
        let is_question = cell.trim_end().ends_with('?') || names::is_survey_question(cell);
        let above = rows[..index]
            .last()
            .filter(|above| fill(above) >= fill(row));
        let follows_prose = above.is_some_and(|above| count_words(above.cell(column)) >= 2);
        usual >= 2 && !is_question && (count_words(cell) > 3 || follows_prose)
    };
    let (named, others): (Vec<_>, Vec<_>) =
        (0..row.cells.len()).partition(|&column| names::is_review(row.cell(column)));
    rows.len() > 1
        && named.into_iter().all(|column| words(column) == 1)
        && others.into_iter().any(is_like_the_rest)
}

/// The first full row, if it holds labels or questions and the rows below it hold something else.
fn by_shape(rows: &[Row]) -> Option<usize> {
    let full = usual(rows, fill);
    let index = rows
        .iter()
        .take(MOST_ROWS)
        .position(|row| 2 * fill(row) > full)?;
    let (row, below) = (&rows[index], &rows[index + 1..]);
    let asks = row.filled().any(names::is_survey_question) && !row.filled().any(is_figure);
    let differs = |column: usize| {
        let no_words = |row: &Row| {
            usize::from(!row.cell(column).is_empty() && count_words(row.cell(column)) == 0)
        };
        match count_words(row.cell(column)) {
            // A code such as Q9, above prose.
            0 => {
                !row.cell(column).is_empty()
                    && !is_figure(row.cell(column))
                    && row.cell(column).contains(char::is_numeric)
                    && usual(below, |row| count_words(row.cell(column))) > 2
            }
            _ => usual(below, no_words) == 1,
        }
    };
    let is_terse =
        row.filled().all(|cell| count_words(cell) <= 2) && !below.iter().take(3).any(is_labels);
    let is_labelled = is_labels(row) && (is_terse || (0..row.cells.len()).any(differs));
    // In a single column, a short review and an unknown name look alike. Nothing may be lost.
    (asks || fill(row) > 1 && (is_labelled || heads_figures(row, below))).then_some(index)
}
