//! Records from JSON: an object on each line, or one array of them.

use std::cell::Cell;
use std::collections::HashMap;
use std::fmt;
use std::io::Read;
use std::sync::Arc;

use anyhow::{Context, anyhow, bail, ensure};
use serde::de::{self, Deserializer, SeqAccess, Visitor};
use serde_json::{Map, Value};

use crate::cell_text;
use crate::columns::{self, Column, Selection};
use crate::error::Place;
use crate::intake::{Entry, Intake};
use crate::limits::{self, Watched};
use crate::lines::{Line, NOT_UTF8};
use crate::sample::Sample;

/// The key that Tagtone itself writes.
const TEXT: &str = "text";

type Object = Map<String, Value>;

pub fn read_lines(
    lines: impl Iterator<Item = anyhow::Result<Line>>,
    file: &mut Intake<'_>,
) -> anyhow::Result<()> {
    let mut objects = Objects::new(file);
    let mut lines = lines.filter(|line| !line.as_ref().is_ok_and(Line::is_blank));
    let outcome = lines.try_for_each(|line| {
        let line = line?;
        objects.push(line.number, line.bytes.len(), parse_line(&line))
    });
    objects.finish(outcome)
}

fn parse_line(line: &Line) -> anyhow::Result<Object> {
    match serde_json::from_str(line.text()?) {
        Ok(Value::Object(object)) => Ok(flattened(object)),
        Ok(_) => bail!("not a JSON object; each line must be one, such as {{\"text\": \"…\"}}"),
        // The parser saw one line, so its own line number would mislead.
        Err(error) => bail!(
            "not one JSON object ({}); a JSON file must hold an array of objects, or one object a line",
            error.to_string().replace(" line 1 column ", " byte ")
        ),
    }
}

pub fn read_array(source: impl Read, file: &mut Intake<'_>) -> anyhow::Result<()> {
    let position = Position::default();
    let source = Watched(source, |bytes: &[u8]| position.advance(bytes));
    let mut elements = Elements {
        objects: Objects::new(file),
        position: &position,
        outcome: Ok(()),
    };
    let mut parser = serde_json::Deserializer::from_reader(source);
    let parsed = parser
        .deserialize_seq(&mut elements)
        .and_then(|()| parser.end());
    let parsed = parsed.map_err(|error| {
        let message = error.to_string();
        let cause = message
            .rsplit_once(" at line ")
            .map_or(&*message, |(cause, _)| cause);
        let error = match cause {
            "invalid unicode code point" => anyhow!(NOT_UTF8),
            _ if error.is_io() => anyhow!("{cause}"),
            _ => anyhow!("not a JSON array: {cause}"),
        };
        error.context(Place(position.line_ends.get() + 1))
    });
    elements.objects.finish(elements.outcome.and(parsed))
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

/// Hands on an array's elements as they are parsed, so that the whole is never in memory.
struct Elements<'a, 'f> {
    objects: Objects<'a, 'f>,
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
        while let Some(element) = array.next_element()? {
            let object = match element {
                Value::Object(object) => Ok(flattened(object)),
                Value::Array(_) => Err(anyhow!(
                    "an array within the array; each element must be an object or a string"
                )),
                review => Ok(Object::from_iter([(TEXT.into(), review)])),
            };
            let line = self
                .position
                .first_line
                .take()
                .unwrap_or(self.position.line_ends.get() + 1);
            self.outcome = self.objects.push(line, self.position.bytes.take(), object);
            if self.outcome.is_err() {
                return Err(de::Error::custom("stopped"));
            }
        }
        Ok(())
    }
}

/// `{"review": {"text": …}}` has the column `review.text`.
fn flattened(object: Object) -> Object {
    let mut flat = Object::new();
    for (key, value) in object {
        match value {
            Value::Object(inner) if key.len() <= 100 => {
                flat.extend(
                    flattened(inner)
                        .into_iter()
                        .map(|(name, value)| (format!("{key}.{name}"), value)),
                );
            }
            value => drop(flat.insert(key, value)),
        }
    }
    flat
}

/// Holds the first objects back until their keys show where the reviews are.
struct Objects<'a, 'f> {
    file: &'a mut Intake<'f>,
    waiting: Sample<(usize, anyhow::Result<Object>)>,
    keys: Option<Keys>,
}

impl<'a, 'f> Objects<'a, 'f> {
    fn new(file: &'a mut Intake<'f>) -> Self {
        Self {
            file,
            waiting: Sample::new(),
            keys: None,
        }
    }

    fn push(
        &mut self,
        line: usize,
        bytes: usize,
        object: anyhow::Result<Object>,
    ) -> anyhow::Result<()> {
        // Whoever pipes in an object with the expected keys is waiting for its answer.
        let options = self.file.options;
        let is_plain = |object: &Object| {
            let has_review = match &*options.columns {
                [] => object.contains_key(TEXT),
                keys => keys.iter().all(|key| object.contains_key(key)),
            };
            has_review && !options.keep_all && options.names_other_column().is_none()
        };
        let is_settled = self.keys.is_some() || object.as_ref().is_ok_and(is_plain);
        self.waiting.push(bytes, (line, object));
        if is_settled || self.waiting.is_full() {
            self.release()
        } else {
            Ok(())
        }
    }

    /// The records before a failure are still answered.
    fn finish(mut self, outcome: anyhow::Result<()>) -> anyhow::Result<()> {
        self.release().and(outcome)
    }

    fn release(&mut self) -> anyhow::Result<()> {
        let waiting = std::mem::replace(&mut self.waiting, Sample::new()).items;
        let objects: Vec<_> = waiting
            .iter()
            .filter_map(|(_, object)| object.as_ref().ok())
            .collect();
        let mut failure = None;
        if self.keys.is_none() && !objects.is_empty() {
            match Keys::new(&objects, self.file) {
                Ok(keys) => self.keys = Some(keys),
                Err(error) => failure = Some(error),
            }
        }
        for (line, object) in waiting {
            let entry = match (object, &mut self.keys) {
                (Err(error), _) => Err(error),
                (Ok(object), Some(keys)) => keys.entry(object, self.file.options.keep_all),
                (Ok(_), None) => return failure.map_or(Ok(()), Err).context(Place(line)),
            };
            self.file.accept(line, entry)?;
        }
        Ok(())
    }
}

struct Keys {
    /// Every key seen so far, and its place among the columns.
    seen: HashMap<String, usize>,
    review: Vec<String>,
    roles: [Option<String>; 3],
    kept: Arc<[String]>,
}

impl Keys {
    fn new(objects: &[&Object], file: &mut Intake<'_>) -> anyhow::Result<Self> {
        let (mut seen, mut columns) = (HashMap::new(), Vec::new());
        for (key, value) in objects.iter().copied().flatten() {
            let index = *seen.entry(key.clone()).or_insert_with(|| {
                columns.push(Column::named(key));
                columns.len() - 1
            });
            columns[index].observe(&as_text(value).unwrap_or_default());
        }
        file.lay_out(&columns, &[]);
        let chosen = Selection::new(&columns, seen.get(TEXT).copied(), file.options)?;
        file.lay_out(&columns, &chosen.review);
        let mut keys = vec![""; columns.len()];
        seen.iter().for_each(|(key, &index)| keys[index] = key);
        let key = |index: usize| keys[index].to_owned();
        let review: Vec<_> = chosen.review.into_iter().map(key).collect();
        if review != [TEXT] {
            let quoted = Vec::from_iter(review.iter().map(|key| format!("{key:?}")));
            file.note(format!(
                "the reviews are under the key {}",
                quoted.join(" and ")
            ));
        }
        Ok(Self {
            review,
            roles: chosen.roles.map(|role| role.map(key)),
            kept: chosen.kept.into_iter().map(key).collect(),
            seen,
        })
    }

    fn entry(&mut self, object: Object, keep_all: bool) -> anyhow::Result<Entry> {
        let new: Vec<_> = object
            .keys()
            .filter(|key| !self.seen.contains_key(*key))
            .cloned()
            .collect();
        let mut parts = Vec::new();
        for key in &self.review {
            if let Some(value) = object.get(key) {
                parts.push(as_text(value).with_context(|| format!("{key:?} is not a string"))?);
            }
        }
        // Some exports leave out the key of an empty review. With new keys, it is another layout.
        ensure!(
            !parts.is_empty() || new.is_empty(),
            "no key {:?}, but {:?}; --column names the review's key",
            self.review[0],
            &new[..new.len().min(30)]
        );
        if keep_all && !new.is_empty() {
            limits::check_columns(self.kept.len() + new.len())?;
            self.kept = self.kept.iter().chain(&new).cloned().collect();
        }
        if limits::check_columns(self.seen.len()).is_ok() {
            self.seen.extend(new.into_iter().zip(self.seen.len()..));
        }
        let values = self
            .kept
            .iter()
            .map(|key| object.get(key).cloned().unwrap_or_default())
            .collect();
        let cell = |key: &String| object.get(key).map(cell_text).unwrap_or_default().into();
        Ok(Entry {
            text: columns::joined(&parts),
            roles: self.roles.each_ref().map(|key| key.as_ref().map(cell)),
            names: self.kept.clone(),
            values,
        })
    }
}

fn as_text(value: &Value) -> Option<String> {
    match value {
        Value::Null => Some(String::new()),
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        Value::Array(_) | Value::Object(_) => None,
    }
}
