//! Every kernel that this CPU has faces the same plain `f64` oracles, at odd sizes too.

mod attention;
mod elementwise;
mod products;

use std::io::Write;
use std::vec::Vec;
use std::{format, vec};

use fastrand::Rng;

use super::*;
use crate::numbers::Half;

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
fn arm_and_webassembly_do_not_fall_to_the_portable_kernel() {
    let best = Kernel::best().name();
    assert_eq!(best.starts_with("neon"), cfg!(target_arch = "aarch64"));
    assert_eq!(best == "simd128", cfg!(target_feature = "simd128"));
}
