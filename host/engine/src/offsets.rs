//! From byte offsets to those that other languages count in.

use std::ops::Range;

/// What offsets count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum Unit {
    /// Unicode characters, as Python does.
    Chars,
    /// UTF-8 bytes, as Rust, C and Go do.
    Bytes,
    /// UTF-16 code units, as JavaScript and Java do.
    Utf16,
}

/// Converts byte offsets by counting from the last one, so that a long review takes linear time.
///
/// ```
/// use tagtone_engine::offsets::{Cursor, Unit};
///
/// assert_eq!(Cursor::new("👍 café", Unit::Utf16).locate(5..10), ("café", 3, 7));
/// ```
#[derive(Debug)]
pub struct Cursor<'a> {
    text: &'a str,
    unit: Unit,
    byte: usize,
    offset: usize,
}

impl<'a> Cursor<'a> {
    /// At the start of `text`.
    pub fn new(text: &'a str, unit: Unit) -> Self {
        Self {
            text,
            unit,
            byte: 0,
            offset: 0,
        }
    }

    /// The text in these bytes, with its start and end in the cursor's unit.
    pub fn locate(&mut self, bytes: Range<usize>) -> (&'a str, usize, usize) {
        (
            &self.text[bytes.clone()],
            self.move_to(bytes.start),
            self.move_to(bytes.end),
        )
    }

    fn move_to(&mut self, byte: usize) -> usize {
        let between = &self.text[byte.min(self.byte)..byte.max(self.byte)];
        let distance = match self.unit {
            Unit::Chars => between.chars().count(),
            Unit::Bytes => between.len(),
            Unit::Utf16 => between.encode_utf16().count(),
        };
        self.offset = if byte < self.byte {
            self.offset - distance
        } else {
            self.offset + distance
        };
        self.byte = byte;
        self.offset
    }
}
