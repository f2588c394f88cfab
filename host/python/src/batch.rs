//! Analyses texts on the engine's threads, while the caller's holds no lock and watches for Ctrl-C.

use std::num::NonZero;
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use tagtone::offsets::{Cursor, Unit};
use tagtone::{Aspect, Model};
use tagtone_engine::threads;

/// Each check takes the GIL.
const SIGNAL_CHECKS: Duration = Duration::from_millis(50);

/// An aspect's start and end in characters, its place in `Polarity::ALL`, and its confidence.
pub type Found = (usize, usize, usize, f32);

/// The results of `work` on batches of `texts`.
pub fn map<A: Send>(
    py: Python<'_>,
    texts: &[String],
    threads: Option<NonZero<usize>>,
    work: impl Fn(&[String]) -> Vec<A> + Send + Sync,
) -> PyResult<Vec<A>> {
    let mut checked = Instant::now();
    let watch = move || {
        if checked.elapsed() >= SIGNAL_CHECKS {
            Python::attach(|py| py.check_signals())?;
            checked = Instant::now();
        }
        Ok(())
    };
    py.detach(|| threads::map(threads, texts, String::len, work, watch))
}

pub fn aspects(model: &Model, texts: &[String]) -> Vec<Vec<Found>> {
    let answers = model.answer_batch(texts.iter().map(String::as_str));
    let answers = texts.iter().zip(answers);
    answers
        .map(|(text, answer)| in_characters(text, &answer.aspects))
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
