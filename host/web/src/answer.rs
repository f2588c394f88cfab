//! A review's answer with the command's fields, and with offsets as JavaScript counts them.

use std::ops::Range;

use serde::Serialize;
use tagtone_engine::offsets::{Cursor, Unit};
use tagtone_engine::{Model, Polarity, rounded};

#[derive(Serialize)]
pub struct Answer<'a> {
    aspects: Vec<Verdict<'a>>,
    opinions: Vec<Opinion<'a>>,
}

#[derive(Serialize)]
struct Term<'a> {
    term: &'a str,
    start: usize,
    end: usize,
}

#[derive(Serialize)]
pub struct Verdict<'a> {
    #[serde(flatten)]
    words: Term<'a>,
    polarity: &'static str,
    confidence: f32,
}

#[derive(Serialize)]
struct Opinion<'a> {
    #[serde(flatten)]
    verdict: Verdict<'a>,
    topic: &'a str,
    aspect: Option<Term<'a>>,
}

/// Presents what was found in one text.
pub struct Presenter<'a>(Cursor<'a>);

impl<'a> Presenter<'a> {
    pub fn new(text: &'a str) -> Self {
        Self(Cursor::new(text, Unit::Utf16))
    }

    pub fn answer(mut self, model: &'a Model, found: &tagtone_engine::Answer) -> Answer<'a> {
        let aspects = Vec::from_iter(found.aspects.iter().map(|aspect| self.aspect(aspect)));
        let opinions = found.opinions.iter().map(|opinion| Opinion {
            verdict: self.verdict(opinion.range(), opinion.polarity, opinion.confidence),
            topic: model.topic(opinion),
            aspect: opinion.aspect.map(|aspect| self.term(aspect.range())),
        });
        let opinions = opinions.collect();
        Answer { aspects, opinions }
    }

    pub fn aspect(&mut self, aspect: &tagtone_engine::Aspect) -> Verdict<'a> {
        self.verdict(aspect.range(), aspect.polarity, aspect.confidence)
    }

    fn verdict(&mut self, bytes: Range<usize>, polarity: Polarity, confidence: f32) -> Verdict<'a> {
        Verdict {
            words: self.term(bytes),
            polarity: polarity.as_str(),
            confidence: rounded(confidence),
        }
    }

    fn term(&mut self, bytes: Range<usize>) -> Term<'a> {
        let (term, start, end) = self.0.locate(bytes);
        Term { term, start, end }
    }
}
