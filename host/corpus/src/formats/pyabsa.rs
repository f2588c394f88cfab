//! PyABSA's two formats. Both repeat a sentence for each of its aspects.

use super::tags::parse_polarity;
use crate::{Fault, Labelled, Span, join_tokens};
use std::collections::HashMap;
use std::ops::Range;
use tagtone_core::Polarity;

/// Stands in a sentence for the aspect on the next line.
pub(super) const PLACEHOLDER: &str = "$T$";

/// The polarity of a word that is not in this copy's aspect.
const NO_POLARITY: [&str; 2] = ["-100", "-999"];

/// Its older files count from -1, and a file that counts from 0 cannot be told from one of those.
fn polarity(name: &str) -> Result<Option<Polarity>, String> {
    parse_polarity(name).map_err(|cause| match name.trim().parse::<i8>() {
        Ok(_) => format!("{cause}, since files differ in what such a number means"),
        Err(_) => cause,
    })
}

/// A sentence with `$T$`, the aspect, and its polarity, each on a line.
pub(super) fn parse_three_lines(text: &str) -> Result<Vec<Labelled>, Fault> {
    let lines = Vec::from_iter(
        (1..)
            .zip(text.lines())
            .filter(|(_, content)| !content.trim().is_empty()),
    );
    let copies = lines.chunks(3).map(|lines| {
        let fault = |line, cause: &str| Fault {
            line,
            cause: cause.into(),
        };
        let &[(line, sentence), (_, aspect), (last_line, verdict)] = lines else {
            return Err(fault(
                lines[0].0,
                "expected a sentence, its aspect and a polarity, on three lines",
            ));
        };
        let (before, after) = sentence
            .split_once(PLACEHOLDER)
            .ok_or_else(|| fault(line, "expected a sentence with $T$ in place of its aspect"))?;
        let after = after.replace(PLACEHOLDER, aspect);
        let [before, aspect, after] =
            [before, aspect, &after].map(|part| Vec::from_iter(part.split_whitespace()));
        let place = before.len()..before.len() + aspect.len();
        let polarity = polarity(verdict).map_err(|cause| fault(last_line, &cause))?;
        Ok(copy(
            line,
            [before, aspect, after].concat(),
            polarity.map(|polarity| (place, polarity)),
        ))
    });
    Ok(merge(copies.collect::<Result<_, _>>()?))
}

pub(super) fn is_column_line(line: &str) -> bool {
    match *Vec::from_iter(line.split_whitespace()) {
        [_, tag, last] => tag == "B-ASP" || NO_POLARITY.contains(&last),
        _ => false,
    }
}

/// A word, `O`, `B-ASP` or `I-ASP`, and a polarity on each line.
pub(super) fn parse_columns(text: &str) -> Result<Vec<Labelled>, Fault> {
    let rows = Vec::from_iter(
        (1..).zip(
            text.lines()
                .map(|line| Vec::from_iter(line.split_whitespace())),
        ),
    );
    let mut copies = Vec::new();
    for rows in rows
        .split(|(_, cells)| cells.is_empty())
        .filter(|rows| !rows.is_empty())
    {
        let mut aspects: Vec<(Range<usize>, Polarity)> = Vec::new();
        for (index, (line, cells)) in rows.iter().enumerate() {
            let fault = |cause| Fault { line: *line, cause };
            let &[_, tag @ ("O" | "B-ASP" | "I-ASP"), verdict] = cells.as_slice() else {
                return Err(fault(
                    "expected a word, then O, B-ASP or I-ASP, then a polarity or -100".into(),
                ));
            };
            if tag == "O" || NO_POLARITY.contains(&verdict) {
                continue;
            }
            match (aspects.last_mut(), polarity(verdict).map_err(fault)?) {
                (Some((words, _)), _) if tag == "I-ASP" && words.end == index => words.end += 1,
                (_, polarity) => {
                    aspects.extend(polarity.map(|polarity| (index..index + 1, polarity)))
                }
            }
        }
        copies.push(copy(
            rows[0].0,
            rows.iter().map(|(_, cells)| cells[0]).collect(),
            aspects,
        ));
    }
    Ok(merge(copies))
}

fn copy(
    line: usize,
    tokens: Vec<&str>,
    aspects: impl IntoIterator<Item = (Range<usize>, Polarity)>,
) -> Labelled {
    let (text, tokens) = join_tokens(tokens);
    let span = |(words, polarity): (Range<usize>, _)| {
        Span::new(
            tokens[words.start].start..tokens[words.end - 1].end,
            polarity,
        )
    };
    Labelled::new(line, text, aspects.into_iter().map(span).collect())
}

/// Gives each text once, with the aspects of all its copies.
fn merge(copies: Vec<Labelled>) -> Vec<Labelled> {
    let (mut records, mut places) = (Vec::<Labelled>::new(), HashMap::new());
    for copy in copies {
        let place = *places.entry(copy.text.clone()).or_insert(records.len());
        match records.get_mut(place) {
            Some(record) => record.spans.extend(copy.spans),
            None => records.push(copy),
        }
    }
    let sorted = |record: Labelled| Labelled::new(record.line, record.text, record.spans);
    records.into_iter().map(sorted).collect()
}
