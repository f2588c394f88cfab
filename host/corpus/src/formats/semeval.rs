//! SemEval XML: `aspectTerm` elements as in 2014, or `Opinion` elements as in 2015 and 2016.

use super::offsets::Indexed;
use super::tags::parse_polarity;
use crate::{Fault, Labelled, Span};
use roxmltree::{Document, Node};

pub(super) fn parse(xml: &str) -> Result<Vec<Labelled>, Fault> {
    let declared = xml.trim_start();
    let blank_lines = xml[..xml.len() - declared.len()].matches('\n').count();
    let document = Document::parse(declared).map_err(|error| Fault {
        line: blank_lines + error.pos().row as usize,
        cause: error.to_string(),
    })?;
    // `Document::text_pos_at` counts from the top at each call, which would be quadratic.
    let line_feeds: Vec<usize> = declared.match_indices('\n').map(|(at, _)| at).collect();
    let line_of =
        |node: Node| 1 + blank_lines + line_feeds.partition_point(|&at| at < node.range().start);

    let mut records = Vec::new();
    for sentence in document
        .descendants()
        .filter(|node| node.has_tag_name("sentence"))
    {
        let line = line_of(sentence);
        let text = sentence.children().find(|node| node.has_tag_name("text"));
        let text = text
            .ok_or_else(|| Fault {
                line,
                cause: "this sentence has no <text>".to_owned(),
            })?
            .text()
            .unwrap_or_default();
        let indexed = Indexed::new(text);
        let mut spans = Vec::new();
        for node in sentence.descendants() {
            spans.extend(span(node, &indexed).map_err(|cause| Fault {
                line: line_of(node),
                cause,
            })?);
        }
        let mut labelled = Labelled::new(line, text.to_owned(), spans);
        drop_conflicts(&mut labelled.spans);
        records.push(labelled);
    }
    Ok(records)
}

fn span(node: Node, text: &Indexed) -> Result<Option<Span>, String> {
    let attribute = |name: &str| {
        node.attribute(name)
            .ok_or_else(|| format!("<{}> has no {name}", node.tag_name().name()))
    };
    let offset = |name: &str| {
        attribute(name)?
            .trim()
            .parse::<usize>()
            .map_err(|_| format!("{name} is not a whole number"))
    };
    let term = match node.tag_name().name() {
        "aspectTerm" => attribute("term")?,
        "Opinion" if attribute("target")? != "NULL" => attribute("target")?,
        _ => return Ok(None),
    };
    let range = text.bytes_of(term, offset("from")?..offset("to")?)?;
    Ok(parse_polarity(attribute("polarity")?)?.map(|polarity| Span::new(range, polarity)))
}

/// A term with opinions of two polarities is what 2014 calls `conflict`.
fn drop_conflicts(spans: &mut Vec<Span>) {
    *spans = spans
        .chunk_by(|left, right| left.range() == right.range())
        .filter(|same| same.len() == 1)
        .map(|same| same[0])
        .collect();
}
