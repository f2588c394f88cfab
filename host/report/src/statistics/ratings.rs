//! How much of the rating goes with each finding, allowing for the others: a ridge regression.

use nalgebra::{DMatrix, DVector};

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
    let (mut products, mut sums) = (
        DMatrix::<f64>::zeros(size, size),
        DVector::<f64>::zeros(size),
    );
    for (review, columns) in reviews.iter().zip(&columns) {
        let Some(stars) = review.stars else { continue };
        for &row in columns {
            sums[usize::from(row)] += f64::from(stars);
            for &column in columns {
                products[(row.into(), column.into())] += 1.0;
            }
        }
    }
    let rated = products.diagonal();
    for column in 1..size {
        products[(column, column)] += PENALTY;
    }
    // It fails only if nothing is rated.
    let effects = products.cholesky()?.solve(&sums);
    Some(
        (1..size)
            .map(|column| -effects[column] * rated[column] / rated[0])
            .collect(),
    )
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
