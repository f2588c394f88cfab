//! The JSON lines that `tagtone analyze` writes, perhaps corrected by hand.

use super::offsets::Indexed;
use super::tags::parse_polarity;
use crate::{Labelled, Span};
use serde::Deserialize;
use std::ops::Range;

#[derive(Deserialize)]
struct Record {
    text: String,
    aspects: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    term: String,
    start: Option<usize>,
    end: Option<usize>,
    polarity: String,
}

pub(super) fn parse(line: usize, content: &str) -> Result<Labelled, String> {
    let record: Record =
        serde_json::from_str(content).map_err(|error| error.to_string().replace("line 1 ", ""))?;
    let indexed = Indexed::new(&record.text);
    let mut spans = Vec::new();
    for entry in &record.aspects {
        let range = match (entry.start, entry.end) {
            (Some(start), Some(end)) => indexed.bytes_of(&entry.term, start..end)?,
            (None, None) => only_place(&record.text, entry.term.trim())?,
            _ => {
                return Err(format!(
                    "{:?} needs both start and end, or neither",
                    entry.term
                ));
            }
        };
        spans.extend(parse_polarity(&entry.polarity)?.map(|polarity| Span::new(range, polarity)));
    }
    Ok(Labelled::new(line, record.text, spans))
}

/// Spares people who add an aspect by hand from counting characters.
fn only_place(text: &str, term: &str) -> Result<Range<usize>, String> {
    let is_whole = |range: &Range<usize>| {
        !text[..range.start].ends_with(char::is_alphanumeric)
            && !text[range.end..].starts_with(char::is_alphanumeric)
    };
    let mut places = text
        .match_indices(term)
        .map(|(at, _)| at..at + term.len())
        .filter(|range| !range.is_empty())
        .filter(is_whole);
    match (places.next(), places.next()) {
        (Some(range), None) => Ok(range),
        (None, _) => Err(format!("{term:?} is not in the text")),
        _ => Err(format!(
            "{term:?} is in the text more than once: give its start and end"
        )),
    }
}
