//! Multiplies a strip of rows by the network's matrices, in whichever precision it has them.

use super::Network;
use super::linear::Linear;
use crate::arena::Arena;
use crate::kernels::{
    Compact, Exit, Form, LANES, Line, MultiplyF16, MultiplyInPlace, MultiplyInt8, Quantize,
    QuantizedLine, lines,
};

/// The memory that the products need.
pub(super) struct Multiplier<'a> {
    network: &'a Network<'a>,
    quantized: &'a mut [QuantizedLine],
    places: &'a mut [u16],
    scales: &'a mut [f32],
    panel: &'a mut [Line],
}

impl<'a> Multiplier<'a> {
    /// For `strip` rows at a time, of at most so many columns.
    pub(super) fn new(
        network: &'a Network<'a>,
        strip: usize,
        columns: usize,
        arena: &mut Arena<'a>,
    ) -> Self {
        let d = network.blob.dimensions();
        let longest = lines(columns);
        let (rows, places, panel) = if network.packed.is_some() {
            (
                strip.next_multiple_of(LANES),
                strip * Compact::places(d.feed_forward),
                0,
            )
        } else if network.runs_int8_in_place() {
            (strip, 0, MultiplyInPlace::spare_lines(longest))
        } else {
            (0, 0, longest * LANES)
        };
        Self {
            network,
            quantized: arena.take(rows * longest),
            places: arena.take(places),
            scales: arena.take(rows),
            panel: arena.take(panel),
        }
    }

    /// Readies rows for any number of products.
    pub(super) fn input<'i>(&'i mut self, rows: &'i [Line], columns: usize) -> Input<'i, 'a> {
        self.ready(rows, columns, false)
    }

    /// The same for a layer's hidden units, of which none is negative and most are zero.
    pub(super) fn hidden_input<'i>(&'i mut self, rows: &'i [Line]) -> Input<'i, 'a> {
        self.ready(rows, self.network.blob.dimensions().feed_forward, true)
    }

    fn ready<'i>(
        &'i mut self,
        rows: &'i [Line],
        columns: usize,
        is_rectified: bool,
    ) -> Input<'i, 'a> {
        let Self {
            network,
            quantized,
            places,
            scales,
            ..
        } = self;
        let (kernel, mut form) = (network.kernel, Form::Signed);
        let mut task = Quantize {
            rows,
            columns,
            is_offset: false,
            quantized,
            scales,
        };
        if network.runs_int8_in_place() {
            kernel.run_in_place(task);
            form = if is_rectified { Form::Sparse } else { form };
        } else if let Some(packed) = &network.packed {
            form = kernel.form(columns, is_rectified);
            task.is_offset = form == Form::Offset;
            match form {
                Form::Sparse => (packed.compact)(kernel, Compact { rows: task, places }),
                _ => kernel.run(task),
            }
        }
        Input {
            multiplier: self,
            rows,
            form,
            count: rows.len() / lines(columns),
        }
    }
}

/// Rows that are ready to be multiplied.
pub(super) struct Input<'i, 'a> {
    multiplier: &'i mut Multiplier<'a>,
    rows: &'i [Line],
    form: Form,
    count: usize,
}

impl Input<'_, '_> {
    /// Writes a row of results for each row, from the start of `out`.
    pub(super) fn times(&mut self, linear: Linear, layer: usize, exit: Exit, out: &mut [Line]) {
        let Multiplier {
            network,
            quantized,
            places,
            scales,
            panel,
        } = self.multiplier;
        let (kernel, blob) = (network.kernel, &network.blob);
        if let Some(packed) = &network.packed {
            let (inputs, outputs) = linear.size(blob);
            let product = MultiplyInt8 {
                form: self.form,
                quantized,
                places,
                scales: &scales[..self.count],
                packed: &packed.lines[packed.offsets.start(linear, layer)..],
                inputs,
                outputs,
                exit,
                out,
            };
            (packed.multiply)(kernel, product);
        } else if let Some((matrix, bias)) = linear.int8_matrix(blob, layer) {
            let (scales, spare) = (&scales[..self.count], panel);
            kernel.run_in_place(MultiplyInPlace {
                quantized,
                is_sparse: self.form == Form::Sparse,
                scales,
                matrix,
                bias,
                spare,
                exit,
                out,
            });
        } else {
            kernel.run(MultiplyF16 {
                rows: self.rows,
                matrix: linear.matrix(blob, layer),
                panel,
                exit,
                out,
            });
        }
    }
}
