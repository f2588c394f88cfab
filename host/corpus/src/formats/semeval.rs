//! SemEval XML: `aspectTerm` elements as in 2014, or `Opinion` elements as in 2015 and 2016.
//! OATS adds each opinion's words to those.

use super::offsets::Indexed;
use super::tags::parse_polarity;
use super::terms::{is_implied, nearest, places};
use crate::{Fault, Labelled, LabelledOpinion, Span};
use roxmltree::{Document, Node};

const WORDS: &str = "opinion_phrase";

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

    let has_words = document.descendants().any(|node| node.has_attribute(WORDS));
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
        let mut opinions = Vec::new();
        for node in sentence.descendants() {
            opinions.extend(opinion(node, text, &indexed).map_err(|cause| Fault {
                line: line_of(node),
                cause,
            })?);
        }
        let spans = opinions
            .iter()
            .filter_map(|opinion| Some(Span::new(opinion.aspect.clone()?, opinion.polarity)));
        let mut labelled = Labelled::new(line, text.to_owned(), spans.collect());
        drop_conflicts(&mut labelled.spans);
        records.push(if has_words {
            labelled.with_opinions(opinions)
        } else {
            labelled
        });
    }
    Ok(records)
}

fn opinion(node: Node, text: &str, indexed: &Indexed) -> Result<Option<LabelledOpinion>, String> {
    let attribute = |name: &str| {
        node.attribute(name)
            .ok_or_else(|| format!("<{}> has no {name}", node.tag_name().name()))
    };
    let offset = |name: &str| {
        (node
            .attribute(format!("target_{name}").as_str())
            .map_or_else(|| attribute(name), Ok)?)
        .trim()
        .parse::<usize>()
        .map_err(|_| format!("{name} is not a whole number"))
    };
    let term = match node.tag_name().name() {
        "aspectTerm" => Some(attribute("term")?),
        "Opinion" => Some(attribute("target")?).filter(|&target| target != "NULL"),
        _ => return Ok(None),
    };
    let aspect = term
        .map(|term| indexed.bytes_of(term, offset("from")?..offset("to")?))
        .transpose()?;
    let words = node
        .attribute(WORDS)
        .filter(|words| !is_implied(words))
        .map(|words| {
            nearest(&places(text, words), aspect.as_ref())
                .ok_or_else(|| format!("{words:?} is not in the text"))
        });
    let words = words.transpose()?;
    if aspect.is_none() && !node.has_attribute("polarity") {
        return Ok(None);
    }
    let polarity = parse_polarity(attribute("polarity")?)?;
    Ok(polarity
        .map(|polarity| LabelledOpinion::new(words, aspect, polarity, node.attribute("category"))))
}

/// A term with opinions of two polarities is what 2014 calls `conflict`.
fn drop_conflicts(spans: &mut Vec<Span>) {
    *spans = spans
        .chunk_by(|left, right| left.range() == right.range())
        .filter(|same| same.len() == 1)
        .map(|same| same[0])
        .collect();
}
