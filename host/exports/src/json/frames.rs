//! Tables that are not written record by record: pandas' layouts, and rows of cells.

use anyhow::{Context, ensure};
use serde_json::value::RawValue;

use super::objects::{Object, Objects, flattened};
use super::tree::{self, LineCounter, Members};
use crate::names;
use crate::{Options, cell_text, limits};

pub struct Frame<'a> {
    names: Vec<String>,
    /// None is empty.
    rows: Vec<Vec<&'a RawValue>>,
}

impl<'a> Frame<'a> {
    pub fn of(document: &'a RawValue, options: &Options) -> Option<Self> {
        let members = tree::members(document).filter(|_| options.list.is_none())?;
        let frame = Self::split(&members)
            .or_else(|| Self::of_lists(&members))
            .or_else(|| Self::of_columns(&members, options))?;
        Some(frame).filter(|frame| frame.rows.iter().all(|row| !row.is_empty()))
    }

    /// `{"columns": ["review"], "data": [["Good"], ["Bad"]]}`
    fn split(members: &Members<'a>) -> Option<Self> {
        let names = cells(members.get("columns")?).ok()?;
        let rows = members.get("data").or(members.get("rows"))?;
        let rows = tree::array(rows)?.into_iter().map(tree::array);
        Some(Self {
            names,
            rows: rows.collect::<Option<_>>()?,
        })
    }

    /// `{"review": ["Good", "Bad"]}`
    fn of_lists(members: &Members<'a>) -> Option<Self> {
        let column = |value: &&'a RawValue| {
            tree::array(value).filter(|cells| cells.iter().all(|cell| tree::is_scalar(cell)))
        };
        let columns: Vec<_> = members.values().map(column).collect::<Option<_>>()?;
        let height = columns.first()?.len();
        let row = |index| columns.iter().map(|cells| cells[index]).collect();
        let is_even = columns.iter().all(|cells| cells.len() == height);
        is_even.then(|| Self {
            names: members.keys().cloned().collect(),
            rows: (0..height).map(row).collect(),
        })
    }

    /// `{"review": {"0": "Good", "1": "Bad"}}`
    fn of_columns(members: &Members<'a>, options: &Options) -> Option<Self> {
        let columns = members.values().map(|value| tree::members(value));
        let columns: Vec<_> = columns.collect::<Option<_>>()?;
        let index = columns.first()?;
        let names_review = |object: &Members<'_>| {
            let mut keys = object.keys();
            keys.any(|key| names::suggests_review(key) || options.names_review(key))
        };
        let has_ids = columns.len() > 1 || index.keys().all(|key| key.contains(char::is_numeric));
        let is_index = match tree::is_numbered(index) {
            true => !tree::is_numbered(members),
            false => has_ids && names_review(members) && !names_review(index),
        };
        if !is_index || !columns.iter().all(|cells| cells.keys().eq(index.keys())) {
            return None;
        }
        let row = |place| columns.iter().map(|cells| cells[place]).collect();
        Some(Self {
            names: members.keys().cloned().collect(),
            rows: (0..index.len()).map(row).collect(),
        })
    }

    pub fn read(
        self,
        counter: &mut LineCounter<'_>,
        objects: &mut Objects<'_, '_>,
    ) -> anyhow::Result<()> {
        self.rows.iter().try_for_each(|row| {
            let bytes = row.iter().map(|cell| cell.get().len()).sum();
            objects.push(counter.line_of(row[0]), bytes, object(&self.names, row))
        })
    }
}

fn object(names: &[String], row: &[&RawValue]) -> anyhow::Result<Object> {
    ensure!(
        names.len() == row.len(),
        "{} cells where the table has {} columns",
        row.len(),
        names.len()
    );
    let member = |(name, cell): (&String, &&RawValue)| Ok((name.clone(), tree::parsed(cell)?));
    let members = names.iter().zip(row).map(member);
    Ok(flattened(members.collect::<anyhow::Result<_>>()?))
}

/// Whether a list's elements are rows of cells.
pub fn is_table(list: &[&RawValue]) -> bool {
    let first = list.first().and_then(|row| tree::array(row));
    first.is_some_and(|row| row.first().is_some_and(|cell| tree::is_scalar(cell)))
}

pub fn cells(row: &RawValue) -> anyhow::Result<Vec<String>> {
    let row = tree::parsed(row)?;
    let cells = row
        .as_array()
        .context("not a list of cells, as the first row is")?;
    limits::check_columns(cells.len())?;
    Ok(cells.iter().map(|cell| cell_text(cell).into()).collect())
}
