//! Splits a stream into numbered lines.

use std::io::{self, BufRead, BufReader, Read};

use anyhow::{Context, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::Place;
use crate::{Encoding, Error, SinkError, limits};

const BUFFER_BYTES: usize = 64 * 1024;

const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();

/// Refuses a length.
type Limit = fn(usize) -> io::Result<()>;

pub const NOT_UTF8: &str =
    "not UTF-8 text: name its encoding with --encoding, such as --encoding windows-1252";

/// A line that ended in LF, CRLF or CR, without its ending.
#[derive(Clone)]
pub struct Line {
    /// From 1.
    pub number: usize,
    pub bytes: Vec<u8>,
}

impl Line {
    pub fn is_blank(&self) -> bool {
        self.bytes.trim_ascii().is_empty()
    }

    pub fn text(&self) -> anyhow::Result<&str> {
        str::from_utf8(&self.bytes).ok().context(NOT_UTF8)
    }
}

pub struct Lines<'a> {
    source: Box<dyn BufRead + 'a>,
    number: usize,
    /// Whether the last line ended in CR, so that an LF now is the rest of its ending.
    after_return: bool,
}

/// The bytes as UTF-8. A byte-order mark says what they are, or else `encoding` does. With neither
/// they pass as they are, so that a fault is found on its line.
pub fn decoded<'a>(source: impl Read + 'a, encoding: Option<Encoding>) -> Box<dyn BufRead + 'a> {
    let decoded = DecodeReaderBytesBuilder::new()
        .encoding(
            encoding
                .map(|named| named.0)
                .filter(|&named| named != encoding_rs::UTF_8),
        )
        .bom_override(true)
        .utf8_passthru(true)
        .strip_bom(true)
        .build(source);
    Box::new(BufReader::with_capacity(BUFFER_BYTES, decoded))
}

/// Takes what has arrived of a text, waiting for no more than its first line.
pub fn head(text: &mut dyn BufRead) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    // An array's first element says how it is to be read.
    let is_enough =
        |head: &[u8]| head.trim_ascii_start().iter().any(ends_line) && head.trim_ascii() != b"[";
    while head.len() < BUFFER_BYTES && !is_enough(&head) {
        let arrived = text.fill_buf()?;
        let count = arrived.len();
        if count == 0 {
            break;
        }
        head.extend_from_slice(arrived);
        text.consume(count);
    }
    Ok(head)
}

/// Gives each line of a small text file of settings to `each`, and names the line that it refuses.
pub fn read_settings(
    name: &str,
    source: impl Read,
    mut each: impl FnMut(&str) -> Result<(), SinkError>,
) -> Result<(), Error> {
    let outcome = Lines::new(decoded(source, None)).try_for_each(|line| {
        let line = line?;
        let text = line
            .text()
            .ok()
            .context("not UTF-8 text: save the file as UTF-8");
        text.and_then(|text| each(text).map_err(anyhow::Error::from_boxed))
            .context(Place(line.number))
    });
    outcome.map_err(|error| Error::within(name, &error))
}

fn ends_line(byte: &u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

impl<'a> Lines<'a> {
    pub fn new(source: Box<dyn BufRead + 'a>) -> Self {
        Self {
            source,
            number: 0,
            after_return: false,
        }
    }

    /// The next line, under another limit than a record's.
    pub fn next_within(&mut self, limit: Limit) -> Option<anyhow::Result<Line>> {
        self.number += 1;
        let number = self.number;
        let bytes = self.read(limit).context(Place(number)).transpose()?;
        Some(bytes.map(|mut bytes| {
            // Each of several files that were joined end to end may bring its own.
            if bytes.starts_with(BYTE_ORDER_MARK) {
                bytes.drain(..BYTE_ORDER_MARK.len());
            }
            Line { number, bytes }
        }))
    }

    fn read(&mut self, limit: Limit) -> anyhow::Result<Option<Vec<u8>>> {
        if self.after_return && self.source.fill_buf()?.starts_with(b"\n") {
            self.source.consume(1);
        }
        let mut line = Vec::new();
        loop {
            let buffer = self.source.fill_buf()?;
            if buffer.is_empty() {
                self.after_return = false;
                return Ok((!line.is_empty()).then_some(line));
            }
            let end = buffer.iter().position(ends_line);
            let length = end.unwrap_or(buffer.len());
            line.extend_from_slice(&buffer[..length]);
            limit(line.len())?;
            let zeros = || buffer[..length].iter().filter(|&&byte| byte == 0).count();
            ensure!(
                self.number > 1 || 4 * zeros() <= length,
                "holds zero bytes, so it is not UTF-8 text: if it is UTF-16, pass --encoding utf-16le"
            );
            self.after_return = buffer.get(length) == Some(&b'\r');
            self.source.consume(length + usize::from(end.is_some()));
            if end.is_some() {
                return Ok(Some(line));
            }
        }
    }
}

impl Iterator for Lines<'_> {
    type Item = anyhow::Result<Line>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_within(limits::check_record)
    }
}
