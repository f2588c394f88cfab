//! Gives a trained student the word pieces that suit other text.

use super::learned_pieces;
use super::pretrained::Pretrained;
use super::student::Student;
use super::vocabulary::{OwnedVocabulary, commonest_pieces};
use crate::cache;
use crate::data::patterns;
use crate::recipe::Renewal;
use anyhow::{Context, Result};
use std::collections::HashMap;
use std::path::Path;
use tagtone_core::text::Vocabulary;
use tch::{Device, Kind, Tensor};

/// Keeps the map from a pretrained encoder's embeddings to a student's well defined.
const RIDGE: f64 = 0.1;

/// The pieces are those that `texts` use most, and the emoji that patterns teach. Learned ones are kept
/// in the file `stored`, since learning breaks ties by chance and a checkpoint needs the same again.
pub fn renew(
    student: &mut Student,
    settings: &Renewal,
    texts: &[&str],
    stored: &Path,
) -> Result<()> {
    let source = Pretrained::load(&settings.from)?;
    let (tokenizer, emoji) = (&source.tokenizer, Vec::from_iter(patterns::emoji()));
    if !settings.learned {
        let vocabulary = commonest_pieces(&source, settings.size, &emoji, texts.iter().copied())?;
        let their_ids = |piece: &str| Vec::from_iter(tokenizer.token_to_id(piece));
        adopt(student, vocabulary, &source, their_ids);
        return Ok(());
    }
    if !stored.exists() {
        let learned = learned_pieces::learn(settings.size, &emoji, texts)?;
        let pieces = Vec::from_iter(learned.pieces.pieces().iter());
        cache::replace(stored, pieces.join("\n").as_bytes())?;
    }
    let vocabulary = OwnedVocabulary::new(tagtone_corpus::read_text(stored)?.lines().collect())
        .with_context(|| format!("{} is no vocabulary", stored.display()))?;
    let spellings = learned_pieces::spellings(texts);
    let their_ids = |piece: &str| {
        let ending = piece.strip_prefix("##");
        // WordPiece marks the pieces that go on with a word, and SentencePiece those that start one.
        let same = ending.and_then(|ending| {
            tokenizer
                .token_to_id(piece)
                .or(tokenizer.token_to_id(ending))
        });
        let text = ending.or(spellings.get(piece).copied()).unwrap_or(piece);
        let spelled = || {
            tokenizer
                .encode_fast(text, false)
                .map_or(Vec::new(), |encoding| encoding.get_ids().into())
        };
        same.map_or_else(spelled, |id| vec![id])
    };
    adopt(student, vocabulary, &source, their_ids);
    Ok(())
}

/// A new piece starts from the mean of the `source`'s embeddings for it, through the linear map that
/// best gives the student's embeddings of its old pieces.
fn adopt(
    student: &mut Student,
    vocabulary: OwnedVocabulary,
    source: &Pretrained,
    their_ids: impl Fn(&str) -> Vec<u32>,
) {
    let own = student
        .parameters
        .stored("embed.pieces")
        .detach()
        .to_device(Device::Cpu);
    let old_pieces = student.vocabulary.pieces.pieces();
    let own_ids: HashMap<_, _> = old_pieces.iter().zip(0_i64..).collect();
    let theirs = |piece: &str| {
        let ids = their_ids(patterns::gloss(piece).unwrap_or(piece));
        let ids = Vec::from_iter(ids.into_iter().map(i64::from));
        (!ids.is_empty()).then(|| {
            let rows = source.tensors["embed.pieces"].index_select(0, &Tensor::from_slice(&ids));
            // The last number gives the map a constant term.
            rows.mean_dim(0, false, None).pad([0, 1], "constant", 1.0)
        })
    };

    let shared =
        (old_pieces.iter()).filter_map(|piece| Some((theirs(piece)?, own.get(own_ids[piece]))));
    let (from, to): (Vec<_>, Vec<_>) = shared.unzip();
    let (from, to) = (Tensor::stack(&from, 0), Tensor::stack(&to, 0));
    let ridge = Tensor::eye(from.size()[1], (Kind::Float, Device::Cpu)) * RIDGE;
    let map = Tensor::linalg_solve(
        &(from.tr().matmul(&from) + ridge),
        &from.tr().matmul(&to),
        true,
    );

    let embedding = |piece: &str| match (own_ids.get(piece), theirs(piece)) {
        (Some(&id), _) => own.get(id),
        (None, Some(theirs)) => theirs.matmul(&map),
        (None, None) => own.get(own_ids[Vocabulary::UNKNOWN]),
    };
    let rows = Vec::from_iter(vocabulary.pieces.pieces().iter().map(embedding));
    student
        .parameters
        .add("embed.pieces", &Tensor::stack(&rows, 0));
    student.dimensions.vocabulary = rows.len();
    student.vocabulary = vocabulary;
}
