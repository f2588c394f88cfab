//! The slow step, from records to their opinions. A batch can take it on any thread, worker or machine.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use tagtone_engine::language::Language;
use tagtone_engine::{Analysis, Query, Router, markup};
use tagtone_exports::Record;

use crate::Request;
use crate::fingerprint::{Fingerprint, is_placeholder};
use crate::review::Span;
use crate::rows::Row;

/// The topic of aspects that stand in for opinions, with a model that finds none.
pub const BARE_ASPECTS: &str = "aspects";

/// Some reviews, and what to find in them.
#[derive(Debug, Serialize, Deserialize)]
pub struct Batch {
    rows: Vec<Row>,
    keep_markup: bool,
    query: Query,
}

/// A record and what the model found in it, for its [`Job`](crate::Job).
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Analysed {
    pub(crate) record: Record,
    pub(crate) fingerprint: Fingerprint,
    pub(crate) language: Language,
    pub(crate) is_read: bool,
    pub(crate) is_left_out: bool,
    /// Each aspect's bytes, and its place in `Polarity::ALL`.
    pub(crate) aspects: Vec<(Span, u8)>,
    pub(crate) opinions: Vec<FoundOpinion>,
}

/// An opinion before the report has numbered its phrase.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct FoundOpinion {
    pub words: Span,
    pub aspect: Option<Span>,
    pub sentence: Span,
    pub polarity: u8,
    pub confidence: f32,
    pub topic: String,
}

/// Takes the markup out of each row's text, unless the user would keep it.
pub fn clean(rows: &mut [Row], keep_markup: bool) {
    for (record, _) in rows.iter_mut().filter(|_| !keep_markup) {
        record.text = markup::clean(&record.text).into_owned();
    }
}

impl Batch {
    pub(crate) fn new(rows: Vec<Row>, request: &Request) -> Self {
        let query = Query {
            language: request.language,
            min_confidence: request.min_confidence,
            ..Query::default()
        };
        Self {
            rows,
            keep_markup: request.keep_markup,
            query,
        }
    }

    /// Runs the models, on the caller's thread.
    pub fn analyze(mut self, router: &Router) -> Vec<Analysed> {
        clean(&mut self.rows, self.keep_markup);
        self.query.skips_unread = router.is_automatic();
        let reviews = self
            .rows
            .iter()
            .map(|(record, usual)| (&*record.text, *usual));
        let found = self.rows.iter().zip(router.analyze(reviews, &self.query));
        let analysed = found.map(|((record, _), found)| {
            let aspects = found.answer.aspects.iter();
            let aspects = aspects.map(|aspect| (Span::new(aspect.range()), aspect.polarity as u8));
            Analysed {
                language: found.language,
                is_read: found.is_read,
                is_left_out: !found.is_read && self.query.skips_unread,
                ..Analysed::new(record.clone(), aspects.collect(), opinions(&found))
            }
        });
        analysed.collect()
    }
}

fn opinions(found: &Analysis<'_>) -> Vec<FoundOpinion> {
    let sentences = found.sentences();
    let opinion =
        |words: Range<usize>, aspect: Option<Range<usize>>, polarity, confidence, topic: &str| {
            let place = sentences.partition_point(|sentence| sentence.end <= words.start);
            let (words, aspect) = (Span::new(words), aspect.map(Span::new));
            let sentence = sentences.get(place).cloned().map(Span::new);
            FoundOpinion {
                words,
                aspect,
                sentence: sentence.into_iter().chain(aspect).fold(words, Span::joined),
                polarity,
                confidence,
                topic: topic.into(),
            }
        };
    if !found.model.blob().has_opinions() {
        let aspects = found.answer.aspects.iter();
        return Vec::from_iter(aspects.map(|own| {
            opinion(
                own.range(),
                Some(own.range()),
                own.polarity as u8,
                own.confidence,
                BARE_ASPECTS,
            )
        }));
    }
    Vec::from_iter(found.answer.opinions.iter().map(|own| {
        let (aspect, topic) = (
            own.aspect.map(|aspect| aspect.range()),
            found.model.topic(own),
        );
        opinion(
            own.range(),
            aspect,
            own.polarity as u8,
            own.confidence,
            topic,
        )
    }))
}

impl Analysed {
    /// An English review, without what its placeholders seemed to hold.
    pub(crate) fn new(
        record: Record,
        mut aspects: Vec<(Span, u8)>,
        mut opinions: Vec<FoundOpinion>,
    ) -> Self {
        // A review may be joined from several cells, each on its own line.
        let (mut placeholders, mut start) = (Vec::new(), 0);
        for line in record.text.split_inclusive(['\n', '\r']) {
            placeholders.extend(is_placeholder(line).then(|| Span::new(start..start + line.len())));
            start += line.len();
        }
        let is_real = |span: Span| {
            let next = placeholders.partition_point(|line| line.1 <= span.0);
            placeholders
                .get(next)
                .is_none_or(|line| !line.overlaps(span))
        };
        aspects.retain(|&(span, _)| is_real(span));
        opinions.retain(|opinion| is_real(opinion.words));
        Self {
            fingerprint: Fingerprint::of(&record.text),
            language: Language::ENGLISH,
            is_read: true,
            is_left_out: false,
            record,
            aspects,
            opinions,
        }
    }
}
