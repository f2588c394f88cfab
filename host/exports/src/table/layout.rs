//! A table's columns, and how a row's cells make an entry.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::{anyhow, ensure};
use serde_json::Value;

use super::{Cells, Row, header};
use crate::columns::{self, Column, Selection};
use crate::intake::{Entry, Intake};
use crate::names::{same_name, same_names};

pub struct Layout {
    header: Vec<Row>,
    /// The cells that a row may have, if it can have too many.
    width: Option<usize>,
    chosen: Selection,
    kept_names: Arc<[String]>,
}

impl Layout {
    pub fn new(
        header: Vec<Row>,
        sample: &[Row],
        cells: Cells,
        file: &mut Intake<'_>,
    ) -> anyhow::Result<Self> {
        let lengths = sample.iter().chain(&header).map(|row| row.cells.len());
        let width = match (cells, header.first()) {
            (Cells::Placed, _) => lengths.max().unwrap_or(0),
            (Cells::Separated, Some(header)) => header.cells.len(),
            (Cells::Separated, None) => header::usual(sample, |row| row.cells.len()),
        };
        let column = |index| {
            let name = |row: usize| header.get(row).map_or("", |row| row.cell(index).trim());
            // The parts of a survey's question are named only in the second row.
            let mut column = Column::named(name(usize::from(name(0).is_empty())));
            column.alias = name(1).into();
            sample
                .iter()
                .for_each(|row| column.observe(row.cell(index)));
            column
        };
        let columns: Vec<_> = (0..width).map(column).collect();
        let place = match &*header {
            [] => "no header".into(),
            [only] => format!("header on line {}", only.line),
            [first, .., last] => format!("header on lines {} to {}", first.line, last.line),
        };
        let chosen = file.select(&columns, None, |review| {
            let review = columns::describe_all(&columns, review);
            Some(format!("the reviews are in column {review} ({place})"))
        })?;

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

    /// Exports that were joined end to end repeat their header, which must then be the same.
    pub fn is_header(&self, row: &Row) -> anyhow::Result<bool> {
        let cells = &row.cells[..row.extent()];
        let repeats = |header: &Row| match &header.cells[..header.extent()] {
            // One word in another case may be a review.
            names @ [_] => names == cells,
            names => same_names(names, cells),
        };
        if self.header.iter().any(repeats) {
            return Ok(true);
        }
        if let Some(header) = self.header.first() {
            let is_in_row = |name: &str| row.filled().any(|cell| same_name(cell, name));
            let mut review = self.chosen.review.iter().map(|&index| header.cell(index));
            let is_another_header = review.all(is_in_row) && {
                let shared = header.filled().filter(|name| is_in_row(name)).count();
                shared >= 2 && 2 * shared > header.extent()
            };
            ensure!(
                !is_another_header,
                "a second header, with other columns than the first: give each export as a file of its own"
            );
        }
        Ok(false)
    }

    /// Whether a row has no review, and sums up the others.
    pub fn is_total(&self, row: &Row) -> bool {
        let is_label = |cell: &str| {
            ["total", "totals", "grand total"]
                .iter()
                .any(|label| same_name(cell, label))
        };
        let mut review = self.chosen.review.iter();
        review.all(|&index| row.cell(index).is_empty()) && row.filled().next().is_some_and(is_label)
    }

    pub fn entry(&self, mut row: Row) -> anyhow::Result<Entry> {
        if let Some(fault) = row.fault.take() {
            return Err(anyhow!(fault));
        }
        let Selection {
            review,
            roles,
            kept,
        } = &self.chosen;
        if let Some(width) = self.width {
            let found = row.cells.len();
            ensure!(
                row.extent() <= width,
                "{found} cells where the table has {width} columns: a cell that holds the separator needs quotes"
            );
            ensure!(
                review.iter().all(|&index| index < found),
                "ends before the review, after {found} of {width} columns"
            );
        }
        let parts = Vec::from_iter(review.iter().map(|&index| row.cell(index)));
        Ok(Entry {
            text: columns::joined(&parts),
            roles: roles.map(|role| role.map(|index| row.shown(index).into())),
            names: self.kept_names.clone(),
            values: Vec::from_iter(kept.iter().map(|&index| Value::from(row.shown(index)))),
        })
    }
}
