//! Rows from a worksheet of an XLSX file.

use std::io::{self, Cursor, Read};

use anyhow::{Context, bail};
use calamine::{Cell, DataRef, Reader, SheetType, SheetVisible, Xlsx};
use zip::ZipArchive;

use super::{Cells, Row, header};
use crate::columns::same_name;
use crate::error::Place;
use crate::intake::Intake;
use crate::sample::Sample;
use crate::{Options, limits};

const UNREADABLE: &str = "not an XLSX workbook, or one that is damaged or has a password";

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

pub fn read(source: impl Read, file: &mut Intake<'_>) -> anyhow::Result<()> {
    let mut bytes = Vec::new();
    source
        .take(limits::WORKBOOK_BYTES + 1)
        .read_to_end(&mut bytes)?;
    file.sink.read_whole();
    check_size(&bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(&*bytes)).context(UNREADABLE)?;
    let sheet = choose_sheet(&mut workbook, file.options)?;
    let names = workbook.sheet_names();
    if names.len() > 1 {
        file.note(format!(
            "reading sheet {sheet:?} of {names:?}; --sheet chooses another"
        ));
    }
    super::read(rows(&mut workbook, &sheet)?, Cells::Placed, file)
}

/// Unpacks everything once and keeps none of it, since the sizes that an archive states may be false.
fn check_size(bytes: &[u8]) -> anyhow::Result<()> {
    let (packed, mut unpacked) = (bytes.len() as u64, 0);
    limits::check_workbook(packed)?;
    let most = limits::allowance(packed).min(limits::WORKBOOK_BYTES);
    let mut archive = ZipArchive::new(Cursor::new(bytes)).context(UNREADABLE)?;
    for index in 0..archive.len() {
        let entry = archive.by_index(index).context(UNREADABLE)?;
        unpacked +=
            io::copy(&mut entry.take(most + 1 - unpacked), &mut io::sink()).context(UNREADABLE)?;
        limits::check_unpacked(unpacked, packed)?;
        limits::check_workbook(unpacked)?;
    }
    Ok(())
}

/// The one that the user named, or the first whose header names reviews, or the first with rows.
fn choose_sheet(workbook: &mut Workbook<'_>, options: &Options) -> anyhow::Result<String> {
    if let Some(wanted) = &options.sheet {
        let names = workbook.sheet_names();
        return match names.iter().find(|name| same_name(name, wanted)) {
            Some(name) => Ok(name.clone()),
            None => bail!("no sheet {wanted:?} for --sheet; the sheets are {names:?}"),
        };
    }
    let mut ranked = Vec::new();
    for sheet in workbook.sheets_metadata().to_vec() {
        if sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible {
            let top = Sample::of(&mut rows(workbook, &sheet.name)?.peekable(), Row::size).items;
            let is_named =
                header::by_name(&top, options).is_some_and(|index| index + 1 < top.len());
            ranked.push(((!is_named, top.is_empty()), sheet.name));
        }
    }
    let (_, name) = ranked
        .into_iter()
        .min_by_key(|(rank, _)| *rank)
        .context("it has no visible worksheet")?;
    Ok(name)
}

fn rows<'a>(
    workbook: &'a mut Workbook<'_>,
    sheet: &str,
) -> anyhow::Result<impl Iterator<Item = anyhow::Result<Row>> + 'a> {
    let mut reader = workbook.worksheet_cells_reader(sheet).context(UNREADABLE)?;
    let cells = std::iter::from_fn(move || reader.next_cell().transpose());
    let mut cells = cells
        .filter(|cell| {
            !cell
                .as_ref()
                .is_ok_and(|cell| *cell.get_value() == DataRef::Empty)
        })
        .fuse()
        .peekable();
    let mut next_row = move || -> anyhow::Result<Option<Row>> {
        let Some(first) = cells.next().transpose().context(UNREADABLE)? else {
            return Ok(None);
        };
        let number = first.get_position().0;
        let mut row = Row {
            line: number as usize + 1,
            cells: Vec::new(),
            fault: None,
        };
        let (mut next, mut size) = (Some(Ok(first)), 0);
        while let Some(Ok(cell)) = next {
            add(&mut row, &cell, &mut size).context(Place(row.line))?;
            next = cells.next_if(|cell| {
                cell.as_ref()
                    .is_ok_and(|cell| cell.get_position().0 == number)
            });
        }
        Ok(Some(row))
    };
    let rows = std::iter::from_fn(move || next_row().transpose());
    Ok(rows.filter(|row| !row.as_ref().is_ok_and(|row| row.extent() == 0)))
}

fn add(row: &mut Row, cell: &Cell<DataRef<'_>>, size: &mut usize) -> anyhow::Result<()> {
    let (column, text) = (cell.get_position().1 as usize, text(cell.get_value()));
    *size += text.len();
    limits::check_record(*size)?;
    limits::check_columns(column + 1)?;
    row.cells
        .resize(row.cells.len().max(column + 1), String::new());
    row.cells[column] = text;
    Ok(())
}

/// What the cell would be in a CSV file.
fn text(value: &DataRef<'_>) -> String {
    match value {
        DataRef::Empty => String::new(),
        DataRef::SharedString(text) => text.replace("\r\n", "\n"),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.replace("\r\n", "\n")
        }
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => number.to_string(),
        DataRef::Bool(truth) => truth.to_string().to_uppercase(),
        DataRef::Error(error) => error.to_string(),
        DataRef::DateTime(time)
            if time.is_duration() || !(1.0..2_958_466.0).contains(&time.as_f64()) =>
        {
            time.as_f64().to_string()
        }
        DataRef::DateTime(time) => match time.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, _) => {
                format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
            }
        },
    }
}
