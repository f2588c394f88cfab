//! A model's answers for sentences.

use crate::data::sentence::{Sentence, Supertag};
use crate::data::stance::Stance;
use crate::data::themes::{self, Names, Theme, Vector};
use crate::network::batch::{Batch, Example, group};
use crate::network::head::{self, Dropout};
use crate::network::{Model, theme_head};
use anyhow::Result;
use std::iter;
use std::sync::Arc;
use tagtone_core::decode::{LABELS, Probabilities};

const CPU_BATCH_PIECES: usize = 1024;
const GPU_BATCH_PIECES: usize = 16_384;

/// What a model makes of one word.
struct Reading {
    label: Probabilities,
    supertag: Supertag,
    stance: Option<Stance>,
    /// Its share of any theme vector that it is in. Empty if the model has no themes.
    theme: Vec<f32>,
}

/// The same sentences, with the model's labels, supertags, stances and themes in place of any that they had.
pub fn predict(
    model: &dyn Model,
    sentences: &[Sentence],
    manner: Option<&str>,
) -> Result<Vec<Sentence>> {
    let answer = |(sentence, words): (&Sentence, Vec<Reading>)| {
        let mut answer = Sentence {
            labels: words.iter().map(|word| word.label).collect(),
            supertags: words.iter().map(|word| word.supertag).collect(),
            stances: Vec::from_iter(words.iter().filter_map(|word| word.stance.clone())),
            themes: Vec::new(),
            ..sentence.clone()
        };
        if model.theme_lesson().is_some() {
            for opinion in answer.opinions() {
                let theme = answer.theme_of(&opinion);
                let vector = Some(pooled(&theme, &words));
                answer.themes.push(Theme { vector, ..theme });
            }
        }
        answer
    };
    let readings = read(model, sentences, manner)?;
    Ok(sentences.iter().zip(readings).map(answer).collect())
}

/// The vector of each theme of each sentence, from a model that has themes.
pub fn theme_vectors(model: &dyn Model, sentences: &[Sentence]) -> Result<Vec<Vector>> {
    let mut vectors = Vec::new();
    for (sentence, words) in sentences.iter().zip(read(model, sentences, None)?) {
        vectors.extend(sentence.themes.iter().map(|theme| pooled(theme, &words)));
    }
    Ok(vectors)
}

pub fn name_vectors(model: &dyn Model, names: &[Arc<str>]) -> Result<Names> {
    let phrases = Vec::from_iter(names.iter().map(|name| Sentence::phrase(name, None)));
    Ok(names
        .iter()
        .cloned()
        .zip(theme_vectors(model, &phrases)?)
        .collect())
}

fn pooled(theme: &Theme, words: &[Reading]) -> Vector {
    let (mut weights, mut sums) = (vec![0.0; words.len()], vec![0.0; words[0].theme.len()]);
    theme.write_weights(&mut weights);
    for (word, weight) in words.iter().zip(weights) {
        iter::zip(&mut sums, &word.theme).for_each(|(sum, number)| *sum += weight * number);
    }
    themes::unit(&sums)
}

/// Each word of each sentence.
fn read(
    model: &dyn Model,
    sentences: &[Sentence],
    manner: Option<&str>,
) -> Result<Vec<Vec<Reading>>> {
    let _guard = tch::no_grad_guard();
    let examples = Example::all(model, sentences, manner);
    let batch_pieces = match model.parameters().hardware.device.is_cuda() {
        true => GPU_BATCH_PIECES,
        false => CPU_BATCH_PIECES,
    };
    let mut numbered = Vec::from_iter(examples.iter().enumerate());
    let mut readings = Vec::new();
    for batch in group(&mut numbered, batch_pieces, |(_, example)| example.len()) {
        let (numbers, examples): (Vec<_>, Vec<_>) = batch.into_iter().unzip();
        readings.extend(numbers.into_iter().zip(read_batch(model, &examples)?));
    }
    readings.sort_by_key(|&(number, _)| number);
    let mut words = readings.into_iter().flat_map(|(_, words)| words);
    let of_sentence = |sentence: &Sentence| words.by_ref().take(sentence.words.len()).collect();
    Ok(sentences.iter().map(of_sentence).collect())
}

fn read_batch(model: &dyn Model, examples: &[&Example]) -> Result<Vec<Vec<Reading>>> {
    let parameters = model.parameters();
    let batch = Batch::new(examples, parameters.hardware);
    let output = head::forward(model, &batch, Dropout::NONE);
    let counts = examples.iter().map(|example| example.pieces.firsts.len());
    let stances = output
        .opinions
        .map(|opinions| opinions.stances(counts.clone()));
    let mut stances = stances.transpose()?.into_iter().flatten().flatten();
    let labels = Vec::<f32>::try_from(output.label_logits.softmax(-1, None).view(-1))?;
    let labels = labels.as_chunks::<{ LABELS.len() }>().0;
    let supertags = output.supertag_vectors.map(|vectors| {
        Vec::<i64>::try_from(
            head::supertag_logits(model, &vectors)
                .argmax(-1, false)
                .view(-1),
        )
    });
    let supertags = supertags.transpose()?.unwrap_or_default();
    let themes = model
        .theme_lesson()
        .map(|_| Vec::<f32>::try_from(theme_head::project(parameters, &output.words).view(-1)));
    let themes = themes.transpose()?.unwrap_or_default();

    let (words, theme_width) = (labels.len() / examples.len(), themes.len() / labels.len());
    let mut reading = |at: usize| Reading {
        label: labels[at],
        supertag: (supertags.get(at))
            .map_or(Supertag::None, |&index| Supertag::Known(index as u16)),
        stance: stances.next(),
        theme: themes[at * theme_width..][..theme_width].into(),
    };
    let row =
        |(row, count): (usize, usize)| (row * words..).take(count).map(&mut reading).collect();
    Ok(counts.enumerate().map(row).collect())
}

/// The same sentences and labels, with the model's supertags.
pub fn with_supertags(model: &dyn Model, sentences: &[Sentence]) -> Result<Vec<Sentence>> {
    let answers = predict(model, sentences, None)?.into_iter().zip(sentences);
    Ok(answers
        .map(|(answer, given)| Sentence {
            supertags: answer.supertags,
            ..given.clone()
        })
        .collect())
}

/// The share of treebank tokens that get their own category.
pub fn supertag_accuracy(model: &dyn Model, gold: &[Sentence]) -> Result<f64> {
    let answers = predict(model, gold, None)?;
    let pairs = gold
        .iter()
        .zip(&answers)
        .flat_map(|(gold, answer)| gold.supertags.iter().zip(&answer.supertags));
    let marks: Vec<_> = pairs
        .filter(|&(&gold, _)| gold != Supertag::None)
        .map(|(gold, answer)| gold == answer)
        .collect();
    Ok(marks.iter().filter(|&&is_right| is_right).count() as f64 / marks.len().max(1) as f64)
}
