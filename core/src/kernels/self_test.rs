//! Plain `f64` oracles that need no allocator, so that a board faces the same test as the host.

use super::attention::Attend;
use super::elementwise::AddHalves;
use super::in_place::MultiplyInPlace;
use super::int8::Quantize;
use super::int8::product::QuantizedLine;
use super::kernel::Kernel;
use super::rows::{Exit, lines};
use super::simd::{LANES, Line};
use crate::Error;
use crate::arena::Arena;
use crate::numbers::Half;
use crate::numbers::Int8Rows;

const SIZES: [usize; 6] = [1, 5, 16, 17, 48, 70];
const MOST_COLUMNS: usize = 70;
const MOST_ROWS: usize = 7;
const LINES: usize = MOST_ROWS * lines(MOST_COLUMNS);

struct Memory<'a> {
    /// Queries, keys, values and results.
    floats: [&'a mut [Line]; 4],
    spare: &'a mut [Line],
    /// Inputs, a byte that puts the weights at an odd address, and the weights.
    bytes: &'a mut [QuantizedLine],
    steps: &'a mut [[u8; 4]],
    halves: &'a mut [Half],
}

impl Kernel {
    /// The bytes of scratch memory that [`Kernel::self_test`] needs.
    pub const SELF_TEST_SIZE: usize = 17 << 10;

    /// Whether the loops that run an int8 blob agree with plain arithmetic on this chip, at odd
    /// sizes too.
    pub fn self_test(self, scratch: &mut [u8]) -> Result<bool, Error> {
        let mut arena = Arena::new(scratch);
        let memory = Memory {
            floats: [(); 4].map(|()| arena.take(LINES)),
            spare: arena.take(MultiplyInPlace::spare_lines(lines(MOST_COLUMNS))),
            bytes: arena.take(LINES + 1 + MOST_COLUMNS * lines(MOST_COLUMNS)),
            steps: arena.take(MOST_COLUMNS),
            halves: arena.take(MOST_COLUMNS),
        };
        arena.finish()?;
        let mut trial = Trial {
            kernel: self.for_int8_blobs(),
            memory,
            seed: 1,
        };
        let mut passed = trial.widens();
        for rows in [1, 4, MOST_ROWS] {
            for (columns, outputs) in SIZES.into_iter().flat_map(|a| SIZES.map(|b| (a, b))) {
                passed &= trial.multiplies(rows, columns, outputs, false);
                passed &= trial.multiplies(rows, columns, outputs, true);
            }
            for columns in SIZES {
                passed &= trial.quantizes(rows, columns);
            }
            for (columns, heads) in [(1, 1), (18, 3), (48, 1), (64, 4), (70, 2)] {
                passed &= trial.attends(rows, columns, heads);
            }
        }
        Ok(passed)
    }
}

struct Trial<'a> {
    kernel: Kernel,
    memory: Memory<'a>,
    seed: u32,
}

impl Trial<'_> {
    /// New numbers everywhere, with zeros past the last of `columns` in each row of floats.
    fn refill(&mut self, columns: usize) {
        let mut byte = || {
            self.seed = self.seed.wrapping_mul(747_796_405).wrapping_add(1);
            (self.seed >> 24) as i8
        };
        let Memory {
            floats,
            bytes,
            steps,
            halves,
            ..
        } = &mut self.memory;
        bytes.as_flattened_mut().fill_with(&mut byte);
        let mut number = || f32::from(byte()) / 100.0;
        for row in floats
            .iter_mut()
            .flat_map(|rows| rows.chunks_exact_mut(lines(columns)))
        {
            row.fill([0.0; LANES]);
            row.as_flattened_mut()[..columns].fill_with(&mut number);
        }
        steps.fill_with(|| (number() / 1000.0).to_le_bytes());
        halves.fill_with(|| Half::from_f32(number()));
    }

    fn widens(&mut self) -> bool {
        self.refill(1);
        let Memory {
            floats: [out, ..],
            halves,
            ..
        } = &mut self.memory;
        halves[..3].copy_from_slice(&[3e-7, -65504.0, 0.0].map(Half::from_f32));
        self.kernel.run(AddHalves {
            terms: &[&halves[..]],
            row: &mut out[..lines(MOST_COLUMNS)],
        });
        halves
            .iter()
            .zip(out.as_flattened())
            .all(|(half, &wide)| half.to_f32() == wide)
    }

    fn quantizes(&mut self, rows: usize, columns: usize) -> bool {
        self.refill(columns);
        let Memory {
            floats: [floats, ..],
            bytes,
            ..
        } = &mut self.memory;
        let (stride, mut scales) = (lines(columns), [0.0; MOST_ROWS]);
        let task = Quantize {
            rows: &floats[..rows * stride],
            columns,
            is_offset: false,
            quantized: bytes,
            scales: &mut scales,
        };
        self.kernel.run_in_place(task);
        (0..rows).all(|row| {
            let (scale, steps) = (
                f64::from(scales[row]),
                bytes[row * stride..][..stride].as_flattened(),
            );
            let error =
                |(column, &steps)| f64::from(steps) * scale - at(floats, columns, row, column);
            // The largest number takes the last step, unless all are zero.
            (scale < 1e-9 || steps.iter().any(|steps| steps.unsigned_abs() == 127))
                && steps
                    .iter()
                    .enumerate()
                    .all(|pair| error(pair).abs() <= 0.5001 * scale)
        })
    }

    fn multiplies(&mut self, rows: usize, columns: usize, outputs: usize, is_sparse: bool) -> bool {
        const SCALES: [f32; MOST_ROWS] = [0.1, 0.02, 0.3, 0.04, 0.5, 0.06, 0.7];
        self.refill(outputs);
        let Memory {
            floats: [before, .., out],
            spare,
            bytes,
            steps,
            halves,
        } = &mut self.memory;
        let stride = lines(columns);
        if is_sparse {
            // Rows from all zero to a third not.
            for (row, inputs) in (0..).zip(bytes.chunks_mut(stride).take(rows)) {
                inputs
                    .as_flattened_mut()
                    .iter_mut()
                    .for_each(|input| *input = input.saturating_sub(127 - 14 * row).max(0));
            }
        }
        let (quantized, rest) = bytes.split_at(LINES);
        let weights: &[QuantizedLine] = &rest.as_flattened()[1..].as_chunks().0[..outputs * stride];
        let exit = [Exit::Store, Exit::Relu, Exit::Add][(rows + columns + outputs) % 3];
        out.copy_from_slice(before);
        self.kernel.run_in_place(MultiplyInPlace {
            quantized,
            is_sparse,
            scales: &SCALES[..rows],
            matrix: Int8Rows {
                weights,
                scales: &steps[..outputs],
                columns,
            },
            bias: &halves[..outputs],
            spare,
            exit,
            out,
        });
        is_near(out, rows, outputs, |row, output| {
            let inputs = quantized[row * stride..][..stride].as_flattened().iter();
            let pairs = inputs.zip(weights[output * stride..].as_flattened());
            let sum: i32 = pairs.map(|(&x, &w)| i32::from(x) * i32::from(w)).sum();
            let scale = f64::from(SCALES[row]) * f64::from(f32::from_le_bytes(steps[output]));
            let result = f64::from(sum) * scale + f64::from(halves[output].to_f32());
            match exit {
                Exit::Store => result,
                Exit::Relu => result.max(0.0),
                Exit::Add => result + at(before, outputs, row, output),
            }
        })
    }

    fn attends(&mut self, rows: usize, columns: usize, heads: usize) -> bool {
        self.refill(columns);
        let Memory {
            floats: [queries, keys, values, out],
            spare,
            halves,
            ..
        } = &mut self.memory;
        let (used, size) = (rows * lines(columns), columns / heads);
        out.copy_from_slice(queries);
        self.kernel.run_in_place(Attend {
            queries: &mut out[..used],
            positions: &[0, 1, 2, 3, 4, 5, 6],
            keys: &keys[..used],
            values: &values[..used],
            columns,
            scaled: false,
            slopes: &halves[..heads],
            spare,
            weights: None,
        });
        is_near(out, rows, columns, |row, column| {
            let head = column / size;
            let (mut weighted, mut total) = (0.0, 0.0);
            for key in 0..rows {
                let product =
                    |column| at(queries, columns, row, column) * at(keys, columns, key, column);
                let penalty = f64::from(halves[head].to_f32()) * row.abs_diff(key) as f64;
                let power =
                    exp((head * size..(head + 1) * size).map(product).sum::<f64>() - penalty);
                weighted += power * at(values, columns, key, column);
                total += power;
            }
            weighted / total
        })
    }
}

fn at(rows: &[Line], columns: usize, row: usize, column: usize) -> f64 {
    rows[row * lines(columns) + column / LANES][column % LANES].into()
}

/// Whether every result is the oracle's, and the padding is still zero.
fn is_near(
    out: &[Line],
    rows: usize,
    columns: usize,
    oracle: impl Fn(usize, usize) -> f64,
) -> bool {
    (0..rows).all(|row| {
        (0..lines(columns) * LANES).all(|column| {
            let expected = if column < columns {
                oracle(row, column)
            } else {
                0.0
            };
            (at(out, columns, row, column) - expected).abs() <= 1e-5 * (1.0 + expected.abs())
        })
    })
}

/// (1 + x/n)ⁿ for n = 2³², since `core` has no `exp`.
fn exp(x: f64) -> f64 {
    (0..32).fold(1.0 + x / 4_294_967_296.0, |power, _| power * power)
}

#[cfg(test)]
mod tests {
    use crate::Kernel;

    #[test]
    #[cfg_attr(miri, ignore = "too slow")]
    fn the_plain_loops_pass() {
        let mut scratch = std::vec![0xFF; Kernel::SELF_TEST_SIZE];
        assert_eq!(Kernel::PORTABLE.self_test(&mut scratch), Ok(true));
        assert!(Kernel::PORTABLE.self_test(&mut scratch[..100]).is_err());
    }
}
