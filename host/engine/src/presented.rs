//! An answer as every front end presents it. The fields of their JSON are these structs' own.

#![allow(missing_docs, reason = "the command's manual describes each field")]

use std::ops::Range;

use serde::Serialize;

use crate::language::Language;
use crate::offsets::{Cursor, Unit};
use crate::{Analysis, Query, rounded};

/// What one review says.
#[derive(Debug, Serialize)]
pub struct Answer<'a> {
    pub language: Language,
    pub aspects: Vec<Aspect<'a>>,
    /// An empty list would say that a model which cannot find any had found none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opinions: Option<Vec<Opinion<'a>>>,
    /// With [`Query::words`].
    #[serde(flatten)]
    pub words: Option<Words<'a>>,
}

/// Some words of a review, and where they are.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Term<'a> {
    pub term: &'a str,
    pub start: usize,
    pub end: usize,
}

/// A term, and whether it praises or faults.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Judged<'a> {
    #[serde(flatten)]
    pub term: Term<'a>,
    pub polarity: &'static str,
    pub confidence: f32,
}

/// An aspect, and with [`Query::explain`] the reasons for it.
#[derive(Debug, Serialize)]
pub struct Aspect<'a> {
    #[serde(flatten)]
    pub judged: Judged<'a>,
    #[serde(flatten)]
    pub reasons: Option<Reasons<'a>>,
}

/// An opinion's words, its topic, and what it is about.
#[derive(Debug, Serialize)]
pub struct Opinion<'a> {
    #[serde(flatten)]
    pub judged: Judged<'a>,
    pub topic: &'a str,
    pub aspect: Option<Term<'a>>,
}

/// As in an [`ExplainedAspect`](crate::ExplainedAspect).
#[derive(Debug, Serialize)]
pub struct Reasons<'a> {
    pub gate: f32,
    pub attends: Vec<Attended<'a>>,
}

/// As an [`AttendedWord`](crate::AttendedWord).
#[derive(Debug, Serialize)]
pub struct Attended<'a> {
    pub word: &'a str,
    pub start: usize,
    pub end: usize,
    pub supertag: Option<&'a str>,
    pub weight: f32,
}

/// Each given word, its label, and with [`Query::explain`] its supertag.
#[derive(Debug, Serialize)]
pub struct Words<'a> {
    pub words: Vec<&'a str>,
    pub labels: Vec<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub supertags: Option<Vec<Option<&'a str>>>,
}

impl<'a> Cursor<'a> {
    fn term(&mut self, bytes: Range<usize>) -> Term<'a> {
        let (term, start, end) = self.locate(bytes);
        Term { term, start, end }
    }

    /// An aspect of this cursor's text.
    pub fn present(&mut self, aspect: &crate::Aspect) -> Judged<'a> {
        Judged {
            term: self.term(aspect.range()),
            polarity: aspect.polarity.as_str(),
            confidence: rounded(aspect.confidence),
        }
    }

    fn reasons(&mut self, explained: &crate::ExplainedAspect<'a>) -> Reasons<'a> {
        let attends = explained.attends.iter().map(|attended| {
            let (word, start, end) = self.locate(attended.range.clone());
            let (supertag, weight) = (attended.supertag, rounded(attended.weight));
            Attended {
                word,
                start,
                end,
                supertag,
                weight,
            }
        });
        Reasons {
            gate: rounded(explained.gate),
            attends: attends.collect(),
        }
    }
}

impl<'a> Analysis<'a> {
    /// What `query` asked for, with offsets in this unit.
    pub fn present(&self, query: &Query, unit: Unit) -> Answer<'a> {
        let (mut cursor, inspection) = (Cursor::new(self.text, unit), self.inspection.as_ref());
        let aspects = self.answer.aspects.iter().enumerate();
        let aspects = Vec::from_iter(aspects.map(|(index, aspect)| {
            Aspect {
                judged: cursor.present(aspect),
                reasons: (inspection.filter(|_| query.explain))
                    .map(|found| cursor.reasons(&found.aspects[index])),
            }
        }));
        let opinions = self.answer.opinions.iter().map(|opinion| Opinion {
            judged: Judged {
                term: cursor.term(opinion.range()),
                polarity: opinion.polarity.as_str(),
                confidence: rounded(opinion.confidence),
            },
            topic: self.model.topic(opinion),
            aspect: opinion.aspect.map(|target| cursor.term(target.range())),
        });
        let words = inspection.filter(|_| query.words).map(|found| {
            let words = || found.words.iter();
            Words {
                words: words().map(|word| &self.text[word.range.clone()]).collect(),
                labels: words().map(|word| word.label).collect(),
                supertags: (query.explain).then(|| words().map(|word| word.supertag).collect()),
            }
        });
        Answer {
            language: self.language,
            aspects,
            opinions: (self.model.blob().has_opinions()).then(|| opinions.collect()),
            words,
        }
    }
}
