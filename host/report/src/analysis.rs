//! The slow step, from records to their opinions. Batches can take it on any thread or worker.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use tagtone_core::text::Rules;
use tagtone_engine::language::Language;
use tagtone_engine::{Answer, Model, Router, markup};
use tagtone_exports::Record;

use crate::fingerprint::{Fingerprint, is_placeholder};
use crate::review::Span;
use crate::rows::Row;

/// How to analyse the reviews.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Criteria {
    /// Whether quotations keep their `<br>` and `&amp;`.
    pub keep_markup: bool,
    /// What is less confident is left out.
    pub min_confidence: f32,
    /// Whether a review in a language that no model reads is left out, and not read as best it can be.
    pub leaves_out_unread: bool,
    /// That of every review, where the router cannot be told.
    pub language: Option<Language>,
}

/// A record and what the model found in it, for a [`Collector`](crate::Collector).
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Analysed {
    pub(crate) record: Record,
    pub(crate) fingerprint: Fingerprint,
    pub(crate) language: Language,
    pub(crate) is_read: bool,
    pub(crate) is_left_out: bool,
    /// Each aspect's bytes, and its place in `Polarity::ALL`.
    pub(crate) aspects: Vec<(Span, u8)>,
    pub(crate) opinions: Vec<Said>,
}

/// An opinion. A model that finds none has its aspects stand in, with no topic.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Said {
    pub words: Span,
    pub aspect: Option<Span>,
    pub sentence: Span,
    pub polarity: u8,
    pub confidence: f32,
    pub topic: Option<String>,
}

/// Analyses one batch on the caller's thread.
pub fn analyze(router: &Router, rows: Vec<Row>, criteria: Criteria) -> Vec<Analysed> {
    let routed = rows.into_iter().map(|(mut record, usual)| {
        if !criteria.keep_markup {
            record.text = markup::clean(&record.text).into_owned();
        }
        let language = (criteria.language).unwrap_or_else(|| router.language(&record.text, usual));
        ((record, language), language)
    });
    let is_read = |language| criteria.language.is_some() || router.reads(language);
    let is_left_out = |language| criteria.leaves_out_unread && !is_read(language);
    router.share(routed, |model, rows| {
        let texts = (rows.iter()).map(|(record, language)| {
            if is_left_out(*language) {
                ""
            } else {
                &record.text
            }
        });
        let answers = model.answer_batch(texts);
        let analysed = |((record, language), answer): (Row, Answer)| {
            let answer = answer.confident(criteria.min_confidence);
            let aspects = answer.aspects.iter();
            let aspects = aspects.map(|aspect| (Span::new(aspect.range()), aspect.polarity as u8));
            Analysed {
                language,
                is_read: is_read(language),
                is_left_out: is_left_out(language),
                ..Analysed::new(record, aspects.collect(), opinions(model, &answer))
            }
        };
        rows.into_iter().zip(answers).map(analysed).collect()
    })
}

fn opinions(model: &Model, answer: &Answer) -> Vec<Said> {
    let said = |words, polarity, confidence| Said {
        words: Span::new(words),
        aspect: None,
        sentence: Span::default(),
        polarity,
        confidence,
        topic: None,
    };
    if !model.blob().has_opinions() {
        let aspects = answer.aspects.iter();
        return aspects
            .map(|aspect| said(aspect.range(), aspect.polarity as u8, aspect.confidence))
            .collect();
    }
    let opinions = answer.opinions.iter().map(|opinion| Said {
        aspect: opinion.aspect.map(|aspect| Span::new(aspect.range())),
        topic: Some(model.topic(opinion).into()),
        ..said(opinion.range(), opinion.polarity as u8, opinion.confidence)
    });
    opinions.collect()
}

impl Analysed {
    /// Gives each opinion its sentence, and drops those that a placeholder seemed to hold.
    pub(crate) fn new(record: Record, aspects: Vec<(Span, u8)>, mut opinions: Vec<Said>) -> Self {
        let text = &record.text;
        let sentences = Vec::from_iter(Rules::V3.sentences(text).map(Span::new));
        opinions.retain_mut(|opinion| {
            let place = sentences.partition_point(|sentence| sentence.1 <= opinion.words.0);
            let found = sentences
                .get(place)
                .into_iter()
                .copied()
                .chain(opinion.aspect);
            opinion.sentence = found.fold(opinion.words, Span::joined);
            // A review may be joined from several cells, each on its own line.
            let sentence = opinion.sentence.range();
            !(fills_line(text, &sentence) && is_placeholder(&text[sentence]))
        });
        Self {
            fingerprint: Fingerprint::of(text),
            language: Language::ENGLISH,
            is_read: true,
            is_left_out: false,
            record,
            aspects,
            opinions,
        }
    }
}

fn fills_line(text: &str, part: &Range<usize>) -> bool {
    let neighbours = [
        text[..part.start].trim_end_matches(' ').chars().next_back(),
        text[part.end..].trim_start_matches(' ').chars().next(),
    ];
    neighbours
        .into_iter()
        .all(|next| matches!(next, None | Some('\n' | '\r')))
}
