//! The formats of labelled text, each told by its first line.

mod acos;
mod asqp;
mod columns;
mod json_lines;
mod marked;
mod memd;
mod offsets;
mod pyabsa;
mod semeval;
mod tagged_lines;
mod tags;
mod terms;
mod triplets;

use crate::{Fault, Labelled};

/// Parses JSON lines, SemEval's and OATS's XML, tagged lines, CoNLL columns, ASTE's and DMASTE's
/// triplets, the quads of ACOS, ASQP and MEMD, either of PyABSA's formats, or marked reviews.
pub fn parse(text: &str) -> Result<Vec<Labelled>, Fault> {
    let first = text.trim_start().lines().next().unwrap_or_default();
    let opens = |text: &str, outer: char, inner: char| {
        text.trim_start()
            .strip_prefix(outer)
            .is_some_and(|rest| rest.trim_start().starts_with(inner))
    };
    let all_labels = text
        .lines()
        .filter_map(|line| Some(line.split_once(SEPARATOR)?.1));
    match first.split_once(SEPARATOR).map(|(_, labels)| labels) {
        _ if opens(first, '{', '"') => parse_lines(text, json_lines::parse),
        _ if first.starts_with(marked::HEADING)
            && text.lines().any(|line| line.trim() == marked::DIVIDER) =>
        {
            marked::parse(text)
        }
        _ if opens(text, '[', '{') => memd::parse(text),
        Some(labels)
            if ['(', '[', ']']
                .into_iter()
                .any(|inner| opens(labels, '[', inner)) =>
        {
            match all_labels
                .into_iter()
                .find(|labels| !opens(labels, '[', ']'))
            {
                Some(labels) if asqp::is_spelled_out(labels) => parse_lines(text, asqp::parse),
                _ => triplets::parse(text),
            }
        }
        Some(_) => parse_lines(text, tagged_lines::parse),
        None if first.contains(pyabsa::PLACEHOLDER) => pyabsa::parse_three_lines(text),
        None if first.starts_with('<') && first.contains('>') => semeval::parse(text),
        None if acos::has_quad(first) => parse_lines(text, acos::parse),
        None if pyabsa::is_column_line(first) => pyabsa::parse_columns(text),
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
