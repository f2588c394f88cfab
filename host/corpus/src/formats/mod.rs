//! The formats of labelled text, each told by its first line.

mod columns;
mod json_lines;
mod offsets;
mod semeval;
mod tagged_lines;
mod tags;
mod triplets;

use crate::{Fault, Labelled};

/// Parses SemEval XML, JSON lines, tagged lines, DMASTE's triplets or CoNLL columns.
pub fn parse(text: &str) -> Result<Vec<Labelled>, Fault> {
    let first = text.trim_start().lines().next().unwrap_or_default();
    let labels = first
        .split_once(SEPARATOR)
        .map(|(_, labels)| labels.trim_start());
    match labels {
        _ if first.starts_with("{\"") || first.starts_with("{ \"") => {
            parse_lines(text, json_lines::parse)
        }
        Some(labels) if labels.starts_with("[(") || labels.starts_with("[]") => {
            parse_lines(text, triplets::parse)
        }
        Some(_) => parse_lines(text, tagged_lines::parse),
        None if first.starts_with('<') && first.contains('>') => semeval::parse(text),
        None => columns::parse(text),
    }
}

/// Stands between a text and its labels in tagged lines and triplets.
const SEPARATOR: &str = "####";

/// Parses a format that has one record a line.
fn parse_lines(
    text: &str,
    parse: fn(usize, &str) -> Result<Labelled, String>,
) -> Result<Vec<Labelled>, Fault> {
    (1..)
        .zip(text.lines())
        .filter(|(_, content)| !content.trim().is_empty())
        .map(|(line, content)| parse(line, content.trim()).map_err(|cause| Fault { line, cause }))
        .collect()
}
