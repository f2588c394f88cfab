//! Reads arrays an element at a time, so that a long one is never in memory.

use std::cell::Cell;
use std::fmt;
use std::io::Read;

use serde::de::{self, Deserializer, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::objects::Objects;
use super::syntax;
use super::tree::LineCounter;
use super::values::Values;
use crate::error::Place;
use crate::intake::Intake;
use crate::limits::{self, Watched};

/// Several may follow one another.
pub fn read(source: impl Read, file: &mut Intake<'_>) -> anyhow::Result<()> {
    let position = Position::default();
    let source = Watched(source, |bytes: &[u8]| position.advance(bytes));
    let mut elements = Elements {
        values: Values::new(Objects::new(file)),
        position: &position,
        outcome: Ok(()),
    };
    let mut parser = serde_json::Deserializer::from_reader(source);
    let parsed = loop {
        let read = parser.deserialize_seq(&mut elements);
        match read.map(|()| parser.end()) {
            Ok(Err(more)) if more.is_syntax() => position.first_line.set(None),
            Ok(ended) => break ended,
            Err(error) => break Err(error),
        }
    };
    let parsed = parsed.map_err(|error| {
        let line = position.line_ends.get() + 1;
        syntax::explained(&error, position.last_byte.get()).context(Place(line))
    });
    elements.values.finish(elements.outcome.and(parsed))
}

/// How far the parser has read, which it does a byte at a time.
#[derive(Default)]
struct Position {
    line_ends: Cell<usize>,
    last_byte: Cell<u8>,
    /// Of the element that is being read.
    bytes: Cell<usize>,
    first_line: Cell<Option<usize>>,
}

impl Position {
    fn advance(&self, bytes: &[u8]) -> std::io::Result<()> {
        for &byte in bytes {
            match (self.last_byte.replace(byte), byte) {
                (b'\r', b'\n') | (_, b' ' | b'\t' | b',' | b'[') => {}
                (_, b'\r' | b'\n') => self.line_ends.update(|count| count + 1),
                _ => self
                    .first_line
                    .update(|line| line.or(Some(self.line_ends.get() + 1))),
            }
        }
        self.bytes.update(|count| count + bytes.len());
        limits::check_record(self.bytes.get())
    }
}

struct Elements<'a, 'f> {
    values: Values<'a, 'f>,
    position: &'a Position,
    /// Our own error, which the parser's type cannot carry.
    outcome: anyhow::Result<()>,
}

impl<'de> Visitor<'de> for &mut Elements<'_, '_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an array of reviews")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut array: A) -> Result<(), A::Error> {
        while let Some(element) = array.next_element::<Box<RawValue>>()? {
            let line = self
                .position
                .first_line
                .take()
                .unwrap_or(self.position.line_ends.get() + 1);
            self.position.bytes.set(0);
            let counter = &mut LineCounter::new(element.get(), line);
            self.outcome = self.values.push(&element, counter);
            if self.outcome.is_err() {
                return Err(de::Error::custom("stopped"));
            }
        }
        Ok(())
    }
}
