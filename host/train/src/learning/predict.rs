//! A model's answers for sentences.

use crate::data::sentence::{Sentence, Supertag};
use crate::network::Model;
use crate::network::batch::{Batch, Example, group};
use crate::network::head::{self, Dropout};
use anyhow::Result;
use tagtone_core::decode::{LABELS, Probabilities};

const CPU_BATCH_PIECES: usize = 1024;
const GPU_BATCH_PIECES: usize = 16_384;

/// The same sentences, with the model's labels, supertags and stances in place of any that they had.
pub fn predict(
    model: &dyn Model,
    sentences: &[Sentence],
    manner: Option<&str>,
) -> Result<Vec<Sentence>> {
    let _guard = tch::no_grad_guard();
    let examples = Example::all(model, sentences, manner);
    let mut answers: Vec<Vec<(Probabilities, Supertag)>> = vec![Vec::new(); examples.len()];
    let mut stances = vec![Vec::new(); examples.len()];
    let batch_pieces = match model.parameters().hardware.device.is_cuda() {
        true => GPU_BATCH_PIECES,
        false => CPU_BATCH_PIECES,
    };
    for indices in group(
        &mut Vec::from_iter(0..examples.len()),
        batch_pieces,
        |&index| examples[index].len(),
    ) {
        let batch = Batch::new(
            &Vec::from_iter(indices.iter().map(|&index| &examples[index])),
            model.parameters().hardware,
        );
        let output = head::forward(model, &batch, Dropout::NONE);
        if let Some(opinions) = &output.opinions {
            let counts = indices
                .iter()
                .map(|&index| examples[index].pieces.firsts.len());
            for (&index, found) in indices.iter().zip(opinions.stances(counts)?) {
                stances[index] = found;
            }
        }
        let labels = Vec::<f32>::try_from(output.label_logits.softmax(-1, None).view(-1))?;
        let supertags = match output.supertag_vectors {
            Some(vectors) => Vec::<i64>::try_from(
                head::supertag_logits(model, &vectors)
                    .argmax(-1, false)
                    .view(-1),
            )?,
            None => Vec::new(),
        };
        let supertags = supertags
            .into_iter()
            .map(|index| Supertag::Known(index as u16))
            .chain(std::iter::repeat(Supertag::None));
        let words: Vec<_> = labels
            .as_chunks::<{ LABELS.len() }>()
            .0
            .iter()
            .copied()
            .zip(supertags)
            .collect();
        for (&index, row) in indices
            .iter()
            .zip(words.chunks(words.len() / indices.len()))
        {
            answers[index] = row[..examples[index].pieces.firsts.len()].into();
        }
    }
    let mut answers = answers.into_iter().flatten();
    let mut stances = stances.into_iter().flatten();
    let answer = |sentence: &Sentence| {
        let (labels, supertags) = answers.by_ref().take(sentence.words.len()).unzip();
        Sentence {
            labels,
            supertags,
            stances: stances.by_ref().take(sentence.words.len()).collect(),
            ..sentence.clone()
        }
    };
    Ok(sentences.iter().map(answer).collect())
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
