//! Triplets: `Nice lamp .####[([1], [0], 'POS')]`. A span lists all its tokens, as in ASTE-V2, or its
//! first and last, as in DMASTE, where `[-1]` is an implicit aspect.

use super::tags::parse_polarity;
use super::{SEPARATOR, parse_lines};
use crate::tokens::token_span;
use crate::{Fault, Labelled, LabelledOpinion, join_tokens};

type Triplet = (Vec<i64>, Vec<i64>, String);

pub(super) fn parse(text: &str) -> Result<Vec<Labelled>, Fault> {
    let mut records = parse_lines(text, parse_line)?;
    let mut opinions = records
        .iter()
        .flat_map(|record| record.opinions.iter().flatten());
    let lacks_implicit_aspects = opinions.all(|opinion| opinion.aspect.is_some());
    for record in &mut records {
        record.lacks_implicit_aspects = lacks_implicit_aspects;
    }
    Ok(records)
}

fn parse_line(line: usize, content: &str) -> Result<Labelled, String> {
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

    let bytes = |indices: &[i64]| match *indices {
        [] | [-1] => Ok(None),
        [first @ last] | [first, .., last] => token_span(&tokens, first, last.saturating_add(1))
            .ok()
            .filter(Option::is_some)
            .ok_or_else(|| format!("{indices:?} is not a span of the {} tokens", tokens.len())),
    };
    let mut opinions = Vec::new();
    for (aspect, words, polarity) in &triplets {
        let (aspect, words) = (bytes(aspect)?, bytes(words)?);
        opinions.extend(
            parse_polarity(polarity)?
                .map(|polarity| LabelledOpinion::new(words, aspect, polarity, None)),
        );
    }
    Ok(Labelled::of_opinions(line, text, opinions))
}
