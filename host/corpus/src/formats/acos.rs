//! ACOS's quads: tokens, then after each tab `1,2 DRINKS#QUALITY 2 0,1`. The aspect comes first.

use crate::tokens::token_span;
use crate::{Labelled, LabelledOpinion, join_tokens};
use tagtone_core::Polarity;

type Quad<'a> = ([i64; 2], &'a str, &'a str, [i64; 2]);

fn quad(field: &str) -> Option<Quad<'_>> {
    let span = |pair: &str| {
        let (start, end) = pair.split_once(',')?;
        Some([start.parse().ok()?, end.parse().ok()?])
    };
    let [aspect, category, polarity, words] =
        Vec::from_iter(field.split_whitespace()).try_into().ok()?;
    Some((span(aspect)?, category, polarity, span(words)?))
}

pub(super) fn has_quad(line: &str) -> bool {
    line.split('\t').nth(1).and_then(quad).is_some()
}

pub(super) fn parse(line: usize, content: &str) -> Result<Labelled, String> {
    let mut fields = content.split('\t');
    let (text, tokens) = join_tokens(fields.next().unwrap_or_default().split_whitespace());
    let mut opinions = Vec::new();
    for field in fields.filter(|field| !field.trim().is_empty()) {
        let (aspect, category, polarity, words) = quad(field)
            .ok_or_else(|| format!("{field:?} is not a quad such as \"1,2 FOOD#QUALITY 2 0,1\""))?;
        let polarity = match polarity {
            "0" => Polarity::Negative,
            "1" => Polarity::Neutral,
            "2" => Polarity::Positive,
            _ => {
                return Err(format!(
                    "{polarity:?} is not a polarity: expected 0, 1 or 2"
                ));
            }
        };
        let [words, aspect] = [words, aspect].map(|[start, end]| token_span(&tokens, start, end));
        opinions.push(LabelledOpinion::new(
            words?,
            aspect?,
            polarity,
            Some(category),
        ));
    }
    Ok(Labelled::of_opinions(line, text, opinions))
}
