//! Analyses texts on the engine's threads, while the caller's holds no lock and watches for Ctrl-C.

use std::num::NonZero;
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use tagtone::language::Language;
use tagtone::offsets::{Cursor, Unit};
use tagtone::{Answer, Aspect, Opinion, Router};
use tagtone_engine::{Model, threads};

/// Each check takes the GIL.
const SIGNAL_CHECKS: Duration = Duration::from_millis(50);

/// An aspect's start and end in characters, its place in `Polarity::ALL`, and its confidence.
pub type Found = (usize, usize, usize, f32);

/// An opinion's words as an aspect is given, its place among the model's topics, and the start and
/// end of what it is about.
pub type FoundOpinion = (Found, usize, Option<(usize, usize)>);

/// The results of `work` on batches of `texts`, each with the model for its language.
pub fn map<T: AsRef<str> + Sync, A: Send>(
    py: Python<'_>,
    router: &Router,
    texts: &[T],
    usual: Language,
    threads: Option<NonZero<usize>>,
    work: fn(&Model, Vec<&T>) -> Vec<A>,
) -> PyResult<Vec<A>> {
    let language = |text: &T| match router.is_automatic() {
        true => router.language(text.as_ref(), usual),
        false => usual,
    };
    let work = |batch: &[T]| router.share(batch.iter().map(|text| (text, language(text))), work);
    py.detach(|| threads::map(threads, texts, |text| text.as_ref().len(), work, watcher()))
}

/// To be called between batches. It fails after Ctrl-C.
pub fn watcher() -> impl FnMut() -> PyResult<()> {
    let mut checked = Instant::now();
    move || {
        if checked.elapsed() >= SIGNAL_CHECKS {
            Python::attach(|py| py.check_signals())?;
            checked = Instant::now();
        }
        Ok(())
    }
}

pub fn aspects(model: &Model, texts: Vec<&String>) -> Vec<Vec<Found>> {
    let answers = model.answer_batch(texts.iter().map(|text| text.as_str()));
    let answers = texts.iter().zip(answers);
    answers
        .map(|(text, answer)| in_characters(text, &answer.aspects))
        .collect()
}

pub fn opinions(model: &Model, texts: Vec<&String>) -> Vec<Vec<FoundOpinion>> {
    let of_text = |(text, answer): (&String, Answer)| {
        let mut cursor = Cursor::new(text, Unit::Chars);
        let found = |opinion: &Opinion| {
            let (_, start, end) = cursor.locate(opinion.range());
            let target = opinion.aspect.map(|target| cursor.locate(target.range()));
            let words = (start, end, opinion.polarity as usize, opinion.confidence);
            (
                words,
                opinion.topic,
                target.map(|(_, start, end)| (start, end)),
            )
        };
        answer.opinions.iter().map(found).collect()
    };
    let answers = model.answer_batch(texts.iter().map(|text| text.as_str()));
    texts.into_iter().zip(answers).map(of_text).collect()
}

/// A review, and the term to judge in it.
#[derive(FromPyObject)]
pub struct Question(String, String);

impl AsRef<str> for Question {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

/// Every mention of each question's term.
pub fn mentions(model: &Model, questions: Vec<&Question>) -> Vec<Vec<Found>> {
    let asked = questions
        .iter()
        .map(|Question(text, term)| (&**text, std::slice::from_ref(term)));
    let answers = questions.iter().zip(model.answer_about(asked));
    answers
        .map(|(question, answer)| in_characters(&question.0, &answer.aspects))
        .collect()
}

fn in_characters(text: &str, aspects: &[Aspect]) -> Vec<Found> {
    let mut cursor = Cursor::new(text, Unit::Chars);
    let found = |aspect: &Aspect| {
        let (_, start, end) = cursor.locate(aspect.range());
        (start, end, aspect.polarity as usize, aspect.confidence)
    };
    aspects.iter().map(found).collect()
}
