//! Turns tokenised text back into text as people type it, which is what the models read.

use std::ops::Range;

/// Joins tokens with spaces, except where typed text has none ("was n't ." becomes "wasn't."),
/// and gives each token's bytes in the result.
pub fn join_tokens<'a>(tokens: impl IntoIterator<Item = &'a str>) -> (String, Vec<Range<usize>>) {
    let mut text = String::new();
    let mut ranges = Vec::new();
    for token in tokens {
        if !(text.is_empty() || text.ends_with(['(', '$']) || leans_left(token)) {
            text.push(' ');
        }
        ranges.push(text.len()..text.len() + token.len());
        text.push_str(token);
    }
    (text, ranges)
}

fn leans_left(token: &str) -> bool {
    let is_clitic = ["n't", "'t", "'s", "'m", "'d", "'re", "'ve", "'ll"]
        .contains(&token.to_lowercase().replace('’', "'").as_str());
    is_clitic
        || token
            .chars()
            .all(|character| ".,;:!?)%".contains(character))
}

/// The bytes of the tokens from `start` to before `end`, or `None` for -1 and -1, which stand for
/// something that is only implied. An empty span is taken to mean the same.
pub(crate) fn token_span(
    tokens: &[Range<usize>],
    start: i64,
    end: i64,
) -> Result<Option<Range<usize>>, String> {
    if start == end {
        return Ok(None);
    }
    let span = || {
        let chosen = tokens.get(usize::try_from(start).ok()?..usize::try_from(end).ok()?)?;
        Some(chosen.first()?.start..chosen.last()?.end)
    };
    span().map(Some).ok_or_else(|| {
        format!(
            "{start} to {end} is not a span of the {} tokens",
            tokens.len()
        )
    })
}

/// Finds each token in `text`, or gives `None` if the two differ in more than punctuation.
/// A token of punctuation that the text lacks gets an empty range.
pub(crate) fn locate_tokens(text: &str, tokens: &[&str]) -> Option<Vec<Range<usize>>> {
    /// Tokenisers drop a quote or two, never more; the bound keeps the search linear.
    const MAX_SKIPPED: usize = 16;
    let mut at = 0;
    let mut ranges = Vec::with_capacity(tokens.len());
    for token in tokens {
        at = text.len() - text[at..].trim_start().len();
        let rest = &text[at..];
        let skipped = rest
            .char_indices()
            .take(MAX_SKIPPED)
            .take_while(|(_, character)| !character.is_alphanumeric());
        let mut starts = [0]
            .into_iter()
            .chain(skipped.map(|(offset, character)| offset + character.len_utf8()));
        match starts.find(|&offset| rest[offset..].starts_with(token)) {
            Some(offset) => {
                ranges.push(at + offset..at + offset + token.len());
                at += offset + token.len();
            }
            None if token.contains(char::is_alphanumeric) => return None,
            None => ranges.push(at..at),
        }
    }
    (!text[at..].contains(char::is_alphanumeric)).then_some(ranges)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joined_tokens_read_as_typed() {
        let tokens = ["It", "was", "n't", "(", "$", "5", ")", ",", "café", "."];
        let (text, ranges) = join_tokens(tokens);
        assert_eq!(text, "It wasn't ($5), café.");
        assert!(ranges.into_iter().map(|range| &text[range]).eq(tokens));
    }

    #[test]
    fn tokens_are_found_despite_changed_punctuation() {
        let ranges = locate_tokens("\"Hot\" tea", &["``", "Hot", "tea", "."]);
        assert_eq!(ranges, Some(vec![0..0, 1..4, 6..9, 9..9]));
    }

    #[test]
    fn other_words_are_not_found() {
        assert_eq!(locate_tokens("cold tea", &["tea"]), None);
        assert_eq!(locate_tokens("tea cold", &["tea"]), None);
    }
}
