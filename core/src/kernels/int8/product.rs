//! What every form of the product shares: its operands, its blocks, and the scaling of its sums.

use crate::kernels::rows::{Exit, lines};
use crate::kernels::simd::{LANES, Line, Simd};

/// A line of activations in int8.
pub(crate) type QuantizedLine = [i8; LANES];

pub(super) const SCALES: usize = 0;
pub(super) const CORRECTIONS: usize = 1;
pub(super) const BIASES: usize = 2;
pub(super) const WEIGHTS: usize = 3;

pub(super) const QUADS_A_LINE: usize = LANES / 4;

pub(super) const fn quads(inputs: usize) -> usize {
    QUADS_A_LINE * lines(inputs)
}

pub(super) const fn block_lines(inputs: usize) -> usize {
    WEIGHTS + quads(inputs)
}

/// How a product's inputs are held.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Signed,
    /// With 128 added to each byte, for an instruction that reads them as unsigned.
    Offset,
    /// Mostly zero. For packed weights, as [`Compact`] leaves them.
    Sparse,
}

impl Form {
    /// The fastest for a register tile, given whether the inputs come from a ReLU and [`Simd::UNSIGNED`].
    pub(crate) fn best(is_rectified: bool, is_unsigned: bool) -> Self {
        match (is_rectified, is_unsigned) {
            (true, _) => Self::Sparse,
            (false, true) => Self::Offset,
            (false, false) => Self::Signed,
        }
    }
}

/// Multiplies quantised rows by a packed matrix, and adds its bias.
pub(crate) struct MultiplyInt8<'a> {
    /// The one that the kernel chose.
    pub(crate) form: Form,
    /// With room for a multiple of sixteen rows.
    pub(crate) quantized: &'a [QuantizedLine],
    /// For [`Form::Sparse`].
    pub(crate) places: &'a [u16],
    /// One for each row.
    pub(crate) scales: &'a [f32],
    pub(crate) packed: &'a [Line],
    pub(crate) inputs: usize,
    pub(crate) outputs: usize,
    pub(crate) exit: Exit,
    pub(crate) out: &'a mut [Line],
}

/// Some blocks that lie side by side, cut to one length so that they need no bounds checks.
#[derive(Clone, Copy)]
pub(super) struct Panel<'a, const BLOCKS: usize> {
    pub(super) first_block: usize,
    pub(super) headers: [&'a [Line; WEIGHTS]; BLOCKS],
    pub(super) weights: [&'a [Line]; BLOCKS],
}

impl<'a> MultiplyInt8<'a> {
    #[inline(always)]
    pub(super) fn panel<const BLOCKS: usize>(&self, first_block: usize) -> Panel<'a, BLOCKS> {
        let mut panel = Panel {
            first_block,
            headers: [&[[0.0; LANES]; WEIGHTS]; BLOCKS],
            weights: [&[]; BLOCKS],
        };
        for block in 0..BLOCKS {
            let lines = &self.packed[(first_block + block) * block_lines(self.inputs)..];
            panel.headers[block] = &lines.as_chunks().0[0];
            panel.weights[block] = &lines[WEIGHTS..][..quads(self.inputs)];
        }
        panel
    }

    /// Scales one row's sums, adds the biases and writes the results.
    #[inline(always)]
    pub(super) fn finish<S: Simd, const BLOCKS: usize>(
        &mut self,
        simd: S,
        panel: &Panel<'_, BLOCKS>,
        row: usize,
        sums: [S::Sums; BLOCKS],
    ) {
        let results = panel.scaling(simd).apply(simd, self.scales[row], sums);
        let out = &mut self.out[row * lines(self.outputs) + panel.first_block..];
        self.exit.write(simd, results, out);
    }
}

/// A panel's scales and biases.
pub(super) struct Scaling<S: Simd, const BLOCKS: usize>([[S::Floats; 2]; BLOCKS]);

impl<S: Simd, const BLOCKS: usize> Scaling<S, BLOCKS> {
    #[inline(always)]
    pub(super) fn apply(
        &self,
        simd: S,
        row_scale: f32,
        sums: [S::Sums; BLOCKS],
    ) -> [S::Floats; BLOCKS] {
        let mut results = [simd.splat(row_scale); BLOCKS];
        for block in 0..BLOCKS {
            let [scale, bias] = self.0[block];
            results[block] = simd.mul_add(
                simd.to_floats(sums[block]),
                simd.mul(results[block], scale),
                bias,
            );
        }
        results
    }
}

impl<const BLOCKS: usize> Panel<'_, BLOCKS> {
    #[inline(always)]
    pub(super) fn scaling<S: Simd>(&self, simd: S) -> Scaling<S, BLOCKS> {
        let mut loaded = [[simd.splat(0.0); 2]; BLOCKS];
        for block in 0..BLOCKS {
            loaded[block] = [
                simd.load(&self.headers[block][SCALES]),
                simd.load(&self.headers[block][BIASES]),
            ];
        }
        Scaling(loaded)
    }

    /// The weights outgrow a core's own caches. Those that are needed next, in this matrix or the one
    /// after it, lie just past these.
    #[inline(always)]
    pub(super) fn next(&self) -> core::ops::Range<*const Line> {
        let end = self.weights[BLOCKS - 1].as_ptr_range().end;
        end..end.wrapping_add(BLOCKS * (WEIGHTS + self.weights[0].len()))
    }
}
