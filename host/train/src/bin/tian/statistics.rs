//! F1 over runs, and a paired bootstrap for the difference of two systems.

use super::outcome::Counts;
use fastrand::Rng;

const RESAMPLES: usize = 2000;

/// In percent.
pub fn f1<'a>(sentences: impl IntoIterator<Item = &'a Counts>) -> f64 {
    let (both, right) = sentences
        .into_iter()
        .fold((0, 0), |(both, right), [gold, predicted, matched]| {
            (both + gold + predicted, right + matched)
        });
    200.0 * f64::from(right) / f64::from(both.max(1))
}

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The sample standard deviation, which one value has not.
pub fn deviation(values: &[f64]) -> Option<f64> {
    let squares: f64 = values
        .iter()
        .map(|value| (value - mean(values)).powi(2))
        .sum();
    (values.len() > 1).then(|| (squares / (values.len() - 1) as f64).sqrt())
}

/// The mean gain in F1 of the first system over the second, and the ends of its 95% interval.
/// Each pair is one seed's two runs on the same sentences. Both seeds and sentences are resampled.
pub fn paired_bootstrap(pairs: &[[Vec<Counts>; 2]]) -> [f64; 3] {
    let gain = |seeds: &[usize], sentences: &[usize]| {
        let gains = seeds.iter().map(|&seed| {
            let [first, second] = pairs[seed]
                .each_ref()
                .map(|run| f1(sentences.iter().map(|&index| &run[index])));
            first - second
        });
        mean(&Vec::from_iter(gains))
    };
    let sizes = [pairs.len(), pairs[0][0].len()];
    let mut random = Rng::with_seed(1);
    let resample = |_| {
        let [seeds, sentences] =
            sizes.map(|size| Vec::from_iter((0..size).map(|_| random.u32(..size as u32) as usize)));
        gain(&seeds, &sentences)
    };
    let mut gains: Vec<_> = (0..RESAMPLES).map(resample).collect();
    gains.sort_by(f64::total_cmp);
    let [seeds, sentences] = sizes.map(|size| Vec::from_iter(0..size));
    [
        gain(&seeds, &sentences),
        gains[RESAMPLES / 40],
        gains[RESAMPLES - 1 - RESAMPLES / 40],
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(right: u32) -> Vec<Counts> {
        (0..400)
            .map(|index| [1, 1, u32::from(index < right)])
            .collect()
    }

    #[test]
    fn the_interval_is_that_of_the_paired_differences() {
        // 40 of 400 differ: the standard error is 100 × √(0.1 × 0.9 / 400) = 1.5 points.
        let [gain, low, high] = paired_bootstrap(&[[run(240), run(200)]]);
        assert_eq!(gain, 10.0);
        assert!(
            (low - 7.06).abs() < 0.4 && (high - 12.94).abs() < 0.4,
            "{low} {high}"
        );
        assert_eq!(paired_bootstrap(&[[run(200), run(200)]]), [0.0; 3]);
    }

    #[test]
    fn seeds_that_disagree_widen_the_interval_past_zero() {
        let [gain, low, high] = paired_bootstrap(&[[run(240), run(200)], [run(180), run(200)]]);
        assert!(gain == 2.5 && low < -4.0 && high > 9.0, "{low} {high}");
    }

    #[test]
    fn the_deviation_is_the_samples() {
        assert_eq!(
            (deviation(&[1.0, 2.0, 3.0]), deviation(&[1.0])),
            (Some(1.0), None)
        );
    }
}
