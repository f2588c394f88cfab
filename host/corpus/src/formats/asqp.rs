//! ASQP's quads: `Good tea .####[['tea', 'drinks quality', 'positive', 'Good']]`. M-ABSA leaves out
//! the last field, and Shoes-ACOSI adds one.

use super::SEPARATOR;
use super::tags::parse_polarity;
use super::terms::{distance, is_implied, nearest, places};
use crate::{Labelled, LabelledOpinion, join_tokens};

/// Whether these labels quote their terms, where triplets count tokens.
pub(super) fn is_spelled_out(labels: &str) -> bool {
    labels
        .trim_start_matches(['[', ' '])
        .starts_with(['\'', '"'])
}

pub(super) fn parse(line: usize, content: &str) -> Result<Labelled, String> {
    let expected =
        || format!("expected {SEPARATOR}[['aspect', 'category', 'positive', 'opinion'], …]");
    let (tokens, labels) = content.split_once(SEPARATOR).ok_or_else(expected)?;
    let (text, _) = join_tokens(tokens.split_whitespace());
    // Python's lists of strings are JSON5.
    let quads: Vec<Vec<String>> = json5::from_str(labels).map_err(|_| expected())?;
    let mut opinions = Vec::new();
    for quad in &quads {
        let [aspect, category, polarity, rest @ ..] = quad.as_slice() else {
            return Err(expected());
        };
        let all_places = |term: &str| match is_implied(term) {
            true => Some(Vec::new()),
            false => Some(places(&text, term)).filter(|found| !found.is_empty()),
        };
        let Some(polarity) = parse_polarity(polarity)? else {
            continue;
        };
        // The published sets misquote a few terms. Such an opinion is counted among those with no words.
        let words = all_places(rest.first().map_or("", String::as_str));
        let (aspects, words) = all_places(aspect).zip(words).unwrap_or_default();
        let gap =
            |aspect: &&_| nearest(&words, Some(aspect)).map_or(0, |words| distance(&words, aspect));
        let aspect = aspects.iter().min_by_key(gap).cloned();
        opinions.push(LabelledOpinion::new(
            nearest(&words, aspect.as_ref()),
            aspect,
            polarity,
            Some(category),
        ));
    }
    let mut record = Labelled::of_opinions(line, text, opinions);
    record
        .opinions
        .take_if(|_| quads.iter().any(|quad| quad.len() == 3));
    Ok(record)
}
