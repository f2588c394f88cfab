//! A student's word pieces, and choosing them among a pretrained encoder's.

use super::pretrained::Pretrained;
use crate::data::sentence::RULES;
use anyhow::{Context, Result};
use std::cmp::Reverse;
use tagtone_core::strings::Strings;
use tagtone_core::text::Vocabulary;

/// `core`'s vocabulary, with the table that it borrows.
pub struct OwnedVocabulary {
    pub table: &'static [u8],
    pub pieces: Vocabulary<'static>,
}

impl OwnedVocabulary {
    /// Gives `None` unless there are at most 65,536 pieces and `[UNK]` is one.
    pub fn new(mut pieces: Vec<&str>) -> Option<Self> {
        pieces.sort_unstable();
        // A run makes a handful of vocabularies and uses them to its end.
        let table = &*string_table(&pieces).leak();
        Some(Self {
            table,
            pieces: Vocabulary::new(Strings::parse(table)?)?.with_rules(RULES),
        })
    }
}

pub fn string_table(strings: &[impl AsRef<str>]) -> Vec<u8> {
    let mut table = vec![0; Strings::encoded_len(strings)];
    Strings::write(strings, &mut table).expect("the table was sized for these strings");
    table
}

/// The pieces that `texts` use most, the `extra` ones, and every ASCII character so that any ASCII
/// word has a spelling. Any room that is left goes to the encoder's own commonest words.
pub fn commonest_pieces<'a>(
    source: &Pretrained,
    limit: usize,
    extra: &[&str],
    texts: impl Iterator<Item = &'a str>,
) -> Result<OwnedVocabulary> {
    let all = source.tokenizer.get_vocab(false);
    let all = OwnedVocabulary::new(all.keys().map(String::as_str).collect())
        .context("a student starts from an encoder with WordPiece, such as MiniLM")?;
    // A WordPiece encoder lists its words from the commonest.
    let rank = |piece: &str| {
        let is_word = piece
            .trim_start_matches('#')
            .bytes()
            .all(|byte| byte.is_ascii_lowercase());
        source.tokenizer.token_to_id(piece).filter(|_| is_word)
    };
    commonest_among(all.pieces, limit, extra, texts, rank)
}

/// `rank` breaks ties, and lets in a piece that `texts` lack.
pub fn commonest_among<'a>(
    all: Vocabulary,
    limit: usize,
    extra: &[&str],
    texts: impl Iterator<Item = &'a str>,
    rank: impl Fn(&str) -> Option<u32>,
) -> Result<OwnedVocabulary> {
    let mut counts = vec![0_usize; all.pieces().len()];
    for text in texts {
        RULES
            .words(text)
            .flat_map(|word| all.encode(&text[word]).pieces)
            .for_each(|id| counts[usize::from(id)] += 1);
    }
    let is_needed = |piece: &str| {
        piece == Vocabulary::UNKNOWN
            || piece.len() == 1
            || matches!(piece.as_bytes(), [b'#', b'#', last] if last.is_ascii_alphanumeric())
    };
    let mut ranked: Vec<_> = all
        .pieces()
        .iter()
        .zip(counts)
        .filter(|&(piece, count)| count > 0 || is_needed(piece) || rank(piece).is_some())
        .collect();
    ranked.sort_by_cached_key(|&(piece, count)| {
        (
            Reverse((is_needed(piece), count)),
            rank(piece).unwrap_or(u32::MAX),
        )
    });
    OwnedVocabulary::new(
        ranked
            .into_iter()
            .map(|(piece, _)| piece)
            .filter(|piece| !extra.contains(piece))
            .take(limit.saturating_sub(extra.len()))
            .chain(extra.iter().copied())
            .collect(),
    )
    .context("the vocabulary is too small for ASCII")
}
