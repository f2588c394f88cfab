//! Analyses texts on several threads, while the caller's thread holds no lock and watches for Ctrl-C.

use std::num::NonZero;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{iter, thread};

use pyo3::prelude::*;
use tagtone::{Aspect, Model, markup};

/// A thread takes this much text at a time: about a hundredth of a second's work.
const SHARE_BYTES: usize = 4096;

const SIGNAL_CHECKS: Duration = Duration::from_millis(50);

/// An aspect's start and end in characters, its place in `Polarity::ALL`, and its confidence.
pub type Found = (usize, usize, usize, f32);

pub fn analyze(
    py: Python<'_>,
    model: &Arc<Model>,
    texts: Vec<String>,
    threads: Option<usize>,
) -> PyResult<Vec<Vec<Found>>> {
    if texts.iter().map(String::len).sum::<usize>() <= SHARE_BYTES {
        return Ok(py.detach(|| answer(model, &texts)));
    }
    let shares = shares(texts);
    let mut answers = vec![Vec::new(); shares.len()];
    let threads =
        threads.unwrap_or_else(|| thread::available_parallelism().map_or(1, NonZero::get));
    let (sender, receiver) = mpsc::channel();
    let waiting = Arc::new(Mutex::new(shares.into_iter().enumerate()));
    for (sender, waiting, model) in
        iter::repeat_n((sender, waiting, model.clone()), threads.min(answers.len()))
    {
        // After Ctrl-C nobody receives, so each thread ends with the share that it has.
        thread::Builder::new().spawn(move || {
            while let Some((index, share)) =
                waiting.lock().ok().and_then(|mut shares| shares.next())
                && sender.send((index, answer(&model, &share))).is_ok()
            {}
        })?;
    }
    py.detach(move || {
        let mut checked = Instant::now();
        loop {
            match receiver.recv_timeout(SIGNAL_CHECKS) {
                Ok((index, answer)) => answers[index] = answer,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(answers.concat()),
            }
            if checked.elapsed() >= SIGNAL_CHECKS {
                Python::attach(|py| py.check_signals())?;
                checked = Instant::now();
            }
        }
    })
}

fn shares(texts: Vec<String>) -> Vec<Vec<String>> {
    let (mut shares, mut bytes) = (Vec::<Vec<String>>::new(), 0);
    for text in texts {
        let length = text.len();
        match shares.last_mut().filter(|_| bytes < SHARE_BYTES) {
            Some(share) => share.push(text),
            None => {
                shares.push(vec![text]);
                bytes = 0;
            }
        }
        bytes += length;
    }
    shares
}

fn answer(model: &Model, texts: &[String]) -> Vec<Vec<Found>> {
    let blanked: Vec<_> = texts.iter().map(|text| markup::blank(text)).collect();
    let answers = model.analyze_batch(blanked.iter().map(AsRef::as_ref));
    let in_characters = |(text, aspects): (&String, Vec<Aspect>)| {
        let (mut byte, mut characters) = (0, 0);
        let mut advance = |to: usize| {
            characters += text[byte..to].chars().count();
            byte = to;
            characters
        };
        let found = |aspect: Aspect| {
            (
                advance(aspect.start),
                advance(aspect.end),
                aspect.polarity as usize,
                aspect.confidence,
            )
        };
        aspects.into_iter().map(found).collect()
    };
    texts.iter().zip(answers).map(in_characters).collect()
}
