//! Dependency trees as a parser learns them: each word's "supertag" is the index of its head.

use super::sentence::{Sentence, Supertag};
use anyhow::Result;
use std::path::PathBuf;
use tagtone_corpus::join_tokens;
use tagtone_lexicon::{Source, treebank};

pub fn read(paths: &[PathBuf]) -> Result<Vec<Sentence>> {
    let mut sentences = Vec::new();
    for path in paths {
        for tree in treebank::sentences(&Source::open(path)?) {
            sentences.push(with_heads(&Vec::from_iter(
                tree?.words().iter().map(|word| (word.form, word.head)),
            )));
        }
    }
    Ok(sentences)
}

/// A root heads itself, and a word that only continues a token hangs from that token's first.
fn with_heads(tokens: &[(&str, Option<usize>)]) -> Sentence {
    let (text, ranges) = join_tokens(tokens.iter().map(|&(form, _)| form));
    let mut sentence = Sentence::new(&text);
    let words = &sentence.words;
    let first_word = |token: usize| {
        words
            .partition_point(|word| word.end <= ranges[token].start)
            .min(words.len() - 1)
    };
    let heads = words.iter().enumerate().map(|(index, word)| {
        let token = ranges.partition_point(|range| range.end <= word.start);
        let head = tokens[token]
            .1
            .filter(|_| first_word(token) == index)
            .unwrap_or(token);
        Supertag::Known(first_word(head) as u16)
    });
    sentence.supertags = heads.collect();
    sentence
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn heads_count_words_not_tokens() {
        let sentence = with_heads(&[("The", Some(1)), ("wi-fi", Some(2)), ("fails", None)]);
        assert_eq!(sentence.supertags, [1, 4, 1, 1, 4].map(Supertag::Known));
    }
}
