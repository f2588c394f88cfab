//! Splits a stream into lines of text.

use std::io::{BufRead, BufReader, Read};

use anyhow::{anyhow, ensure};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

const MAX_LINE_BYTES: usize = 10_000_000;

/// The lines of UTF-8, or of UTF-16 with a byte-order mark, that end in LF, CRLF or CR.
pub struct Lines {
    source: BufReader<DecodeReaderBytes<Box<dyn Read + Send>, Vec<u8>>>,
    number: usize,
    /// Whether the last line ended in CR, so that an LF now is the rest of its ending.
    after_return: bool,
}

fn ends_line(byte: &u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

impl Lines {
    pub fn new(source: Box<dyn Read + Send>) -> Self {
        let decoded = DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .strip_bom(true)
            .build(source);
        Self {
            source: BufReader::with_capacity(64 * 1024, decoded),
            number: 0,
            after_return: false,
        }
    }

    /// The number of the line last read, from 1, counting blank ones.
    pub fn number(&self) -> usize {
        self.number
    }

    /// Whether [`Lines::next`] would return without waiting for more input.
    pub fn has_line_ready(&self) -> bool {
        self.source
            .buffer()
            .trim_ascii_start()
            .iter()
            .any(ends_line)
    }

    /// The next line that is not blank.
    pub fn next(&mut self) -> anyhow::Result<Option<String>> {
        while let Some(line) = self.next_bytes()? {
            ensure!(
                !line.contains(&0),
                "holds a zero byte, so it is not UTF-8 text: save the file as UTF-8"
            );
            if !line.trim_ascii().is_empty() {
                let line = String::from_utf8(line);
                return line
                    .map(Some)
                    .map_err(|_| anyhow!("not UTF-8 text: save the file as UTF-8"));
            }
        }
        Ok(None)
    }

    fn next_bytes(&mut self) -> anyhow::Result<Option<Vec<u8>>> {
        self.number += 1;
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
            ensure!(
                line.len() <= MAX_LINE_BYTES,
                "longer than the limit of {} MB for a line",
                MAX_LINE_BYTES / 1_000_000
            );
            self.after_return = buffer.get(length) == Some(&b'\r');
            self.source.consume(length + usize::from(end.is_some()));
            if end.is_some() {
                return Ok(Some(line));
            }
        }
    }
}
