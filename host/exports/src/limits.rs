//! How large an input may be.

use std::cell::Cell;
use std::io::{self, Read};
use std::rc::Rc;

use anyhow::ensure;
use flate2::bufread::MultiGzDecoder;

const MEGABYTE: u64 = 1_000_000;

/// A line, a row or an element of a JSON array.
const RECORD_BYTES: u64 = 10 * MEGABYTE;

/// JSON that is neither lines nor one flat array is held in memory.
const DOCUMENT_BYTES: u64 = 1_000 * MEGABYTE;

/// The parser's own.
pub const NESTING: usize = 127;

/// As many as a spreadsheet has.
const COLUMNS: usize = 16_384;

/// A workbook's strings are all held in memory.
pub const WORKBOOK_BYTES: u64 = 2_000 * MEGABYTE;

/// Real reviews shrink to a quarter or so. A file built to exhaust its reader shrinks to a thousandth.
const UNPACKED_BYTES: u64 = 100 * MEGABYTE;
const UNPACKED_RATIO: u64 = 100;

pub fn check_record(bytes: usize) -> io::Result<()> {
    if bytes as u64 <= RECORD_BYTES {
        return Ok(());
    }
    Err(io::Error::other(format!(
        "longer than the limit of {} MB for a record",
        RECORD_BYTES / MEGABYTE
    )))
}

pub fn check_document(bytes: usize) -> io::Result<()> {
    if bytes as u64 <= DOCUMENT_BYTES {
        return Ok(());
    }
    Err(io::Error::other(format!(
        "larger than the limit of {} MB for wrapped JSON: save it as JSON lines",
        DOCUMENT_BYTES / MEGABYTE
    )))
}

#[derive(Debug, thiserror::Error)]
#[error("more than the limit of {COLUMNS} columns")]
pub struct TooWide;

pub fn check_columns(count: usize) -> Result<(), TooWide> {
    if count <= COLUMNS {
        Ok(())
    } else {
        Err(TooWide)
    }
}

pub fn check_workbook(bytes: u64) -> anyhow::Result<()> {
    ensure!(
        bytes <= WORKBOOK_BYTES,
        "larger, unpacked, than the limit of {} MB for a workbook: save it as CSV",
        WORKBOOK_BYTES / MEGABYTE
    );
    Ok(())
}

/// The most that `packed` bytes may unpack to.
pub fn allowance(packed: u64) -> u64 {
    UNPACKED_BYTES + UNPACKED_RATIO * packed
}

pub fn check_unpacked(unpacked: u64, packed: u64) -> io::Result<()> {
    if unpacked <= allowance(packed) {
        return Ok(());
    }
    Err(io::Error::other(format!(
        "unpacks past the limit of {} MB plus {UNPACKED_RATIO} times its packed size",
        UNPACKED_BYTES / MEGABYTE
    )))
}

/// Unpacks gzip, as far as its [`allowance`].
pub fn gunzip<'a>(source: impl Read + 'a) -> impl Read + 'a {
    let packed = Rc::new(Cell::new(0));
    let (seen, mut unpacked) = (packed.clone(), 0);
    let source = Watched(source, move |bytes: &[u8]| {
        seen.set(seen.get() + bytes.len() as u64);
        Ok(())
    });
    Watched(
        MultiGzDecoder::new(io::BufReader::new(source)),
        move |bytes: &[u8]| {
            unpacked += bytes.len() as u64;
            check_unpacked(unpacked, packed.get())
        },
    )
}

/// Shows all that it reads to a function, which may refuse it.
pub struct Watched<R, F>(pub R, pub F);

impl<R: Read, F: FnMut(&[u8]) -> io::Result<()>> Read for Watched<R, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        self.1(&buffer[..count])?;
        Ok(count)
    }
}
