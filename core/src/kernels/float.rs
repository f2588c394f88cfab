//! Matrix products in `f32`, reading fp16 weights where they lie in the blob.

use super::pairs::add_product;
use super::rows::{Exit, Matrix, lines};
use super::simd::{LANES, Line, Simd, Task, unrolled, widen_line};

/// For each of `N` rows of scalars from `first` on, the sum of `lines` weighted by that row.
/// Past the last row it repeats that row, so that the caller needs no narrower version.
/// With `PAIRS` all three hold integers, as [`add_product`] takes them.
#[inline(always)]
pub(super) fn weighted_sums<S: Simd, const N: usize, const PAIRS: bool>(
    simd: S,
    scalars: Strided<'_>,
    first: usize,
    lines: &[Line],
) -> [S::Floats; N] {
    let mut rows = [&scalars.values[..0]; N];
    for (index, row) in rows.iter_mut().enumerate() {
        let start = (first + index).min(scalars.rows - 1) * scalars.stride;
        *row = &scalars.values[start..][..lines.len()];
    }
    let mut sums = [simd.splat(0.0); N];
    // Eight at a time, each scalar lies at a fixed offset, and its load costs nothing extra.
    let (eights, rest) = if S::INTERLEAVES_ROWS {
        lines.as_chunks::<8>()
    } else {
        (&[][..], lines)
    };
    let mut runs = [&[[0.0; 8]][..0]; N];
    unrolled!(index in ..N => { runs[index] = &rows[index].as_chunks().0[..eights.len()]; });
    for (eight, lines) in eights.iter().enumerate() {
        unrolled!(column in ..8 => {
            let line = simd.load(&lines[column]);
            for index in 0..N {
                sums[index] = add_product::<S, PAIRS>(simd, runs[index][eight][column], line, sums[index]);
            }
        });
    }
    for column in lines.len() - rest.len()..lines.len() {
        let line = simd.load(&lines[column]);
        for index in 0..N {
            sums[index] = add_product::<S, PAIRS>(simd, rows[index][column], line, sums[index]);
        }
    }
    sums
}

/// Rows of floats that start `stride` apart.
#[derive(Clone, Copy)]
pub(super) struct Strided<'a> {
    pub(super) values: &'a [f32],
    pub(super) stride: usize,
    pub(super) rows: usize,
}

impl<'a> Strided<'a> {
    #[inline(always)]
    pub(super) fn new(rows: &'a [Line], columns: usize) -> Self {
        let stride = lines(columns);
        Self {
            values: rows.as_flattened(),
            stride: stride * LANES,
            rows: rows.len() / stride,
        }
    }
}

/// Multiplies rows by a matrix, and adds its bias.
pub(crate) struct MultiplyF16<'a> {
    pub(crate) rows: &'a [Line],
    pub(crate) matrix: Matrix<'a>,
    /// Room for sixteen outputs' weights: a line for each column of a padded row.
    pub(crate) panel: &'a mut [Line],
    pub(crate) exit: Exit,
    pub(crate) out: &'a mut [Line],
}

impl Task for MultiplyF16<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        if const { S::FLOAT_TILE == 8 } {
            self.multiply::<S, 8>(simd);
        } else {
            self.multiply::<S, 4>(simd);
        }
    }
}

impl MultiplyF16<'_> {
    #[inline(always)]
    fn multiply<S: Simd, const TILE: usize>(self, simd: S) {
        let Self {
            rows,
            matrix,
            panel,
            exit,
            out,
        } = self;
        let rows = Strided::new(rows, matrix.inputs);
        let stride = lines(matrix.outputs);
        for block in 0..stride {
            let squares = &mut panel.as_chunks_mut::<LANES>().0[..lines(matrix.inputs)];
            for (line, target) in squares.iter_mut().enumerate() {
                let mut square = [simd.splat(0.0); LANES];
                for (lane, weights) in square.iter_mut().enumerate() {
                    *weights = widen_line(simd, matrix.row(block * LANES + lane), line);
                }
                for (target, column) in target.iter_mut().zip(&simd.transpose(square)) {
                    *target = simd.store(*column);
                }
            }
            let bias = widen_line(simd, matrix.bias, block);
            for first in (0..rows.rows).step_by(TILE) {
                let sums =
                    weighted_sums::<S, TILE, false>(simd, rows, first, &panel[..matrix.inputs]);
                unrolled!(index in ..TILE => {
                    if first + index < rows.rows {
                        let out = &mut out[(first + index) * stride + block..];
                        exit.write(simd, [simd.add(sums[index], bias)], out);
                    }
                });
            }
        }
    }
}
