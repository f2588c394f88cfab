//! Turns each word's label probabilities into aspects and opinions.
//!
//! It decides from sums over polarities, not from the best joint label, so a span never breaks on
//! polarity.

mod marks;
mod opinions;

#[doc(hidden)]
pub use marks::{Kind, Marked, mark};
#[doc(hidden)]
pub use opinions::{LINK_REACH, Stances, opinions};

use crate::aspect::{Aspect, Polarity};
use core::ops::Range;
use marks::Mark;
use micromath::F32;
use serde::{Deserialize, Serialize};

/// The joint labels, in the order of the model's outputs.
pub const LABELS: [&str; 7] = ["O", "B-POS", "I-POS", "B-NEG", "I-NEG", "B-NEU", "I-NEU"];

/// One word's probability for each of [`LABELS`].
pub type Probabilities = [f32; LABELS.len()];

/// The index in [`LABELS`] of a word that begins or continues an aspect.
pub const fn label_index(polarity: Polarity, begins: bool) -> usize {
    2 * polarity as usize + if begins { 1 } else { 2 }
}

/// The chance that a word is in a span of each polarity.
fn votes(probabilities: &Probabilities) -> [f32; 3] {
    Polarity::ALL.map(|polarity| {
        probabilities[label_index(polarity, true)] + probabilities[label_index(polarity, false)]
    })
}

/// The chances that a word begins a span, and that it continues one.
fn begin_and_inside(probabilities: &Probabilities) -> [f32; 2] {
    [true, false].map(|begins| {
        let [positive, negative, neutral] =
            Polarity::ALL.map(|polarity| probabilities[label_index(polarity, begins)]);
        positive + negative + neutral
    })
}

/// The first of the largest.
fn best<T>(scored: impl Iterator<Item = (T, f32)>) -> Option<(T, f32)> {
    scored.reduce(|best, next| if next.1 > best.1 { next } else { best })
}

/// Corrects confidences by Platt scaling: `σ(scale × logit(raw) + shift)`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    /// Below 1 it tempers an overconfident model.
    pub scale: f32,
    /// Added to the scaled log odds.
    pub shift: f32,
}

impl Calibration {
    /// Leaves confidences as they are.
    pub const IDENTITY: Self = Self {
        scale: 1.0,
        shift: 0.0,
    };

    /// Raw confidences are held this far from 0 and 1, so that their log odds are finite.
    pub const MARGIN: f32 = 1e-4;

    /// The corrected confidence, from 0 to 1 whatever the input.
    pub fn apply(self, raw: f32) -> f32 {
        let raw = bounded(raw, Self::MARGIN, 1.0 - Self::MARGIN);
        let log_odds = self.scale * F32(raw / (1.0 - raw)).ln().0 + self.shift;
        1.0 / (1.0 + F32(-bounded(log_odds, -30.0, 30.0)).exp().0)
    }
}

/// Like `clamp`, but NaN gives `low`.
fn bounded(value: f32, low: f32, high: f32) -> f32 {
    if value > low { value.min(high) } else { low }
}

/// Decodes one sentence after another, a word at a time.
#[derive(Clone, Debug)]
pub struct Decoder {
    calibration: Calibration,
    open: Option<OpenSpan>,
    /// The chance that the last word was in no aspect.
    last_outside: f32,
}

#[derive(Clone, Debug)]
struct OpenSpan {
    range: Range<usize>,
    votes: [f32; 3],
    /// The chance of the least certain decision that shaped the span.
    weakest: f32,
}

impl Decoder {
    /// A decoder at the start of a sentence.
    pub const fn new(calibration: Calibration) -> Self {
        Self {
            calibration,
            open: None,
            last_outside: 1.0,
        }
    }

    /// Reads the next word, whose place [`mark`] has settled. Gives the aspect that ended just before
    /// it, if one did.
    pub fn push_marked(
        &mut self,
        word: Range<usize>,
        probabilities: &Probabilities,
        marked: Marked,
    ) -> Option<Aspect> {
        // `may_bound` matters only where two windows of a long sentence disagree at their seam.
        let (mark, may_bound) = (marked.get(Kind::Aspect), marked.is_plain());
        let [begin, inside] = begin_and_inside(probabilities);
        let votes = votes(probabilities);
        let last_outside = core::mem::replace(&mut self.last_outside, probabilities[0]);

        if let Some(span) = self.open.as_mut().filter(|_| mark == Mark::Continues) {
            if may_bound {
                span.range.end = word.end;
            }
            span.weakest = span.weakest.min(inside);
            span.votes
                .iter_mut()
                .zip(votes)
                .for_each(|(sum, vote)| *sum += vote);
            return None;
        }
        let ended = self.close(1.0 - inside);
        if mark != Mark::Outside && may_bound {
            // A word that "continues" nothing starts the span too.
            let starts_here = begin.max((begin + inside).min(last_outside));
            self.open = Some(OpenSpan {
                range: word,
                votes,
                weakest: starts_here,
            });
        }
        ended
    }

    /// Where the aspect that holds the last word starts, if that word is in one.
    pub fn open_start(&self) -> Option<usize> {
        self.open.as_ref().map(|span| span.range.start)
    }

    /// Ends the sentence, and gives the aspect that reached its last word, if one did.
    pub fn finish(&mut self) -> Option<Aspect> {
        self.last_outside = 1.0;
        self.close(1.0)
    }

    fn close(&mut self, ends_here: f32) -> Option<Aspect> {
        let span = self.open.take()?;
        let mut aspect = Aspect::voted(span.range, span.votes);
        aspect.confidence = self
            .calibration
            .apply(span.weakest.min(ends_here) * aspect.confidence);
        Some(aspect)
    }
}

impl Aspect {
    /// The aspect whose polarity has the most of these votes, in the order of [`Polarity::ALL`]. Its
    /// confidence is that polarity's share.
    pub fn voted(range: Range<usize>, votes: [f32; 3]) -> Self {
        let polarity =
            best(Polarity::ALL.into_iter().zip(votes)).map_or(Polarity::Neutral, |best| best.0);
        Self {
            start: range.start,
            end: range.end,
            polarity,
            confidence: votes[polarity as usize] / votes.iter().sum::<f32>(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Polarity::*;
    use std::vec::Vec;

    const OUTSIDE: Probabilities = [1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0];

    fn decode(words: &[Probabilities]) -> Vec<Aspect> {
        let mut decoder = Decoder::new(Calibration::IDENTITY);
        let mut marked = std::vec![Marked::new(crate::text::Form::Plain); words.len()];
        mark(&mut marked, |kind, at| {
            (kind == Kind::Aspect).then(|| &words[at])
        });
        let push = |at| decoder.push_marked(at..at + 1, &words[at], marked[at]);
        let mut aspects = Vec::from_iter((0..words.len()).filter_map(push));
        aspects.extend(decoder.finish());
        aspects
    }

    fn spans(words: &[Probabilities]) -> Vec<(Range<usize>, Polarity)> {
        decode(words)
            .iter()
            .map(|aspect| (aspect.range(), aspect.polarity))
            .collect()
    }

    fn certain(polarity: Polarity, begins: bool) -> Probabilities {
        core::array::from_fn(|label| f32::from(label == label_index(polarity, begins)))
    }

    #[test]
    fn sums_decide_where_the_best_label_would_not() {
        assert_eq!(
            spans(&[[0.4, 0.25, 0.0, 0.2, 0.0, 0.15, 0.0]]),
            [(0..1, Positive)]
        );
    }

    #[test]
    fn a_span_does_not_break_on_polarity() {
        let words = [
            [0.0, 0.6, 0.0, 0.4, 0.0, 0.0, 0.0],
            certain(Negative, false),
            OUTSIDE,
        ];
        assert_eq!(spans(&words), [(0..2, Negative)]);
    }

    #[test]
    fn a_beginning_splits_neighbours_and_a_stray_continuation_begins() {
        let words = [OUTSIDE, certain(Neutral, false), certain(Positive, true)];
        assert_eq!(spans(&words), [(1..2, Neutral), (2..3, Positive)]);
    }

    #[test]
    fn confidence_counts_doubt_about_the_span_and_the_polarity() {
        let doubtful_end = [0.6, 0.0, 0.4, 0.0, 0.0, 0.0, 0.0];
        let aspects = decode(&[[0.0, 0.8, 0.0, 0.2, 0.0, 0.0, 0.0], doubtful_end]);
        assert!(
            (aspects[0].confidence - 0.6 * 0.8).abs() < 1e-3,
            "{aspects:?}"
        );
    }

    #[test]
    fn calibration_is_platt_scaling_and_survives_nonsense() {
        assert!(
            (Calibration {
                scale: 0.5,
                shift: 0.0
            }
            .apply(0.9)
                - 0.75)
                .abs()
                < 1e-3
        );
        for raw in [0.01, 0.3, 0.5, 0.99] {
            assert!((Calibration::IDENTITY.apply(raw) - raw).abs() < 1e-3);
        }
        for nonsense in [f32::NAN, f32::INFINITY, -1e30] {
            assert!(
                (0.0..=1.0).contains(
                    &Calibration {
                        scale: nonsense,
                        shift: nonsense
                    }
                    .apply(nonsense)
                )
            );
        }
    }
}
