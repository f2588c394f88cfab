//! Records from JSON: an object a line, an array, or a document that holds them somewhere.

mod array;
mod frames;
mod lists;
mod objects;
mod syntax;
mod tree;
mod values;

use std::io::BufRead;

use anyhow::{Context, anyhow};
use serde_json::value::RawValue;

use crate::error::Place;
use crate::intake::Intake;
use crate::limits;
use crate::lines::{Line, Lines};
use crate::table::{self, Cells, Row};
use lists::Lists;
use objects::Objects;
use tree::LineCounter;
use values::Values;

/// `start` is what has arrived of the text, from its first byte that is no white space.
pub fn read(
    start: &[u8],
    text: Box<dyn BufRead + '_>,
    file: &mut Intake<'_>,
) -> anyhow::Result<()> {
    let inside = start.strip_prefix(b"[").map(<[u8]>::trim_ascii_start);
    if inside.is_some_and(|inside| !inside.starts_with(b"[")) {
        return array::read(text, file);
    }
    let mut lines = Lines::new(text);
    let mut top = Vec::new();
    if inside.is_none() && holds_lines(&mut lines, &mut top, file)? {
        return read_lines(top.into_iter().map(Ok).chain(lines), file);
    }
    let rest = std::iter::from_fn(|| lines.next_within(limits::check_document));
    let document = gathered(top.into_iter().map(Ok).chain(rest))?;
    file.sink.read_whole();
    read_document(&document, file)
}

/// Whether each line is a value of its own. The lines that it took to tell are added to `top`.
fn holds_lines(
    lines: &mut Lines<'_>,
    top: &mut Vec<Line>,
    file: &Intake<'_>,
) -> anyhow::Result<bool> {
    let mut next = || {
        let mut lines = std::iter::from_fn(|| lines.next_within(limits::check_document));
        let line = lines.find(|line| !line.as_ref().is_ok_and(Line::is_blank));
        line.transpose()
    };
    let Some(first) = next()? else {
        return Ok(true);
    };
    let is_open = match serde_json::from_slice::<&RawValue>(&first.bytes) {
        // Whoever pipes in a review is waiting for its answer.
        Ok(value) if lists::is_record(value, file.options) => None,
        Ok(_) => Some(false),
        Err(error) => error.is_eof().then_some(true),
    };
    let goes_on = matches!(
        first.bytes.trim_ascii_end(),
        [.., b'{' | b'[' | b',' | b':']
    );
    top.push(first);
    let Some(is_open) = is_open else {
        return Ok(true);
    };
    let Some(second) = next()? else {
        return Ok(false);
    };
    // A first line that was cut short is one bad row.
    let is_whole_line = !is_open || !goes_on && second.bytes.trim_ascii_start().starts_with(b"{");
    top.push(second);
    Ok(is_whole_line)
}

fn read_lines(
    lines: impl Iterator<Item = anyhow::Result<Line>>,
    file: &mut Intake<'_>,
) -> anyhow::Result<()> {
    let mut values = Values::new(Objects::new(file));
    let mut lines = lines.filter(|line| !line.as_ref().is_ok_and(Line::is_blank));
    let outcome = lines.try_for_each(|line| {
        let line = line?;
        match object_on(&line) {
            Ok(object) => values.push(object, &mut LineCounter::new(object.get(), line.number)),
            Err(error) => values.refuse(line.number, error),
        }
    });
    values.finish(outcome)
}

fn object_on(line: &Line) -> anyhow::Result<&RawValue> {
    let text = line.text()?;
    match serde_json::from_str::<&RawValue>(text) {
        Ok(value) if value.get().starts_with('{') => Ok(value),
        Ok(_) => Err(anyhow!(
            "not a JSON object; each line must be one, such as {{\"text\": \"…\"}}"
        )),
        Err(error) => Err(syntax::within(text, &error)),
    }
}

/// The lines as one text, in which each keeps its number.
fn gathered(lines: impl Iterator<Item = anyhow::Result<Line>>) -> anyhow::Result<String> {
    let (mut document, mut number) = (String::new(), 1);
    for line in lines {
        let line = line?;
        document.extend(std::iter::repeat_n('\n', line.number - number));
        number = line.number;
        document += line.text().context(Place(number))?;
        limits::check_document(document.len())?;
    }
    Ok(document)
}

fn read_document(document: &str, file: &mut Intake<'_>) -> anyhow::Result<()> {
    let parsed = serde_json::Deserializer::from_str(document).into_iter::<&RawValue>();
    let roots = parsed
        .collect::<Result<Vec<_>, _>>()
        .map_err(|error| syntax::within(document, &error).context(Place(error.line())))?;
    let counter = &mut LineCounter::new(document, 1);
    let mut lists = None;
    if let [root] = *roots {
        if let Some(frame) = frames::Frame::of(root, file.options) {
            let mut objects = Objects::new(file);
            let outcome = frame.read(counter, &mut objects);
            return objects.finish(outcome);
        }
        let found = Lists::find(root, true, file)?;
        if let Some(rows) = found.only_list(root).filter(|rows| frames::is_table(rows)) {
            let row = |row: &&RawValue| {
                let line = counter.line_of(row);
                Ok(Row::new(line, frames::cells(row).context(Place(line))?))
            };
            return table::read(rows.iter().map(row), Cells::Placed, file);
        }
        lists = Some(found);
    }
    let mut values = Values::new(Objects::new(file)).with(lists);
    let outcome = roots
        .iter()
        .try_for_each(|root| values.push_document(root, counter));
    values.finish(outcome)
}
