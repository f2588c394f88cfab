//! What a blob answers when `core` runs it as the command does, and how good that is.

pub mod calibration;
pub mod table;

use anyhow::Result;
use tagtone_core::{Analyzer, Aspect, Blob, Event, Input, Kernel, Network, Options};
use tagtone_corpus::{Labelled, Score, Span};

/// Gives every word and aspect of `texts` to `listener`, in int8.
fn read<'t>(
    blob: &[u8],
    texts: impl Iterator<Item = &'t str>,
    listener: impl FnMut(usize, Event<'_>),
) -> Result<()> {
    let blob = Blob::parse(blob)?;
    let mut packed = vec![0; Network::int8_size(&blob)];
    let network = Network::int8(blob, Kernel::best(), &mut packed)?;
    let mut scratch = vec![0; Analyzer::scratch_size(&network, Options::default())];
    Analyzer::new(&network, Options::default(), &mut scratch)?
        .read(texts.map(Input::Text), listener);
    Ok(())
}

pub fn aspects(blob: &[u8], gold: &[Labelled]) -> Result<Vec<Vec<Aspect>>> {
    let mut answers = vec![Vec::new(); gold.len()];
    read(
        blob,
        gold.iter().map(|record| record.text.as_str()),
        |index, event| {
            if let Event::Aspect(aspect) = event {
                answers[index].push(aspect);
            }
        },
    )?;
    Ok(answers)
}

pub fn spans(blob: &[u8], gold: &[Labelled]) -> Result<Vec<Vec<Span>>> {
    Ok(aspects(blob, gold)?
        .into_iter()
        .map(|aspects| aspects.into_iter().map(Span::from).collect())
        .collect())
}

pub fn score(gold: &[Labelled], answers: &[Vec<Span>]) -> Score {
    let mut score = Score::default();
    gold.iter()
        .zip(answers)
        .for_each(|(record, answer)| score.add(&record.spans, answer));
    score
}

/// How unsure the model is of each text, for each word that a teacher would have to read.
pub fn doubts(blob: &[u8], texts: &[&str]) -> Result<Vec<f32>> {
    /// A sentence costs the teacher about this many words beyond its own.
    const OVERHEAD_WORDS: f32 = 8.0;

    let mut sums = vec![(0.0, OVERHEAD_WORDS); texts.len()];
    read(blob, texts.iter().copied(), |index, event| {
        if let Event::Word(word) = event {
            sums[index].0 += 1.0 - word.probabilities().iter().copied().fold(0.0, f32::max);
            sums[index].1 += 1.0;
        }
    })?;
    Ok(sums
        .into_iter()
        .map(|(doubt, words)| doubt / words)
        .collect())
}
