//! A two-class maximum-entropy classifier with a Gaussian prior, fitted by L-BFGS.

use argmin::core::{CostFunction, Executor, Gradient, State};
use argmin::solver::linesearch::MoreThuenteLineSearch;
use argmin::solver::quasinewton::LBFGS;

/// Why the optimiser gave up.
pub type TrainingError = argmin::core::Error;

const HISTORY: usize = 5;
const MOST_ITERATIONS: u64 = 300;
/// Fitting ends when a step gains less than this, in nats for each example.
const TOLERANCE: f64 = 1e-6;

/// A document and its class.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Example {
    /// The features that it has.
    pub features: Vec<u32>,
    /// Its class.
    pub is_positive: bool,
}

/// A weight for each feature.
#[derive(Clone, Debug)]
pub struct Classifier {
    /// The bias, then the features' weights.
    weights: Vec<f64>,
}

impl Classifier {
    /// The likeliest weights, if each was drawn from a Gaussian of standard deviation `sigma`.
    pub fn train(examples: &[&Example], sigma: f64) -> Result<Self, TrainingError> {
        let last = examples.iter().flat_map(|example| &example.features).max();
        let start = vec![0.0; last.map_or(1, |&last| last as usize + 2)];
        let solver = LBFGS::new(MoreThuenteLineSearch::new(), HISTORY)
            .with_tolerance_cost(TOLERANCE * examples.len() as f64)?;
        let outcome = Executor::new(
            Posterior {
                examples,
                precision: sigma.powi(-2),
            },
            solver,
        )
        .configure(|state| state.param(start).max_iters(MOST_ITERATIONS))
        .run()?;
        let weights = outcome.state().get_best_param().cloned();
        Ok(Self {
            weights: weights.ok_or_else(|| TrainingError::msg("the optimiser took no step"))?,
        })
    }

    /// The probability that a document with these features is positive.
    pub fn probability(&self, features: &[u32]) -> f64 {
        logistic(score(&self.weights, features))
    }
}

fn score(weights: &[f64], features: &[u32]) -> f64 {
    let known = features
        .iter()
        .filter_map(|&feature| weights.get(feature as usize + 1));
    weights[0] + known.sum::<f64>()
}

fn logistic(score: f64) -> f64 {
    1.0 / (1.0 + (-score).exp())
}

/// The negative log posterior. The bias has no prior.
struct Posterior<'a> {
    examples: &'a [&'a Example],
    precision: f64,
}

impl CostFunction for Posterior<'_> {
    type Param = Vec<f64>;
    type Output = f64;

    fn cost(&self, weights: &Vec<f64>) -> Result<f64, TrainingError> {
        let loss = |example: &&Example| {
            let score = score(weights, &example.features);
            let against = if example.is_positive { -score } else { score };
            // ln(1 + e^x), without overflow.
            against.max(0.0) + (-against.abs()).exp().ln_1p()
        };
        let squares: f64 = weights[1..].iter().map(|weight| weight * weight).sum();
        Ok(self.examples.iter().map(loss).sum::<f64>() + 0.5 * self.precision * squares)
    }
}

impl Gradient for Posterior<'_> {
    type Param = Vec<f64>;
    type Gradient = Vec<f64>;

    fn gradient(&self, weights: &Vec<f64>) -> Result<Vec<f64>, TrainingError> {
        let mut gradient: Vec<f64> = weights
            .iter()
            .map(|weight| self.precision * weight)
            .collect();
        gradient[0] = 0.0;
        for example in self.examples {
            let error =
                logistic(score(weights, &example.features)) - f64::from(example.is_positive);
            gradient[0] += error;
            for &feature in &example.features {
                gradient[feature as usize + 1] += error;
            }
        }
        Ok(gradient)
    }
}

#[cfg(test)]
mod tests {
    use super::{Classifier, Example};

    /// Feature 0 is positive three times in four, and feature 1 once in four.
    fn probabilities(sigma: f64) -> [f64; 3] {
        let example = |index: u32| Example {
            features: vec![index / 4],
            is_positive: [0, 1, 2, 4].contains(&index),
        };
        let examples: Vec<Example> = (0..8).map(example).collect();
        let classifier = Classifier::train(&examples.iter().collect::<Vec<_>>(), sigma).unwrap();
        [0, 1, 99].map(|feature| classifier.probability(&[feature]))
    }

    #[test]
    fn a_wide_prior_gives_the_observed_frequencies() {
        for (found, expected) in probabilities(1e3).into_iter().zip([0.75, 0.25, 0.5]) {
            assert!((found - expected).abs() < 1e-3, "{found} for {expected}");
        }
    }

    #[test]
    fn the_prior_balances_the_data_at_the_optimum() {
        let (sigma, [positive, ..]) = (0.5, probabilities(0.5));
        let weight = (positive / (1.0 - positive)).ln();
        assert!((3.0 - 4.0 * positive - weight / (sigma * sigma)).abs() < 1e-2);
    }
}
