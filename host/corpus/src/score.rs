//! Precision, recall and F1 over exact spans.

use crate::Span;
use std::collections::HashSet;

/// Counts of right and wrong answers, summed over texts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Score {
    /// Aspects in the labels.
    pub gold: usize,
    /// Aspects in the answers.
    pub predicted: usize,
    /// Answers with the right span and polarity.
    pub exact_matches: usize,
    /// Answers with the right span, whatever their polarity.
    pub span_matches: usize,
}

/// Precision, recall and their harmonic mean, each from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Measures {
    /// The share of answers that are right.
    pub precision: f64,
    /// The share of labels that were found.
    pub recall: f64,
    /// Their harmonic mean.
    pub f1: f64,
}

impl Score {
    /// Counts one text's answers against its labels.
    pub fn add(&mut self, gold: &[Span], predicted: &[Span]) {
        let mut exact: HashSet<_> = gold.iter().collect();
        let mut ranges: HashSet<_> = gold.iter().map(Span::range).collect();
        self.gold += gold.len();
        self.predicted += predicted.len();
        self.exact_matches += predicted.iter().filter(|span| exact.remove(span)).count();
        self.span_matches += predicted
            .iter()
            .filter(|span| ranges.remove(&span.range()))
            .count();
    }

    /// The measures when both span and polarity must be right.
    pub fn exact(&self) -> Measures {
        self.measures(self.exact_matches)
    }

    /// The measures when only the span must be right.
    pub fn spans(&self) -> Measures {
        self.measures(self.span_matches)
    }

    fn measures(&self, matches: usize) -> Measures {
        let share = |part: usize, whole: usize| part as f64 / whole.max(1) as f64;
        Measures {
            precision: share(matches, self.predicted),
            recall: share(matches, self.gold),
            f1: share(2 * matches, self.gold + self.predicted),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use tagtone_core::Polarity::*;

    #[test]
    fn a_wrong_polarity_counts_for_spans_alone_and_a_wrong_end_for_nothing() {
        let gold = [
            Span::new(0..4, Positive),
            Span::new(6..9, Negative),
            Span::new(12..20, Neutral),
        ];
        let mut score = Score::default();
        score.add(
            &gold,
            &[
                Span::new(0..4, Positive),
                Span::new(6..9, Neutral),
                Span::new(12..15, Neutral),
            ],
        );
        score.add(&[], &[Span::new(0..4, Positive)]);
        assert_eq!(
            score.exact(),
            Measures {
                precision: 0.25,
                recall: 1.0 / 3.0,
                f1: 2.0 / 7.0
            }
        );
        assert_eq!(
            score.spans(),
            Measures {
                precision: 0.5,
                recall: 2.0 / 3.0,
                f1: 4.0 / 7.0
            }
        );
    }

    #[test]
    fn nothing_scores_zero() {
        assert_eq!(
            Score::default().exact(),
            Measures {
                precision: 0.0,
                recall: 0.0,
                f1: 0.0
            }
        );
    }
}
