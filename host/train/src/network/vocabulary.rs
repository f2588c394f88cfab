//! A student's word pieces: choosing them, and choosing them again for other text.

use super::pretrained::Pretrained;
use super::student::Student;
use crate::data::patterns;
use crate::data::sentence::RULES;
use anyhow::{Context, Result};
use std::cmp::Reverse;
use std::collections::HashMap;
use tagtone_core::strings::Strings;
use tagtone_core::text::Vocabulary;
use tch::{Device, Kind, Tensor};

/// Keeps the map from a pretrained encoder's embeddings to a student's well defined.
const RIDGE: f64 = 0.1;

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
            pieces: Vocabulary::new(Strings::parse(table)?)?,
        })
    }
}

pub fn string_table(strings: &[impl AsRef<str>]) -> Vec<u8> {
    let mut table = vec![0; Strings::encoded_len(strings)];
    Strings::write(strings, &mut table).expect("the table was sized for these strings");
    table
}

/// The pieces that `texts` use most, the `extra` ones, and every ASCII character so that any ASCII
/// word has a spelling.
pub fn commonest_pieces<'a>(
    source: &Pretrained,
    limit: usize,
    extra: &[&str],
    texts: impl Iterator<Item = &'a str>,
) -> Result<OwnedVocabulary> {
    let all = source.tokenizer.get_vocab(false);
    let all = OwnedVocabulary::new(all.keys().map(String::as_str).collect())
        .context("a student starts from an encoder with WordPiece, such as MiniLM")?
        .pieces;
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
        .filter(|&(piece, count)| count > 0 || is_needed(piece))
        .collect();
    ranked.sort_by_key(|&(piece, count)| Reverse((is_needed(piece), count)));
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

/// Gives a trained student the pieces that `texts` use most, and the emoji that patterns teach.
///
/// A new piece starts from the `source`'s embedding of it, through the linear map that best gives the
/// student's embeddings of the pieces that both have.
pub fn renew<'a>(
    student: &mut Student,
    source: &Pretrained,
    size: usize,
    texts: impl Iterator<Item = &'a str>,
) -> Result<()> {
    let vocabulary = commonest_pieces(source, size, &Vec::from_iter(patterns::emoji()), texts)?;
    let own = student
        .parameters
        .stored("embed.pieces")
        .detach()
        .to_device(Device::Cpu);
    let theirs = source.tensors["embed.pieces"].constant_pad_nd([0, 1]);
    let _ = theirs.select(1, -1).fill_(1.0);
    let own_ids: HashMap<_, _> = student
        .vocabulary
        .pieces
        .pieces()
        .iter()
        .zip(0_i64..)
        .collect();
    let their_id = |piece: &str| source.tokenizer.token_to_id(piece).map(i64::from);

    let shared = student
        .vocabulary
        .pieces
        .pieces()
        .iter()
        .filter_map(|piece| Some((their_id(piece)?, own_ids[piece])));
    let (from, to): (Vec<_>, Vec<_>) = shared.unzip();
    let (from, to) = (
        theirs.index_select(0, &Tensor::from_slice(&from)),
        own.index_select(0, &Tensor::from_slice(&to)),
    );
    let ridge = Tensor::eye(from.size()[1], (Kind::Float, Device::Cpu)) * RIDGE;
    let map = Tensor::linalg_solve(
        &(from.tr().matmul(&from) + ridge),
        &from.tr().matmul(&to),
        true,
    );

    let embedding = |piece: &str| match (
        own_ids.get(piece),
        their_id(piece).or_else(|| their_id(patterns::gloss(piece)?)),
    ) {
        (Some(&id), _) => own.get(id),
        (None, Some(id)) => theirs.get(id).matmul(&map),
        (None, None) => own.get(own_ids[Vocabulary::UNKNOWN]),
    };
    let table = Tensor::stack(
        &Vec::from_iter(vocabulary.pieces.pieces().iter().map(embedding)),
        0,
    );
    student.parameters.add("embed.pieces", &table);
    student.dimensions.vocabulary = vocabulary.pieces.pieces().len();
    student.vocabulary = vocabulary;
    Ok(())
}
