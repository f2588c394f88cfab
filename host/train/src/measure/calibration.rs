//! Makes a confidence of 0.9 mean right nine times in ten.

use crate::recipe::Labels;
use anyhow::Result;
use std::fmt::Write;
use tagtone_core::decode::Calibration;
use tagtone_corpus::{Labelled, OpinionScore};

/// Pulls the fit towards no correction, so that a handful of answers cannot drive it to extremes.
const PRIOR_STRENGTH: f64 = 2.0;
const NEWTON_STEPS: usize = 50;
const LONGEST_STEP: f64 = 0.5;

const BANDS: [f32; 8] = [0.0, 0.4, 0.55, 0.7, 0.8, 0.85, 0.95, 1.0];

/// An aspect or an opinion that a model gave.
#[derive(Clone, Copy)]
pub struct Mark {
    confidence: f32,
    is_right: bool,
}

/// An aspect is right if it is exact, and an opinion if it overlaps one of its polarity.
pub fn marks(blob: &[u8], gold: &[Labelled], labels: Labels) -> Result<Vec<Mark>> {
    let mut marks = Vec::new();
    for (record, answer) in gold.iter().zip(super::answers(blob, gold)?) {
        if labels == Labels::Aspects && !record.lacks_aspects {
            let spans = answer.spans.iter().zip(answer.span_confidences);
            marks.extend(spans.map(|(span, confidence)| Mark {
                confidence,
                is_right: record.spans.contains(span),
            }));
        } else if labels == Labels::Opinions {
            for (opinion, confidence) in answer.opinions.into_iter().zip(answer.opinion_confidences)
            {
                let mut score = OpinionScore::default();
                score.add(record, &[opinion]);
                marks.extend((score.predicted > 0).then(|| Mark {
                    confidence,
                    is_right: score.overlap().precision > 0.0,
                }));
            }
        }
    }
    Ok(marks)
}

/// Platt scaling, by Newton's method, from the marks of a model that has no correction yet.
pub fn fit(marks: &[Mark]) -> Calibration {
    let (mut scale, mut shift) = (1.0, 0.0);
    for _ in 0..NEWTON_STEPS {
        let mut slope = [PRIOR_STRENGTH * (scale - 1.0), PRIOR_STRENGTH * shift];
        let [mut scale_curve, mut cross_curve, mut shift_curve] =
            [PRIOR_STRENGTH, 0.0, PRIOR_STRENGTH];
        for mark in marks {
            let raw = f64::from(
                mark.confidence
                    .clamp(Calibration::MARGIN, 1.0 - Calibration::MARGIN),
            );
            let log_odds = (raw / (1.0 - raw)).ln();
            let corrected = 1.0 / (1.0 + f64::exp(-(scale * log_odds + shift)));
            let (miss, spread) = (
                corrected - f64::from(mark.is_right),
                corrected * (1.0 - corrected),
            );
            slope = [slope[0] + miss * log_odds, slope[1] + miss];
            scale_curve += spread * log_odds * log_odds;
            cross_curve += spread * log_odds;
            shift_curve += spread;
        }
        let determinant = scale_curve * shift_curve - cross_curve * cross_curve;
        let step = [
            shift_curve * slope[0] - cross_curve * slope[1],
            scale_curve * slope[1] - cross_curve * slope[0],
        ]
        .map(|part| part / determinant);
        let damping = (LONGEST_STEP / step[0].hypot(step[1])).min(1.0);
        scale -= damping * step[0];
        shift -= damping * step[1];
    }
    Calibration {
        scale: scale as f32,
        shift: shift as f32,
    }
}

/// How often the answers in each band of confidence are right.
pub fn table(marks: &[Mark], labels: Labels) -> Result<String> {
    let mut table =
        format!("| Confidence | {labels:?} | Mean confidence | Right |\n|---|--:|--:|--:|\n");
    for &[low, high] in BANDS.array_windows() {
        let band: Vec<_> = marks
            .iter()
            .filter(|mark| low < mark.confidence && mark.confidence <= high)
            .collect();
        if !band.is_empty() {
            let mean = |value: fn(&Mark) -> f32| {
                band.iter().map(|mark| value(mark)).sum::<f32>() / band.len() as f32
            };
            let (confidence, right) = (
                mean(|mark| mark.confidence),
                mean(|mark| mark.is_right.into()),
            );
            writeln!(
                table,
                "| {low:.2} to {high:.2} | {} | {confidence:.2} | {right:.2} |",
                band.len()
            )?;
        }
    }
    Ok(table)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_overconfident_model_is_tempered() {
        let marks = |confidence, right| {
            (0..1000).map(move |index| Mark {
                confidence,
                is_right: index < right,
            })
        };
        let calibration = fit(&marks(0.999, 900).chain(marks(0.8, 500)).collect::<Vec<_>>());
        assert!(
            (calibration.apply(0.999) - 0.9).abs() < 0.01,
            "{calibration:?}"
        );
        assert!(
            (calibration.apply(0.8) - 0.5).abs() < 0.01,
            "{calibration:?}"
        );
    }

    #[test]
    fn no_evidence_changes_nothing() {
        assert_eq!(fit(&[]), Calibration::IDENTITY);
    }
}
