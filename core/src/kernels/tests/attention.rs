//! Attention, in floats and in pairs.

use super::*;

/// What each query attends to, and the last head's weights.
fn attend(
    kernel: Kernel,
    in_pairs: bool,
    rows: [&Rows; 3],
    positions: &[u16],
    slopes: &[Half],
) -> [Rows; 2] {
    let [mut queries, mut keys, mut values] = rows.map(Rows::clone);
    let columns = keys.columns;
    let [count, length] = [&queries, &keys].map(|rows| rows.lines.len() / lines(columns));
    let mut weights = Rows::random(&mut Rng::with_seed(1), count, length, 1.0);
    if in_pairs {
        kernel.run(RoundToPairs {
            keys: &mut keys.lines,
            values: &mut values.lines,
            columns,
            head_size: columns / slopes.len(),
        });
    }
    let attention = Attend {
        queries: &mut queries.lines,
        positions,
        keys: &keys.lines,
        values: &values.lines,
        columns,
        scaled: slopes.len() > 1,
        slopes,
        spare: &mut vec![[f32::NAN; LANES]; Attend::spare_lines(columns, length)],
        weights: Some((weights.lines.as_flattened_mut(), lines(length) * LANES)),
    };
    match in_pairs {
        true => kernel.run(InPairs(attention)),
        false => kernel.run(attention),
    }
    [queries, weights]
}

#[test]
fn attention_matches_the_oracle() {
    for_each_kernel(|kernel, rng| {
        let shapes = [(1, 1), (3, 32), (3, 5), (2, 13), (1, 96), (4, 16), (1, 40)];
        for ((heads, size), length) in shapes
            .into_iter()
            .cycle()
            .zip((1..42).step_by(crate::CASE_STEP))
        {
            let columns = heads * size;
            let positions =
                Vec::from_iter((0..length as u16).filter(|&place| place == 0 || rng.u8(..4) > 0));
            let count = positions.len();
            let [keys, values] = [(); 2].map(|()| Rows::random(rng, length, columns, 2.0));
            let queries = Rows::random(rng, count, columns, 2.0);
            let slopes = halves(rng, heads);
            let scale = if heads > 1 {
                (size as f64).powf(-0.5)
            } else {
                1.0
            };
            let oracle = |query: usize, head: usize| {
                softmax((0..length).map(|key| {
                    let terms = (head * size..)
                        .take(size)
                        .map(|c| queries.at(query, c) * keys.at(key, c));
                    scale * terms.sum::<f64>()
                        - wide(slopes[head]) * key.abs_diff(positions[query].into()) as f64
                }))
            };
            let all: Vec<Vec<_>> = (0..count)
                .map(|query| (0..heads).map(|head| oracle(query, head)).collect())
                .collect();
            for in_pairs in [false, RoundToPairs::suits(size)] {
                let tolerance = if in_pairs { 5e-3 } else { 1e-5 };
                let rows = [&queries, &keys, &values];
                let [out, weights] = attend(kernel, in_pairs, rows, &positions, &slopes);
                weights.assert_near(kernel, tolerance, |query, key| all[query][heads - 1][key]);
                out.assert_near(kernel, tolerance, |query, column| {
                    (0..length)
                        .map(|key| all[query][column / size][key] * values.at(key, column))
                        .sum()
                });
            }
        }
    });
}

#[test]
#[cfg_attr(miri, ignore = "too slow")]
fn attention_in_pairs_neither_overflows_nor_divides_by_zero() {
    for_each_kernel(|kernel, _| {
        for (columns, size) in [(32, 1.0), (128, 1e4), (512, 1.0), (32, 0.0)] {
            let rows = |signs: &[f32]| Rows {
                lines: Vec::from_iter(
                    (signs.iter()).flat_map(|sign| vec![[sign * size; LANES]; lines(columns)]),
                ),
                columns,
            };
            // Each query gives all its weight to the keys of its own sign.
            let (queries, keys) = (rows(&[1.0, -1.0]), rows(&[1.0, -1.0, 1.0, 1.0, 1.0]));
            let all = [&queries, &keys, &keys];
            let [out, _] = attend(kernel, true, all, &[], &[Half::default()]);
            out.assert_near(kernel, 1e-4, |query, column| queries.at(query, column));
        }
    });
}
