//! DMASTE's triplets: `Nice lamp .####[([1], [0], 'POS')]####Home`, with inclusive token indices.

use super::SEPARATOR;
use super::tags::parse_polarity;
use crate::{Labelled, Span, join_tokens};
use std::collections::BTreeMap;
use tagtone_core::Polarity;

type Triplet = (Vec<i64>, Vec<i64>, String);

pub(super) fn parse(line: usize, content: &str) -> Result<Labelled, String> {
    let mut fields = content.split(SEPARATOR);
    let (text, tokens) = join_tokens(fields.next().unwrap_or_default().split_whitespace());
    // Python's spelling of these lists differs from JSON's only in brackets and quotes.
    let json = fields
        .next()
        .unwrap_or_default()
        .replace('(', "[")
        .replace(')', "]")
        .replace('\'', "\"");
    let triplets: Vec<Triplet> = serde_json::from_str(&json)
        .map_err(|_| format!("expected {SEPARATOR}[([aspect], [opinion], 'POS'), …]"))?;

    let mut verdicts = BTreeMap::<_, Vec<Polarity>>::new();
    for (aspect, _, polarity) in triplets.iter().filter(|(aspect, ..)| aspect != &[-1]) {
        let token = |index: Option<&i64>| tokens.get(usize::try_from(*index?).ok()?);
        let bytes = token(aspect.first())
            .zip(token(aspect.last()))
            .map(|(first, last)| (first.start, last.end));
        let bytes = bytes
            .filter(|(start, end)| start < end)
            .ok_or_else(|| format!("{aspect:?} is not a span of the {} tokens", tokens.len()))?;
        verdicts
            .entry(bytes)
            .or_default()
            .extend(parse_polarity(polarity)?);
    }
    let spans = verdicts
        .into_iter()
        .filter_map(|((start, end), votes)| Some(Span::new(start..end, commonest(&votes)?)));
    Ok(Labelled::new(line, text, spans.collect()))
}

/// An aspect has one triplet for each opinion of it. The earliest wins a tie.
fn commonest(votes: &[Polarity]) -> Option<Polarity> {
    let counts =
        Polarity::ALL.map(|polarity| votes.iter().filter(|&&vote| vote == polarity).count());
    votes
        .iter()
        .rev()
        .copied()
        .max_by_key(|&vote| counts[vote as usize])
}
