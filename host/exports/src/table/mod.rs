//! From the rows of a CSV file or a worksheet to records.

pub mod delimited;
mod header;
pub mod workbook;

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::{anyhow, ensure};
use serde_json::Value;

use crate::columns::{self, Column, Selection};
use crate::error::Place;
use crate::intake::{Entry, Intake};
use crate::sample::Sample;

/// A row with something in it.
pub struct Row {
    /// Where it starts.
    line: usize,
    cells: Vec<String>,
    /// Why it cannot be trusted, though the rows after it can.
    fault: Option<String>,
}

fn is_filled(cell: &str) -> bool {
    !cell.trim().is_empty()
}

impl Row {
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
}

/// Whether the cells of a row can have slipped out of their columns.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Cells {
    Separated,
    Placed,
}

fn read(
    rows: impl Iterator<Item = anyhow::Result<Row>>,
    cells: Cells,
    file: &mut Intake<'_>,
) -> anyhow::Result<()> {
    let mut rows = rows.peekable();
    let mut sample = Sample::of(&mut rows, Row::size).items;
    if sample.is_empty() {
        return rows.next().transpose().map(drop);
    }
    let header =
        header::find(&sample, file.options)?.and_then(|index| sample.drain(..=index).next_back());
    if let Some(Row {
        line,
        fault: Some(fault),
        ..
    }) = header
    {
        return Err(anyhow!(fault).context(Place(line)));
    }
    let layout = Layout::new(header, &sample, cells, file)?;
    for row in sample.into_iter().map(Ok).chain(rows) {
        let row = row?;
        // Exports that were joined end to end repeat their header.
        if layout
            .header
            .as_ref()
            .is_none_or(|header| header.cells != row.cells)
        {
            file.accept(row.line, layout.entry(row))?;
        }
    }
    Ok(())
}

struct Layout {
    header: Option<Row>,
    /// The cells that a row may have, if it can have too many.
    width: Option<usize>,
    chosen: Selection,
    kept_names: Arc<[String]>,
}

impl Layout {
    fn new(
        header: Option<Row>,
        sample: &[Row],
        cells: Cells,
        file: &mut Intake<'_>,
    ) -> anyhow::Result<Self> {
        let widest = sample
            .iter()
            .chain(&header)
            .map(|row| row.cells.len())
            .max()
            .unwrap_or(0);
        let width = match (cells, &header) {
            (Cells::Placed, _) => widest,
            (Cells::Separated, Some(header)) => header.cells.len(),
            (Cells::Separated, None) => header::usual(sample, |row| row.cells.len()),
        };
        let column = |index| {
            let mut column = Column::named(header.as_ref().map_or("", |header| header.cell(index)));
            sample
                .iter()
                .for_each(|row| column.observe(row.cell(index)));
            column
        };
        let columns: Vec<_> = (0..width).map(column).collect();
        file.lay_out(&columns, &[]);
        let chosen = Selection::new(&columns, None, file.options)?;
        file.lay_out(&columns, &chosen.review);
        let place = header.as_ref().map_or("no header".into(), |row| {
            format!("header on line {}", row.line)
        });
        file.note(format!(
            "the reviews are in column {} ({place})",
            columns::describe_all(&columns, &chosen.review)
        ));

        let mut taken = HashSet::new();
        let name = |&index: &usize| match &columns[index].name {
            name if name.is_empty() => format!("column {}", index + 1),
            name if taken.insert(name) => name.clone(),
            name => format!("{name} {}", index + 1),
        };
        let kept_names = chosen.kept.iter().map(name).collect();
        Ok(Self {
            header,
            width: (cells == Cells::Separated).then_some(width),
            chosen,
            kept_names,
        })
    }

    fn entry(&self, mut row: Row) -> anyhow::Result<Entry> {
        if let Some(fault) = row.fault.take() {
            return Err(anyhow!(fault));
        }
        if let Some(width) = self.width {
            let found = row.cells.len();
            ensure!(
                row.extent() <= width,
                "{found} cells where the table has {width} columns: a cell that holds the separator needs quotes"
            );
            ensure!(
                self.chosen.review.iter().all(|&index| index < found),
                "ends before the review, after {found} of {width} columns"
            );
        }
        let parts = Vec::from_iter(self.chosen.review.iter().map(|&index| row.cell(index)));
        Ok(Entry {
            text: columns::joined(&parts),
            roles: self
                .chosen
                .roles
                .map(|role| role.map(|index| row.cell(index).into())),
            names: self.kept_names.clone(),
            values: self
                .chosen
                .kept
                .iter()
                .map(|&index| Value::from(row.cell(index)))
                .collect(),
        })
    }
}
