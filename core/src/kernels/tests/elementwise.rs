//! What lies between the matrix products.

use super::*;

#[test]
fn every_half_widens_exactly() {
    let all: Vec<Half> = (0..=u16::MAX)
        .step_by(crate::CASE_STEP)
        .map(|bits| bytemuck::cast(bits.to_le_bytes()))
        .collect();
    for_each_kernel(|kernel, _| {
        let mut row = vec![[0.0; LANES]; lines(all.len())];
        kernel.run(AddHalves {
            terms: &[&all],
            row: &mut row,
        });
        for (half, &found) in all.iter().zip(row.as_flattened()) {
            let expected = half.to_f32();
            assert!(
                found == expected || found.is_nan() && expected.is_nan(),
                "{kernel:?}: {found} for {expected}"
            );
        }
    });
}

#[test]
fn layer_norm_matches_the_oracle() {
    for_each_kernel(|kernel, rng| {
        for (columns, spread) in COLUMNS
            .into_iter()
            .zip([1.0, 1e-3, 300.0].into_iter().cycle())
        {
            let (weight, bias) = (halves(rng, columns), halves(rng, columns));
            let x = Rows::random(rng, 5, columns, spread);
            let mut out = x.clone();
            kernel.run(Normalize {
                rows: &mut out.lines,
                weight: &weight,
                bias: &bias,
            });
            out.assert_near(kernel, 1e-5, |row, column| {
                let values = || (0..columns).map(|column| x.at(row, column));
                let mean = values().sum::<f64>() / columns as f64;
                let variance = values().map(|x| (x - mean).powi(2)).sum::<f64>() / columns as f64;
                let standard = (x.at(row, column) - mean) / (variance + 1e-5).sqrt();
                standard * wide(weight[column]) + wide(bias[column])
            });
        }
    });
}

#[test]
fn sums_of_halves_and_mixing_match_the_oracle() {
    for_each_kernel(|kernel, rng| {
        for (columns, count) in COLUMNS.into_iter().zip(1..) {
            let (previous, next) = (halves(rng, columns), halves(rng, columns));
            let mut sum = Rows::random(rng, 1, columns, 1.0);
            kernel.run(AddHalves {
                terms: &[&previous, &next],
                row: &mut sum.lines,
            });
            sum.assert_near(kernel, 1e-7, |_, column| {
                wide(previous[column]) + wide(next[column])
            });

            let x = Rows::random(rng, count, columns, 1.0);
            let mut out = x.clone();
            kernel.run(Mix {
                rows: &mut out.lines,
                previous: &previous,
                next: &next,
            });
            out.assert_near(kernel, 1e-6, |row, column| {
                let at = |row| if row < count { x.at(row, column) } else { 0.0 };
                at(row)
                    + wide(previous[column]) * at(row.wrapping_sub(1))
                    + wide(next[column]) * at(row + 1)
            });
        }
    });
}

#[test]
fn the_gate_and_softmax_match_the_oracle_far_from_zero_too() {
    for_each_kernel(|kernel, rng| {
        for spread in [1.0, 10.0, 200.0] {
            let before = [spread, 1.0, 1.0].map(|spread| Rows::random(rng, 9, 32, spread));
            let [mut gates, mut own, mut attended] = before.clone();
            kernel.run(Gate {
                gates: &mut gates.lines,
                own: &mut own.lines,
                attended: &mut attended.lines,
            });
            let g = |row, column| 1.0 / (1.0 + (-before[0].at(row, column)).exp());
            gates.assert_near(kernel, 3e-7, g);
            own.assert_near(kernel, 3e-7, |r, c| g(r, c) * before[1].at(r, c));
            attended.assert_near(kernel, 3e-7, |r, c| (1.0 - g(r, c)) * before[2].at(r, c));

            let logits = Rows::random(rng, 9, 7, spread);
            let mut out = logits.clone();
            kernel.run(Softmax {
                logits: &logits.lines,
                columns: 7,
                probabilities: &mut out.lines,
            });
            out.assert_near(kernel, 3e-7, |row, label| {
                softmax((0..7).map(|c| logits.at(row, c)))[label]
            });
        }
    });
}
