//! Cross-validation, and the figures of Tables 5 to 11.

use super::maxent::{Classifier, Example, TrainingError};
use crate::evaluate::{Share, f_score};

/// How many parts the documents are dealt into.
pub const FOLDS: usize = 10;

/// How many documents of each true class got each answer, as `[truth][answer]`. 1 is positive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Confusion(pub [[usize; 2]; 2]);

/// How well one class was found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClassScores {
    /// The share of its answers that were right.
    pub precision: f64,
    /// The share of its documents that were found.
    pub recall: f64,
    /// The harmonic mean of the two.
    pub f_score: f64,
    /// The share of all errors that were made on its documents.
    pub errors: f64,
}

impl Confusion {
    /// The share of right answers.
    pub fn accuracy(self) -> f64 {
        let total = self.0.as_flattened().iter().sum();
        Share {
            count: self.0[0][0] + self.0[1][1],
            total,
        }
        .fraction()
    }

    /// The scores of the positive or the negative class.
    pub fn class(self, is_positive: bool) -> ClassScores {
        let (own, other) = (usize::from(is_positive), usize::from(!is_positive));
        let (found, missed, mistaken) = (self.0[own][own], self.0[own][other], self.0[other][own]);
        let share = |count, rest| {
            Share {
                count,
                total: count + rest,
            }
            .fraction()
        };
        let (precision, recall) = (share(found, mistaken), share(found, missed));
        ClassScores {
            precision,
            recall,
            f_score: f_score(precision, recall),
            errors: share(missed, mistaken),
        }
    }
}

/// Classifies each example with a model of the other nine folds. Examples are dealt out in turn.
pub fn cross_validate(examples: &[Example], sigma: f64) -> Result<Confusion, TrainingError> {
    let mut confusion = Confusion::default();
    for fold in 0..FOLDS {
        let others = examples
            .iter()
            .enumerate()
            .filter(|(index, _)| index % FOLDS != fold);
        let classifier = Classifier::train(&others.map(|(_, it)| it).collect::<Vec<_>>(), sigma)?;
        for example in examples.iter().skip(fold).step_by(FOLDS) {
            let answer = classifier.probability(&example.features) > 0.5;
            confusion.0[usize::from(example.is_positive)][usize::from(answer)] += 1;
        }
    }
    Ok(confusion)
}

#[cfg(test)]
mod tests {
    use super::{Confusion, Example, cross_validate};

    fn validate(feature_of: impl Fn(u32) -> u32) -> Confusion {
        let example = |index| Example {
            features: vec![feature_of(index)],
            is_positive: index < 20,
        };
        cross_validate(&(0..40).map(example).collect::<Vec<_>>(), 1.0).unwrap()
    }

    #[test]
    fn a_shared_feature_is_learned() {
        assert_eq!(validate(|index| index / 20), Confusion([[20, 0], [0, 20]]));
    }

    #[test]
    fn no_example_is_seen_before_it_is_tested() {
        assert_eq!(validate(|index| index).accuracy(), 0.5);
    }

    #[test]
    fn scores_follow_from_the_counts() {
        let positive = Confusion([[2, 3], [1, 9]]).class(true);
        assert_eq!(
            (positive.precision, positive.recall, positive.errors),
            (0.75, 0.9, 0.25)
        );
    }
}
