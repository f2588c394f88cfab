//! What a blob answers when `core` runs it as the command does, and how good that is.

pub mod calibration;
pub mod table;
pub mod themes;

use crate::data::sentence::Sentence;
use crate::data::stance::OUTSIDE;
use anyhow::Result;
use tagtone_core::decode::Probabilities;
use tagtone_core::{Analyzer, Blob, Event, Input, Kernel, Network, Options};
use tagtone_corpus::{Labelled, LabelledOpinion, Score, Span};

/// What a model finds in one text. A teacher gives no confidences.
#[derive(Clone, Default)]
pub struct Answer {
    pub spans: Vec<Span>,
    pub span_confidences: Vec<f32>,
    pub opinions: Vec<LabelledOpinion>,
    pub opinion_confidences: Vec<f32>,
}

/// Gives every word, aspect and opinion of `texts` to `listener`, in int8.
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

pub fn answers(blob: &[u8], gold: &[Labelled]) -> Result<Vec<Answer>> {
    let topics = Blob::parse(blob)?.topics();
    let mut answers = vec![Answer::default(); gold.len()];
    read(
        blob,
        gold.iter().map(|record| record.text.as_str()),
        |index, event| {
            let answer = &mut answers[index];
            match event {
                Event::Aspect(aspect) => {
                    answer.spans.push(aspect.into());
                    answer.span_confidences.push(aspect.confidence);
                }
                Event::Opinion(opinion) => {
                    let topic = topics.get(opinion.topic).unwrap_or_default();
                    answer
                        .opinions
                        .push(LabelledOpinion::answered(&opinion, topic));
                    answer.opinion_confidences.push(opinion.confidence);
                }
                _ => {}
            }
        },
    )?;
    Ok(answers)
}

/// Gives the blob's aspect labels to each of the sentences that has none.
pub fn fill_labels(blob: &[u8], sentences: &mut [Sentence]) -> Result<()> {
    let mut blank = Vec::from_iter(
        sentences
            .iter_mut()
            .filter(|sentence| sentence.labels.is_empty()),
    );
    let mut labels = Vec::from_iter(
        blank
            .iter()
            .map(|sentence| vec![OUTSIDE; sentence.words.len()]),
    );
    read(
        blob,
        blank.iter().map(|sentence| sentence.text.as_str()),
        |index, event| {
            if let Event::Word(word) = event {
                labels[index][blank[index].words_touching(&word.range())]
                    .fill(*word.probabilities());
            }
        },
    )?;
    for (sentence, labels) in blank.iter_mut().zip(labels) {
        sentence.labels = labels;
    }
    Ok(())
}

pub fn score<'a>(gold: &[Labelled], answers: impl IntoIterator<Item = &'a Vec<Span>>) -> Score {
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
            let doubt = |labels: &Probabilities| 1.0 - labels.iter().copied().fold(0.0, f32::max);
            sums[index].0 += match word.stance() {
                Some(stance) => doubt(stance.opinion()) + doubt(stance.target()),
                None => doubt(word.probabilities()),
            };
            sums[index].1 += 1.0;
        }
    })?;
    Ok(sums
        .into_iter()
        .map(|(doubt, words)| doubt / words)
        .collect())
}
