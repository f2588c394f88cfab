//! Matrix products, in every precision and form.

use super::*;
use crate::kernels::int8::tiled::{PlainTiles, STEP_LINES, Tiled};
use crate::numbers::{Int8Rows, Rounding};

/// What is left of a row after a round trip through int8.
fn through_int8(row: &[f32], rounding: Rounding) -> Vec<f64> {
    let together = if rounding == Rounding::Pairs { 2 } else { 1 };
    let sums = row.chunks(together).map(|part| part.iter().sum::<f32>());
    let largest = sums.chain(row.to_vec()).map(f32::abs).fold(0.0, f32::max);
    let steps = row
        .iter()
        .map(|value| (value * (127.0 / largest)).round_ties_even());
    steps
        .map(|steps| f64::from(steps) * f64::from(largest) / 127.0)
        .collect()
}

fn pack(kernel: Kernel, matrix: Matrix<'_>) -> Vec<Line> {
    let mut packed = vec![[f32::NAN; LANES]; packed_lines(matrix.inputs, matrix.outputs)];
    kernel.run(Pack {
        matrix,
        packed: &mut packed,
    });
    packed
}

fn multiply_int8(kernel: Kernel, rows: &Rows, matrix: Matrix<'_>, exit: Exit, out: &mut Rows) {
    let (form, packed) = (kernel.form(rows.columns, false), pack(kernel, matrix));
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

            let oracle = |row: usize, output: usize, round: fn(&[f32], Rounding) -> Vec<f64>| {
                let x: Vec<_> = (0..inputs)
                    .map(|input| rows.at(row, input) as f32)
                    .collect();
                let w: Vec<_> = matrix
                    .row(output)
                    .iter()
                    .map(|half| half.to_f32())
                    .collect();
                let (x, w) = (round(&x, Rounding::Singles), round(&w, Rounding::Pairs));
                let product: f64 = x.iter().zip(w).map(|(x, w)| x * w).sum();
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
            let exact = |row: &[f32], _| row.iter().map(|&value| value.into()).collect();
            out.assert_near(kernel, 1e-5, |row, output| oracle(row, output, exact));

            let mut out = before.clone();
            multiply_int8(kernel, &rows, matrix, exit, &mut out);
            out.assert_near(kernel, 1e-5, |row, output| {
                oracle(row, output, through_int8)
            });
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
            // A weight is half of a pair, so 63.5 steps, which rounds to 64.
            4096.0 * 64.0 / 63.5 * f64::from(signs[row] * signs[output])
        });
    });
}

#[test]
fn every_kernel_packs_the_same_bytes_as_an_int8_blob_gives() {
    let weights = halves(&mut Rng::with_seed(1), 70 * 37);
    let matrix = matrix_of(&weights, 37);
    let mut rounded = vec![[0; LANES]; 70 * lines(37)];
    let rows = weights.chunks(37).zip(rounded.chunks_mut(lines(37)));
    let scales = Vec::from_iter(rows.map(|(row, out)| {
        let row = row.iter().map(|half| half.to_f32());
        Int8Rows::quantize(row, Rounding::Pairs, out.as_flattened_mut())
    }));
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
        let found = pack(kernel, matrix);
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

#[test]
#[cfg_attr(miri, ignore = "too slow")]
fn a_kernels_own_product_is_the_plain_one_for_many_long_rows() {
    for_each_kernel(|kernel, rng| {
        for (count, inputs) in [(67, 256), (43, 400), (19, 1024), (5, 1040)] {
            let weights = halves(rng, 17 * inputs);
            let packed = pack(kernel, matrix_of(&weights, inputs));
            let mut rows = Rows::random(rng, count, inputs, 1.0);
            let before = Rows::random(rng, count, 17, 1.0);
            for is_rectified in [false, true] {
                let form = kernel.form(inputs, is_rectified);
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
            let packed = pack(kernel, matrix_of(&weights, inputs));
            let before = Rows::random(rng, count, outputs, 1.0);
            let result = |form, multiply: &dyn Fn(MultiplyInt8<'_>)| {
                let mut out = before.clone();
                multiply_packed(kernel, form, &rows, &packed, exit, &mut out, multiply);
                out.lines
            };
            let [plain, fastest] = [false, true].map(|knows| {
                let form = kernel.form(inputs, knows && is_rectified);
                result(form, &|product| kernel.multiply(product))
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
