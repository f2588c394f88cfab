//! A WordPiece vocabulary learned from text, for languages that no one pretrained encoder's suits.

use super::vocabulary::{OwnedVocabulary, commonest_among};
use crate::data::sentence::RULES;
use anyhow::{Context, Result, anyhow};
use std::cmp::Reverse;
use std::collections::HashMap;
use tagtone_core::text::{ACCENT, Vocabulary, folded, has_accent};
use tokenizers::models::wordpiece::{WordPiece, WordPieceTrainer};
use tokenizers::{Model, Trainer};

/// Many merges are only steps towards a longer piece, so more are learned than are kept.
const LEARNED_FOR_EACH_KEPT: usize = 2;

/// At most one piece in this many is a word that keeps its accent.
const PIECES_FOR_EACH_ACCENTED: usize = 100;

/// Each piece that is a whole word, and the commonest way to write it.
pub fn spellings<'a>(texts: &[&'a str]) -> HashMap<String, &'a str> {
    let mut spellings = HashMap::new();
    for (word, _) in words_by_count(texts) {
        let piece = String::from_iter(folded(RULES, word));
        if has_accent(word) {
            spellings.entry(format!("{piece}{ACCENT}")).or_insert(word);
        }
        spellings.entry(piece).or_insert(word);
    }
    spellings
}

/// `size` pieces or fewer, the `extra` ones among them.
pub fn learn(size: usize, extra: &[&str], texts: &[&str]) -> Result<OwnedVocabulary> {
    let mut trainer = WordPieceTrainer::builder()
        .vocab_size(LEARNED_FOR_EACH_KEPT * size)
        .show_progress(false)
        .build();
    let words = |text: &str| {
        let fold = |word| String::from_iter(folded(RULES, &text[word]));
        Ok(RULES.words(text).map(fold).collect())
    };
    let mut model = WordPiece::default();
    (trainer.feed(texts.iter(), words))
        .and_then(|()| trainer.train(&mut model))
        .map_err(|error| anyhow!(error))?;

    let ascii = ('!'..='~').filter(|letter| !letter.is_ascii_uppercase());
    let mut pieces = Vec::from_iter(model.get_vocab().into_keys());
    pieces.extend(ascii.flat_map(|letter| [letter.into(), format!("##{letter}")]));
    pieces.push(Vocabulary::UNKNOWN.into());
    pieces.sort_unstable();
    pieces.dedup();
    let all = OwnedVocabulary::new(pieces.iter().map(String::as_str).collect())
        .context("the vocabulary is too large")?;
    let accented = accented_words(size / PIECES_FOR_EACH_ACCENTED, texts);
    let extra = Vec::from_iter(
        accented
            .iter()
            .map(String::as_str)
            .chain(extra.iter().copied()),
    );
    commonest_among(all.pieces, size, &extra, texts.iter().copied(), |_| None)
}

/// The pieces of the words that are commonest both with an accent and without, as `è` and `e` are.
fn accented_words(limit: usize, texts: &[&str]) -> Vec<String> {
    let mut counts = HashMap::<String, [usize; 2]>::new();
    for (word, count) in words_by_count(texts) {
        let pair = counts.entry(folded(RULES, word).collect()).or_default();
        pair[usize::from(has_accent(word))] += count;
    }
    let ranked = counts
        .into_iter()
        .map(|(word, [plain, accented])| (Reverse(plain.min(accented)), word));
    let mut ranked = Vec::from_iter(ranked.filter(|&(Reverse(count), _)| count > 0));
    ranked.sort_unstable();
    let kept = ranked.into_iter().take(limit);
    kept.map(|(_, word)| format!("{word}{ACCENT}")).collect()
}

/// The commonest first.
fn words_by_count<'a>(texts: &[&'a str]) -> Vec<(&'a str, usize)> {
    let mut counts = HashMap::<_, usize>::new();
    for text in texts {
        for word in RULES.words(text) {
            *counts.entry(&text[word]).or_default() += 1;
        }
    }
    let mut counts = Vec::from_iter(counts);
    counts.sort_unstable_by_key(|&(word, count)| (Reverse(count), word));
    counts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn common_words_are_one_piece_and_an_accent_counts_only_where_it_tells_two_apart() {
        let texts = ["Schon sehr schön", "Sehr schön, très große Straße"];
        let vocabulary = learn(200, &["👍"], &texts).unwrap().pieces;
        let spell = |word| {
            let ids = vocabulary.encode(word).pieces.into_iter();
            Vec::from_iter(ids.filter_map(|id| vocabulary.pieces().get(id.into())))
        };
        for (word, pieces) in [
            ("SCHON", &["schon"][..]),
            ("schön", &["schon\u{301}"]),
            ("très", &["tres"]),
            ("Straße", &["strasse"]),
            ("👍", &["👍"]),
            ("qx", &["q", "##x"]),
        ] {
            assert_eq!(spell(word), pieces);
        }
        assert_eq!(spellings(&texts)["strasse"], "Straße");
    }
}
