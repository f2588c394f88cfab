//! Rows from a worksheet of an XLSX, XLS or ODS file.

use std::io::{self, Cursor, Read};

use anyhow::{Context, bail, ensure};
use calamine::{Data, Dimensions, Reader, SheetType, SheetVisible, Sheets};
use zip::ZipArchive;

use super::merged::Merges;
use super::{Cells, Row, header};
use crate::error::Place;
use crate::intake::Intake;
use crate::names::same_name;
use crate::sample::Sample;
use crate::{Options, limits};

const UNREADABLE: &str =
    "not an XLSX, XLS or ODS workbook, or one that is damaged or has a password";

const ZIP_MAGIC: &[u8] = b"PK\x03\x04";
const XLS_MAGIC: &[u8] = b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1";

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;

/// A cell's row and column from 0, and its text.
type Cell = (usize, usize, String);

pub fn has_magic(start: &[u8]) -> bool {
    start.starts_with(ZIP_MAGIC) || start.starts_with(XLS_MAGIC)
}

pub fn read(source: impl Read, file: &mut Intake<'_>) -> anyhow::Result<()> {
    let mut bytes = Vec::new();
    source
        .take(limits::WORKBOOK_BYTES + 1)
        .read_to_end(&mut bytes)?;
    file.sink.read_whole();
    // Some sites give a table of text a workbook's name.
    ensure!(
        has_magic(&bytes),
        "not an XLSX, XLS or ODS workbook; if it is a table of text, pass --input-format csv"
    );
    limits::check_workbook(bytes.len() as u64)?;
    if bytes.starts_with(ZIP_MAGIC) {
        check_size(&bytes)?;
    }
    let opened = calamine::open_workbook_auto_from_rs(Cursor::new(&*bytes));
    let mut workbook = opened.ok().context(UNREADABLE)?;
    let sheet = choose_sheet(&mut workbook, file.options)?;
    let names = workbook.sheet_names();
    if names.len() > 1 {
        file.note(format!(
            "reading sheet {sheet:?} of {names:?}; --sheet chooses another"
        ));
    }
    // Finding them takes a pass over the sheet.
    let mut merges = Merges::new(match file.options.wants_others() {
        true => merged_regions(&mut workbook, &sheet).context(UNREADABLE)?,
        false => Vec::new(),
    });
    let rows = rows(&mut workbook, &sheet)?.map(|row| Ok(merges.fill(row?)));
    super::read(rows, Cells::Placed, file)
}

fn merged_regions(workbook: &mut Workbook<'_>, sheet: &str) -> anyhow::Result<Vec<Dimensions>> {
    Ok(match workbook {
        Sheets::Xlsx(book) => book.merge_cells_by_sheet_name(sheet)?,
        Sheets::Xlsb(book) => book.merge_cells_by_sheet_name(sheet)?,
        Sheets::Xls(book) => book.merge_cells_by_sheet_name(sheet)?,
        // The library does not give them.
        Sheets::Ods(_) => Vec::new(),
    })
}

/// Unpacks everything once and keeps none of it, since the sizes that an archive states may be false.
fn check_size(bytes: &[u8]) -> anyhow::Result<()> {
    let (packed, mut unpacked) = (bytes.len() as u64, 0);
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

/// The cells that hold something, row by row. Only XLSX can be read as a stream.
fn cells<'a>(
    workbook: &'a mut Workbook<'_>,
    sheet: &str,
) -> anyhow::Result<Box<dyn Iterator<Item = anyhow::Result<Cell>> + 'a>> {
    if let Sheets::Xlsx(book) = workbook {
        let mut reader = book.worksheet_cells_reader(sheet)?;
        let cells = std::iter::from_fn(move || reader.next_cell().transpose()).map(|cell| {
            let cell = cell?;
            let (row, column) = cell.get_position();
            let text = text(&cell.get_value().clone().into());
            Ok((row as usize, column as usize, text))
        });
        let is_empty =
            |cell: &anyhow::Result<Cell>| cell.as_ref().is_ok_and(|cell| cell.2.is_empty());
        return Ok(Box::new(cells.filter(move |cell| !is_empty(cell)).fuse()));
    }
    let range = workbook.worksheet_range(sheet)?;
    let ((top, left), (height, width)) = (range.start().unwrap_or_default(), range.get_size());
    let places = (0..height).flat_map(move |row| (0..width).map(move |column| (row, column)));
    Ok(Box::new(places.filter_map(move |(row, column)| {
        let text = Some(text(range.get((row, column))?)).filter(|text| !text.is_empty())?;
        Some(Ok((top as usize + row, left as usize + column, text)))
    })))
}

fn rows<'a>(
    workbook: &'a mut Workbook<'_>,
    sheet: &str,
) -> anyhow::Result<impl Iterator<Item = anyhow::Result<Row>> + 'a> {
    let mut cells = cells(workbook, sheet).context(UNREADABLE)?.peekable();
    let mut next_row = move || -> anyhow::Result<Option<Row>> {
        let Some(first) = cells.next().transpose().context(UNREADABLE)? else {
            return Ok(None);
        };
        let number = first.0;
        let mut row = Row::new(number + 1, Vec::new());
        let (mut next, mut size) = (Some(Ok(first)), 0);
        while let Some(Ok(cell)) = next {
            add(&mut row, cell, &mut size).context(Place(row.line))?;
            next = cells.next_if(|cell| cell.as_ref().is_ok_and(|cell| cell.0 == number));
        }
        Ok(Some(row))
    };
    let rows = std::iter::from_fn(move || next_row().transpose());
    Ok(super::without_empty(rows))
}

fn add(row: &mut Row, (_, column, text): Cell, size: &mut usize) -> anyhow::Result<()> {
    *size += text.len();
    limits::check_record(*size)?;
    limits::check_columns(column + 1)?;
    row.cells
        .resize(row.cells.len().max(column + 1), String::new());
    row.cells[column] = text;
    Ok(())
}

/// What the cell would be in a CSV file.
fn text(value: &Data) -> String {
    match value {
        Data::Empty => String::new(),
        Data::String(text) | Data::DateTimeIso(text) | Data::DurationIso(text) => {
            text.replace("\r\n", "\n")
        }
        Data::Int(number) => number.to_string(),
        Data::Float(number) => number.to_string(),
        Data::Bool(truth) => truth.to_string().to_uppercase(),
        Data::Error(error) => error.to_string(),
        Data::DateTime(time)
            if time.is_duration() || !(1.0..2_958_466.0).contains(&time.as_f64()) =>
        {
            time.as_f64().to_string()
        }
        Data::DateTime(time) => match time.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, _) => {
                format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
            }
        },
    }
}
