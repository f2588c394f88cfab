//! Tagged lines: `Great pizza!####Great=O pizza=T-POS !=O`.

use super::SEPARATOR;
use super::tags::{Tag, spans};
use crate::Labelled;
use crate::tokens::{join_tokens, locate_tokens};
use std::ops::Range;

pub(super) fn parse(line: usize, content: &str) -> Result<Labelled, String> {
    let (typed, tagged) = split(content).ok_or(format!(
        "expected a sentence, {SEPARATOR}, then word=TAG pairs"
    ))?;
    let mut tokens = Vec::new();
    let mut tags = Vec::new();
    for pair in tagged.split_whitespace() {
        let (token, tag) = pair
            .rsplit_once('=')
            .filter(|(token, _)| !token.is_empty())
            .ok_or_else(|| format!("{pair:?} is not a word=TAG pair"))?;
        tokens.push(token);
        tags.push(Tag::parse(tag)?);
    }
    // The tokens are the truth: in the public sets the sentence before them sometimes differs.
    let has_every_aspect_token = |ranges: &Vec<Range<usize>>| {
        ranges
            .iter()
            .zip(&tags)
            .all(|(range, tag)| !range.is_empty() || matches!(tag, Tag::Outside))
    };
    let (text, ranges) = match locate_tokens(typed, &tokens).filter(has_every_aspect_token) {
        Some(ranges) => (typed.to_owned(), ranges),
        None => join_tokens(tokens),
    };
    Ok(Labelled::new(line, text, spans(&ranges, &tags)))
}

fn split(content: &str) -> Option<(&str, &str)> {
    content
        .split_once(SEPARATOR)
        .filter(|(_, tagged)| !tagged.is_empty())
}
