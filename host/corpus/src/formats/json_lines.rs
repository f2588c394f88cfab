//! The JSON lines that `tagtone analyze` writes, perhaps corrected by hand.

use super::offsets::Indexed;
use super::tags::parse_polarity;
use super::terms::is_whole;
use crate::{Labelled, LabelledOpinion, Span};
use serde::Deserialize;
use std::ops::Range;

#[derive(Deserialize)]
struct Record {
    text: String,
    aspects: Option<Vec<Entry>>,
    opinions: Option<Vec<Entry>>,
}

/// An aspect or an opinion.
#[derive(Deserialize)]
struct Entry {
    term: String,
    start: Option<usize>,
    end: Option<usize>,
    polarity: String,
    topic: Option<String>,
    theme: Option<String>,
    aspect: Option<Target>,
}

#[derive(Deserialize)]
struct Target {
    term: String,
    start: Option<usize>,
    end: Option<usize>,
}

pub(super) fn parse(line: usize, content: &str) -> Result<Labelled, String> {
    let Record {
        text,
        aspects,
        opinions,
    } = serde_json::from_str(content).map_err(|error| error.to_string().replace("line 1 ", ""))?;
    if aspects.is_none() && opinions.is_none() {
        return Err("missing field `aspects` or `opinions`".into());
    }
    let indexed = Indexed::new(&text);
    let place = |term: &str, start, end| match (start, end) {
        (Some(start), Some(end)) => indexed.bytes_of(term, start..end),
        (None, None) => only_place(&text, term.trim()),
        _ => Err(format!("{term:?} needs both start and end, or neither")),
    };
    let mut spans = Vec::new();
    for entry in aspects.iter().flatten() {
        let range = place(&entry.term, entry.start, entry.end)?;
        spans.extend(parse_polarity(&entry.polarity)?.map(|polarity| Span::new(range, polarity)));
    }
    let mut placed = Vec::new();
    for entry in opinions.iter().flatten() {
        let words = place(&entry.term, entry.start, entry.end)?;
        let aspect = entry
            .aspect
            .as_ref()
            .map(|target| place(&target.term, target.start, target.end));
        let aspect = aspect.transpose()?;
        let opinion = |polarity| {
            LabelledOpinion::new(Some(words), aspect, polarity, entry.topic.as_deref())
                .with_theme(entry.theme.as_deref())
        };
        placed.extend(parse_polarity(&entry.polarity)?.map(opinion));
    }
    let record = Labelled {
        lacks_aspects: aspects.is_none(),
        ..Labelled::new(line, text, spans)
    };
    Ok(if opinions.is_some() {
        record.with_opinions(placed)
    } else {
        record
    })
}

/// Spares people who add a term by hand from counting characters.
fn only_place(text: &str, term: &str) -> Result<Range<usize>, String> {
    let mut places = text
        .match_indices(term)
        .map(|(at, _)| at..at + term.len())
        .filter(|range| !range.is_empty())
        .filter(|range| is_whole(text, range));
    match (places.next(), places.next()) {
        (Some(range), None) => Ok(range),
        (None, _) => Err(format!("{term:?} is not in the text")),
        _ => Err(format!(
            "{term:?} is in the text more than once: give its start and end"
        )),
    }
}
