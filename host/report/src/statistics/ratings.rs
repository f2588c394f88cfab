//! How much of the rating goes with each finding, allowing for the others: a ridge regression.

use crate::review::Review;

/// As if this many more reviews had each finding alone, and a rating that it did not move.
const PENALTY: f64 = 5.0;

/// For each finding, given its reviews: what the mean rating of all would gain without it.
pub fn gains(reviews: &[Review], findings: &[&[u32]]) -> Option<Vec<f64>> {
    // Column 0 is the intercept, which every review has.
    let mut columns = vec![vec![0]; reviews.len()];
    for (members, column) in findings.iter().zip(1_u16..) {
        for &review in *members {
            columns[review as usize].push(column);
        }
    }
    let size = findings.len() + 1;
    // The normal equations, each with its sum of stars at the end.
    let mut equations = vec![vec![0.0; size + 1]; size];
    for (review, columns) in reviews.iter().zip(&columns) {
        let Some(stars) = review.stars else { continue };
        for &row in columns {
            let equation = &mut equations[usize::from(row)];
            equation[size] += f64::from(stars);
            columns
                .iter()
                .for_each(|&column| equation[usize::from(column)] += 1.0);
        }
    }
    let rated = Vec::from_iter((0..size).map(|column| equations[column][column]));
    (1..size).for_each(|column| equations[column][column] += PENALTY);
    let effects = (rated[0] > 0.0).then(|| solve(equations))?;
    Some(Vec::from_iter(
        (1..size).map(|column| -effects[column] * rated[column] / rated[0]),
    ))
}

/// Gauss-Jordan elimination. The matrix is positive definite, so it needs no pivoting.
fn solve(mut equations: Vec<Vec<f64>>) -> Vec<f64> {
    for column in 0..equations.len() {
        let pivot = Vec::from_iter(
            equations[column]
                .iter()
                .map(|value| value / equations[column][column]),
        );
        for equation in &mut equations {
            let factor = equation[column];
            (equation.iter_mut().zip(&pivot)).for_each(|(value, own)| *value -= factor * own);
        }
        equations[column] = pivot;
    }
    equations
        .iter()
        .map(|equation| equation[equations.len()])
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_finding_that_only_keeps_bad_company_gains_nothing() {
        // The first costs 3 stars in 40% of the reviews. The second mostly comes with it.
        let harmful = Vec::from_iter(0..4000);
        let harmless = Vec::from_iter(1000..4500);
        let review = |index| Review {
            stars: Some(if index < 4000 { 2.0 } else { 5.0 }),
            ..Review::default()
        };
        let reviews = Vec::from_iter((0..10_000).map(review));
        let found = gains(&reviews, &[&harmful, &harmless]).unwrap();
        assert!(
            (found[0] - 1.2).abs() < 0.01 && found[1].abs() < 0.01,
            "{found:?}"
        );
        assert_eq!(gains(&[Review::default()], &[&[0]]), None);
    }
}
