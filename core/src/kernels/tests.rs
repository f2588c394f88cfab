//! Every kernel that this CPU has faces the same plain `f64` oracles, at odd sizes too.

use std::io::Write;
use std::vec::Vec;
use std::{format, vec};

use fastrand::Rng;

use super::int8::tiled::{PlainTiles, STEP_LINES, Tiled};
use super::*;
use crate::numbers::{Int8Rows, Rounding};

const COLUMNS: [usize; 7] = [1, 5, 16, 17, 64, 70, 181];

fn for_each_kernel(test: impl Fn(Kernel, &mut Rng)) {
    Kernel::request_amx();
    Kernel::available().for_each(|kernel| test(kernel, &mut Rng::with_seed(7)));
}

/// Rows with zeros past their last column, as the kernels keep them.
#[derive(Clone)]
struct Rows {
    lines: Vec<Line>,
    columns: usize,
}

impl Rows {
    fn random(rng: &mut Rng, rows: usize, columns: usize, spread: f32) -> Self {
        let mut lines = vec![[0.0; LANES]; rows * super::lines(columns)];
        for row in lines.chunks_mut(super::lines(columns)) {
            row.as_flattened_mut()[..columns].fill_with(|| spread * (2.0 * rng.f32() - 1.0));
        }
        Self { lines, columns }
    }

    fn at(&self, row: usize, column: usize) -> f64 {
        self.lines[row * lines(self.columns) + column / LANES][column % LANES].into()
    }

    #[track_caller]
    fn assert_near(&self, kernel: Kernel, tolerance: f64, oracle: impl Fn(usize, usize) -> f64) {
        let stride = lines(self.columns);
        for row in 0..self.lines.len() / stride {
            for column in 0..stride * LANES {
                let expected = if column < self.columns {
                    oracle(row, column)
                } else {
                    0.0
                };
                let found = self.at(row, column);
                assert!(
                    (found - expected).abs() <= tolerance * (1.0 + expected.abs()),
                    "{}: {found} for {expected} in row {row}, column {column} of {}",
                    kernel.name(),
                    self.columns
                );
            }
        }
    }
}

fn halves(rng: &mut Rng, count: usize) -> Vec<Half> {
    (0..count)
        .map(|_| Half::from_f32(2.0 * rng.f32() - 1.0))
        .collect()
}

fn wide(half: Half) -> f64 {
    half.to_f32().into()
}

fn softmax(scores: impl Iterator<Item = f64>) -> Vec<f64> {
    let powers: Vec<_> = scores.map(f64::exp).collect();
    let total: f64 = powers.iter().sum();
    powers.iter().map(|power| power / total).collect()
}

/// What is left of a row after a round trip through int8.
fn through_int8(row: impl Iterator<Item = f32> + Clone) -> Vec<f64> {
    let largest = row
        .clone()
        .fold(0.0, |largest, value| value.abs().max(largest));
    let steps = row.map(|value| (value * (127.0 / largest)).round_ties_even());
    steps
        .map(|steps| f64::from(steps) * f64::from(largest) / 127.0)
        .collect()
}

fn pack(kernel: Kernel, matrix: Matrix<'_>, rounding: Rounding) -> Vec<Line> {
    let mut packed = vec![[f32::NAN; LANES]; packed_lines(matrix.inputs, matrix.outputs)];
    kernel.run(Pack {
        matrix,
        rounding,
        packed: &mut packed,
    });
    packed
}

fn multiply_int8(kernel: Kernel, rows: &Rows, matrix: Matrix<'_>, exit: Exit, out: &mut Rows) {
    let form = kernel.form(Operands {
        columns: rows.columns,
        is_rectified: false,
        pairs_fit: false,
    });
    let packed = pack(kernel, matrix, Rounding::Singles);
    multiply_packed(kernel, form, rows, &packed, exit, out, |product| {
        kernel.multiply(product)
    });
}

fn multiply_packed(
    kernel: Kernel,
    form: Form,
    rows: &Rows,
    packed: &[Line],
    exit: Exit,
    out: &mut Rows,
    multiply: impl Fn(MultiplyInt8<'_>),
) {
    let (columns, count) = (rows.columns, rows.lines.len() / lines(rows.columns));
    let quantized = &mut vec![[-1; LANES]; count.next_multiple_of(LANES) * lines(columns)];
    let (scales, places) = (
        &mut vec![0.0; count],
        &mut vec![u16::MAX; count * Compact::places(columns)],
    );
    let rows = Quantize {
        rows: &rows.lines,
        columns,
        is_offset: form == Form::Offset,
        quantized,
        scales,
    };
    match form {
        Form::Sparse => kernel.run(Compact { rows, places }),
        _ => kernel.run(rows),
    }
    multiply(MultiplyInt8 {
        form,
        quantized,
        places,
        scales,
        packed,
        inputs: columns,
        outputs: out.columns,
        exit,
        out: &mut out.lines,
    });
}

fn matrix_of(weights: &[Half], inputs: usize) -> Matrix<'_> {
    let outputs = weights.len() / inputs;
    Matrix {
        weights,
        stride: inputs,
        bias: &weights[..outputs],
        inputs,
        outputs,
    }
}

#[test]
fn kernels_that_this_cpu_lacks_are_reported() {
    assert_eq!(Kernel::request_amx(), Kernel::named("amx").is_some());
    for &name in Kernel::NAMES {
        match Kernel::named(name) {
            Some(kernel) => assert_eq!(kernel.name(), name),
            // Unlike `eprintln!`, this is shown even though the test passes.
            None => {
                let notice = format!("kernel {name}: NOT TESTED, since this CPU lacks it\n");
                std::io::stderr().write_all(notice.as_bytes()).unwrap();
            }
        }
    }
    assert_eq!(Kernel::named("abacus"), None);
}

#[test]
#[cfg_attr(miri, ignore = "too slow")]
fn products_match_the_oracle_in_both_precisions() {
    for_each_kernel(|kernel, rng| {
        for case in 0..98 {
            let (count, inputs, outputs) =
                (1 + case % 15, COLUMNS[case % 7], COLUMNS[case / 7 % 7]);
            let exit = [Exit::Store, Exit::Relu, Exit::Add][rng.usize(..3)];
            let stride = inputs + case % 2;
            let (weights, bias) = (
                halves(rng, outputs * stride),
                halves(rng, outputs * (case % 4).min(1)),
            );
            let matrix = Matrix {
                weights: &weights,
                stride,
                bias: &bias,
                inputs,
                outputs,
            };
            let rows = Rows::random(rng, count, inputs, 2.0);
            let before = Rows::random(rng, count, outputs, 1.0);

            let oracle = |row: usize, output: usize, round: fn(&[f32]) -> Vec<f64>| {
                let x: Vec<_> = (0..inputs)
                    .map(|input| rows.at(row, input) as f32)
                    .collect();
                let w: Vec<_> = matrix
                    .row(output)
                    .iter()
                    .map(|half| half.to_f32())
                    .collect();
                let product: f64 = round(&x).iter().zip(round(&w)).map(|(x, w)| x * w).sum();
                let result = product + bias.get(output).copied().map_or(0.0, wide);
                match exit {
                    Exit::Store => result,
                    Exit::Relu => result.max(0.0),
                    Exit::Add => result + before.at(row, output),
                }
            };

            let mut out = before.clone();
            let panel = &mut vec![[f32::NAN; LANES]; lines(inputs) * LANES];
            kernel.run(MultiplyF16 {
                rows: &rows.lines,
                matrix,
                panel,
                exit,
                out: &mut out.lines,
            });
            let exact = |row: &[f32]| row.iter().map(|&value| value.into()).collect();
            out.assert_near(kernel, 1e-5, |row, output| oracle(row, output, exact));

            let mut out = before.clone();
            multiply_int8(kernel, &rows, matrix, exit, &mut out);
            let rounded = |row: &[f32]| through_int8(row.iter().copied());
            out.assert_near(kernel, 1e-5, |row, output| oracle(row, output, rounded));
        }
    });
}

#[test]
#[cfg_attr(miri, ignore = "too slow")]
fn int8_neither_saturates_nor_divides_by_zero() {
    for_each_kernel(|kernel, rng| {
        let inputs = 4096;
        let signs = [1.0, -1.0, 0.0];
        let weights: Vec<_> = signs
            .iter()
            .flat_map(|&sign| vec![Half::from_f32(sign); inputs])
            .collect();
        let matrix = Matrix {
            weights: &weights,
            stride: inputs,
            bias: &[],
            inputs,
            outputs: 3,
        };
        let lines = signs
            .iter()
            .flat_map(|&sign| vec![[sign; LANES]; lines(inputs)])
            .collect();
        let mut out = Rows::random(rng, 3, 3, 1.0);
        multiply_int8(
            kernel,
            &Rows {
                lines,
                columns: inputs,
            },
            matrix,
            Exit::Store,
            &mut out,
        );
        out.assert_near(kernel, 1e-6, |row, output| {
            4096.0 * f64::from(signs[row] * signs[output])
        });
    });
}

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
fn arm_and_webassembly_do_not_fall_to_the_portable_kernel() {
    let best = Kernel::best().name();
    assert_eq!(best.starts_with("neon"), cfg!(target_arch = "aarch64"));
    assert_eq!(best == "simd128", cfg!(target_feature = "simd128"));
}

#[test]
fn every_kernel_packs_the_same_bytes_as_an_int8_blob_gives() {
    let weights = halves(&mut Rng::with_seed(1), 70 * 37);
    let matrix = matrix_of(&weights, 37);
    for rounding in [Rounding::Singles, Rounding::Pairs] {
        let mut rounded = vec![[0; LANES]; 70 * lines(37)];
        let rows = weights.chunks(37).zip(rounded.chunks_mut(lines(37)));
        let scales = Vec::from_iter(
            rows.map(|(row, out)| Int8Rows::quantize(row, rounding, out.as_flattened_mut())),
        );
        let mut expected = vec![[f32::NAN; LANES]; packed_lines(37, 70)];
        repack(
            Int8Rows {
                weights: &rounded,
                scales: &scales,
                columns: 37,
            },
            matrix.bias,
            &mut expected,
        );
        for_each_kernel(|kernel, _| {
            let found = pack(kernel, matrix, rounding);
            // The scales of the lanes that have no output multiply only zeros.
            let last_scales = (lines(70) - 1) * found.len() / lines(70);
            for (line, (found, expected)) in found.iter().zip(&expected).enumerate() {
                let lanes = if line == last_scales {
                    70 % LANES
                } else {
                    LANES
                };
                assert_eq!(
                    found.map(f32::to_bits)[..lanes],
                    expected.map(f32::to_bits)[..lanes],
                    "{kernel:?}"
                );
            }
        });
    }
}

#[test]
#[cfg_attr(miri, ignore = "too slow")]
fn a_kernels_own_product_is_the_plain_one_for_many_long_rows() {
    for_each_kernel(|kernel, rng| {
        for (count, inputs) in [(67, 256), (43, 400), (19, 1024), (5, 1040)] {
            let weights = halves(rng, 17 * inputs);
            let packed = pack(kernel, matrix_of(&weights, inputs), Rounding::Singles);
            let mut rows = Rows::random(rng, count, inputs, 1.0);
            let before = Rows::random(rng, count, 17, 1.0);
            for is_rectified in [false, true] {
                let form = kernel.form(Operands {
                    columns: inputs,
                    is_rectified,
                    pairs_fit: false,
                });
                if is_rectified {
                    let inputs = rows.lines.as_flattened_mut().iter_mut();
                    inputs.for_each(|input| *input = (*input - 0.5).max(0.0));
                }
                let (mut own, mut plain) = (before.clone(), before.clone());
                let multiply = |product: MultiplyInt8<'_>| kernel.multiply(product);
                multiply_packed(kernel, form, &rows, &packed, Exit::Add, &mut own, multiply);
                let (form, packed) = (Form::Signed, &packed);
                let run = |product: MultiplyInt8<'_>| Kernel::PORTABLE.run(product);
                multiply_packed(kernel, form, &rows, packed, Exit::Add, &mut plain, run);
                let pairs = own.lines.as_flattened().iter();
                for (own, plain) in pairs.zip(plain.lines.as_flattened()) {
                    // Only the last multiply-add may round differently.
                    assert!((own - plain).abs() < 1e-4, "{kernel:?}, {inputs} inputs");
                }
            }
        }
    });
}

#[test]
#[cfg_attr(miri, ignore = "too slow")]
fn every_form_of_the_product_gives_the_same_bits() {
    for_each_kernel(|kernel, rng| {
        for case in 0..49 {
            let (count, inputs, outputs) =
                (1 + case * 5 % 70, COLUMNS[case % 7], COLUMNS[case / 7]);
            let exit = [Exit::Store, Exit::Relu, Exit::Add][case % 3];
            // Weights and inputs at their limits would saturate a pair that did not fit.
            let (mut weights, mut rows) = (
                halves(rng, outputs * inputs),
                Rows::random(rng, count, inputs, 1.0),
            );
            weights[..inputs].fill(Half::from_f32(1.0));
            rows.lines.as_flattened_mut()[..inputs].fill(1.0);
            let is_rectified = rng.bool();
            for row in rows
                .lines
                .chunks_mut(lines(inputs))
                .skip(1)
                .filter(|_| is_rectified)
            {
                let threshold = 1.2 * rng.f32();
                row.as_flattened_mut()
                    .iter_mut()
                    .for_each(|input| *input = (*input - threshold).max(0.0));
            }
            let packed = pack(kernel, matrix_of(&weights, inputs), Rounding::Pairs);
            let before = Rows::random(rng, count, outputs, 1.0);
            let result = |form, multiply: &dyn Fn(MultiplyInt8<'_>)| {
                let mut out = before.clone();
                multiply_packed(kernel, form, &rows, &packed, exit, &mut out, multiply);
                out.lines
            };
            let [plain, fastest] = [false, true].map(|knows| {
                let operands = Operands {
                    columns: inputs,
                    is_rectified: knows && is_rectified,
                    pairs_fit: knows,
                };
                result(kernel.form(operands), &|product| kernel.multiply(product))
            });
            assert!(fastest == plain, "{kernel:?}, case {case}");
            if lines(inputs).is_multiple_of(STEP_LINES) {
                let tiled = result(Form::Signed, &|product| {
                    kernel.run(Tiled {
                        product,
                        tiles: PlainTiles::default(),
                    })
                });
                assert!(tiled == plain, "tiles on {kernel:?}, case {case}");
            }
        }
    });
}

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
