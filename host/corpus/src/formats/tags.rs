//! Tags on tokens, such as `B-POS`, and the names of polarities.

use crate::Span;
use std::ops::Range;
use tagtone_core::Polarity;

#[derive(Clone, Copy)]
pub(super) enum Tag {
    Outside,
    Begins(Polarity),
    /// Continues the aspect before it, or else begins one.
    Inside(Polarity),
}

impl Tag {
    pub(super) fn parse(tag: &str) -> Result<Self, String> {
        let unknown =
            || format!("{tag:?} is not a tag: expected O, or B-, I- or T- before POS, NEG or NEU");
        if tag.eq_ignore_ascii_case("O") {
            return Ok(Self::Outside);
        }
        let (place, name) = tag.split_once('-').ok_or_else(unknown)?;
        let Some(polarity) = parse_polarity(name).map_err(|_| unknown())? else {
            return Ok(Self::Outside);
        };
        match place.to_ascii_uppercase().as_str() {
            "B" | "S" => Ok(Self::Begins(polarity)),
            "I" | "E" | "T" => Ok(Self::Inside(polarity)),
            _ => Err(unknown()),
        }
    }
}

/// Gives `None` for `conflict`, which the benchmarks leave out.
pub(super) fn parse_polarity(name: &str) -> Result<Option<Polarity>, String> {
    match name.trim().to_ascii_lowercase().as_str() {
        "positive" | "pos" => Ok(Some(Polarity::Positive)),
        "negative" | "neg" => Ok(Some(Polarity::Negative)),
        "neutral" | "neu" => Ok(Some(Polarity::Neutral)),
        "conflict" => Ok(None),
        _ => Err(format!(
            "{name:?} is not a polarity: expected positive, negative or neutral"
        )),
    }
}

/// The aspects that tags mark. Each has the polarity of its first token.
pub(super) fn spans(tokens: &[Range<usize>], tags: &[Tag]) -> Vec<Span> {
    let mut spans: Vec<Span> = Vec::new();
    let mut is_open = false;
    for (token, &tag) in tokens.iter().zip(tags) {
        match (tag, spans.last_mut()) {
            (Tag::Outside, _) => {}
            (Tag::Inside(_), Some(span)) if is_open => span.end = token.end,
            (Tag::Begins(polarity) | Tag::Inside(polarity), _) => {
                spans.push(Span::new(token.clone(), polarity))
            }
        }
        is_open = !matches!(tag, Tag::Outside);
    }
    spans
}
