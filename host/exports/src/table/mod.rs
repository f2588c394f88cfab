//! From the rows of a CSV file or a worksheet to records.

pub mod delimited;
mod header;
mod layout;
mod merged;
pub mod workbook;

use anyhow::{Context, anyhow};

use crate::error::Place;
use crate::intake::Intake;
use crate::sample::Sample;
use layout::Layout;

/// A row with something in it.
#[derive(Default)]
pub struct Row {
    /// Where it starts.
    line: usize,
    cells: Vec<String>,
    /// By column, the text of the merged cells that reach down into it.
    merged: Vec<(usize, String)>,
    /// Why it cannot be trusted, though the rows after it can.
    fault: Option<String>,
    /// Whether each of its several lines would make a row, but for a quote.
    may_hold_rows: bool,
}

fn is_filled(cell: &str) -> bool {
    !cell.trim().is_empty()
}

impl Row {
    pub fn new(line: usize, cells: Vec<String>) -> Self {
        Self {
            line,
            cells,
            ..Self::default()
        }
    }

    fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells
            .iter()
            .map(String::as_str)
            .filter(|cell| is_filled(cell))
    }

    /// The number of cells, less empty ones at the end.
    fn extent(&self) -> usize {
        self.cells
            .iter()
            .rposition(|cell| is_filled(cell))
            .map_or(0, |last| last + 1)
    }

    fn size(&self) -> usize {
        self.cells
            .iter()
            .map(|cell| cell.len() + size_of::<String>())
            .sum()
    }

    fn cell(&self, index: usize) -> &str {
        self.cells.get(index).map_or("", String::as_str)
    }

    /// What a spreadsheet shows there. A review is not read so, or it would count twice.
    fn shown(&self, index: usize) -> &str {
        let merged = self.merged.iter().find(|(column, _)| *column == index);
        merged.map_or(self.cell(index), |(_, text)| text)
    }
}

/// Whether the cells of a row can have slipped out of their columns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cells {
    Separated,
    Placed,
}

pub fn read(
    rows: impl Iterator<Item = anyhow::Result<Row>>,
    cells: Cells,
    file: &mut Intake<'_>,
) -> anyhow::Result<()> {
    let mut rows = without_empty(rows).peekable();
    let mut sample = Sample::of(&mut rows, Row::size).items;
    if sample.is_empty() {
        return rows.next().transpose().map(drop);
    }
    let place = header::find(&sample, file.options)?.unwrap_or_default();
    let header: Vec<_> = sample.drain(..place.end).skip(place.start).collect();
    if let Some((line, fault)) = header
        .iter()
        .find_map(|row| Some((row.line, row.fault.clone()?)))
    {
        return Err(anyhow!(fault).context(Place(line)));
    }
    let layout = Layout::new(header, &sample, cells, file)?;
    let mut has_warned = false;
    let mut rows = sample.into_iter().map(Ok).chain(rows).peekable();
    while let Some(row) = rows.next() {
        let row = row?;
        if layout.is_header(&row).context(Place(row.line))? {
            continue;
        }
        if layout.is_total(&row) && rows.peek().is_none() {
            file.note(format!("the totals on line {} are no review", row.line));
            break;
        }
        if row.may_hold_rows && row.fault.is_none() && !std::mem::replace(&mut has_warned, true) {
            file.warn(format!(
                "a quoted cell from line {} takes in lines that look like rows; if this file's quotes are plain text, pass --no-quotes",
                row.line
            ));
        }
        file.accept(row.line, layout.entry(row))?;
    }
    Ok(())
}

fn without_empty(
    rows: impl Iterator<Item = anyhow::Result<Row>>,
) -> impl Iterator<Item = anyhow::Result<Row>> {
    rows.filter(|row| !row.as_ref().is_ok_and(|row| row.extent() == 0))
}
