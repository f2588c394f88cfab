//! MEMD's JSON array. Offsets count the tokens of `raw_words`.

use super::tags::parse_polarity;
use crate::tokens::token_span;
use crate::{Fault, Labelled, LabelledOpinion, join_tokens};
use serde::Deserialize;
use serde_json::value::RawValue;

#[derive(Deserialize)]
struct Record {
    raw_words: String,
    quadruples: Vec<Quad>,
}

#[derive(Deserialize)]
struct Quad {
    aspect: Place,
    opinion: Option<Place>,
    category: Option<String>,
    sentiment: String,
}

#[derive(Deserialize)]
struct Place {
    from: i64,
    to: i64,
}

pub(super) fn parse(json: &str) -> Result<Vec<Labelled>, Fault> {
    let entries: Vec<&RawValue> = serde_json::from_str(json).map_err(|error| fault(1, &error))?;
    let (mut line, mut counted) = (1, 0);
    let parse_entry = |entry: &RawValue| {
        let start = entry.get().as_ptr().addr() - json.as_ptr().addr();
        line += json[counted..start].matches('\n').count();
        counted = start;
        let record = serde_json::from_str(entry.get()).map_err(|error| fault(line, &error))?;
        labelled(line, &record).map_err(|cause| Fault { line, cause })
    };
    entries.into_iter().map(parse_entry).collect()
}

/// An error in JSON that starts on `first_line`.
fn fault(first_line: usize, error: &serde_json::Error) -> Fault {
    Fault {
        line: first_line + error.line().saturating_sub(1),
        cause: error
            .to_string()
            .replace(&format!("line {} ", error.line()), ""),
    }
}

fn labelled(line: usize, record: &Record) -> Result<Labelled, String> {
    let (text, tokens) = join_tokens(record.raw_words.split_whitespace());
    let bytes = |place: &Place| token_span(&tokens, place.from, place.to);
    let mut opinions = Vec::new();
    for quad in &record.quadruples {
        let (aspect, words) = (
            bytes(&quad.aspect)?,
            quad.opinion.as_ref().map_or(Ok(None), bytes)?,
        );
        let opinion =
            |polarity| LabelledOpinion::new(words, aspect, polarity, quad.category.as_deref());
        opinions.extend(parse_polarity(&quad.sentiment)?.map(opinion));
    }
    let mut labelled = Labelled::of_opinions(line, text, opinions);
    labelled
        .opinions
        .take_if(|_| record.quadruples.iter().any(|quad| quad.opinion.is_none()));
    Ok(labelled)
}
