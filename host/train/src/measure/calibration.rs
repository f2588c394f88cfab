//! Makes a confidence of 0.9 mean right nine times in ten.

use anyhow::Result;
use std::fmt::Write;
use tagtone_core::decode::Calibration;
use tagtone_corpus::{Labelled, Span};

/// Pulls the fit towards no correction, so that a handful of answers cannot drive it to extremes.
const PRIOR_STRENGTH: f64 = 2.0;
const NEWTON_STEPS: usize = 50;
const LONGEST_STEP: f64 = 0.5;

const BANDS: [f32; 8] = [0.0, 0.4, 0.55, 0.7, 0.8, 0.85, 0.95, 1.0];

/// An aspect that a model gave.
#[derive(Clone, Copy)]
pub struct Mark {
    confidence: f32,
    is_right: bool,
}

pub fn marks(blob: &[u8], gold: &[Labelled]) -> Result<Vec<Mark>> {
    let answers = gold.iter().zip(super::aspects(blob, gold)?);
    let marks = answers.flat_map(|(record, aspects)| {
        aspects.into_iter().map(|aspect| Mark {
            confidence: aspect.confidence,
            is_right: record.spans.contains(&Span::from(aspect)),
        })
    });
    Ok(marks.collect())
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

/// How often the aspects in each band of confidence are right.
pub fn table(marks: &[Mark]) -> Result<String> {
    let mut table =
        String::from("| Confidence | Aspects | Mean confidence | Right |\n|---|--:|--:|--:|\n");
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
