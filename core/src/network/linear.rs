//! The network's matrix products, in either precision.

use super::Network;
use crate::arena::Arena;
use crate::blob::{Blob, Half, Part, Shape};
use crate::kernels::{
    Exit, LANES, Line, Matrix, MultiplyF16, MultiplyInPlace, MultiplyInt8, Pack, Quantize,
    QuantizedLine, lines,
};
use crate::numbers::Int8Rows;

/// One matrix product. Where a tensor stacks several, each is cut out, so that every result is a
/// buffer of its own and every input has its own int8 scale.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Linear {
    Key,
    Value,
    Query,
    Out,
    Up,
    Down,
    /// The paper's `s`.
    Syntax,
    SyntaxKey,
    SyntaxValue,
    /// The paper's `e`.
    Own,
    GateOfOwn,
    GateOfAttended,
    LabelOfOwn,
    LabelOfAttended,
    Supertag,
    Lift,
    /// The opinion head's `o`.
    Stance,
    LinkQuery,
    LinkKey,
    OpinionLabel,
    TargetLabel,
    Topic,
}

/// Which of how many equal parts of a matrix.
enum Cut {
    Rows(usize, usize),
    Columns(usize, usize),
}

use Linear::*;

const IN_EACH_LAYER: [Linear; 6] = [Key, Value, Query, Out, Up, Down];

#[rustfmt::skip]
const ONCE: [Linear; 10] = [
    Syntax, SyntaxKey, SyntaxValue, Own,
    GateOfOwn, GateOfAttended, LabelOfOwn, LabelOfAttended, Supertag, Lift,
];

const OF_OPINIONS: [Linear; 6] = [Stance, LinkQuery, LinkKey, OpinionLabel, TargetLabel, Topic];

impl Linear {
    /// Every product and its layer, in the order that they are packed. As far as can be it is the order
    /// in which they run, since each product prefetches what follows it.
    pub(super) fn all(blob: &Blob<'_>) -> impl Iterator<Item = (Self, usize)> + use<> {
        let layers = 0..blob.dimensions().layers;
        let layers = layers.flat_map(|layer| IN_EACH_LAYER.map(|linear| (linear, layer)));
        let opinions = blob
            .has_opinions()
            .then_some(OF_OPINIONS)
            .into_iter()
            .flatten();
        layers.chain(ONCE.into_iter().chain(opinions).map(|linear| (linear, 0)))
    }

    #[rustfmt::skip]
    fn source(self) -> (Part, Option<Part>, Cut) {
        use Cut::{Columns, Rows};
        match self {
            Query           => (Part::Qkv,      Some(Part::QkvBias),      Rows(0, 3)),
            Key             => (Part::Qkv,      Some(Part::QkvBias),      Rows(1, 3)),
            Value           => (Part::Qkv,      Some(Part::QkvBias),      Rows(2, 3)),
            Out             => (Part::Out,      Some(Part::OutBias),      Rows(0, 1)),
            Up              => (Part::Up,       Some(Part::UpBias),       Rows(0, 1)),
            Down            => (Part::Down,     Some(Part::DownBias),     Rows(0, 1)),
            Lift            => (Part::Lift,     None,                     Rows(0, 1)),
            Own             => (Part::Split,    Some(Part::SplitBias),    Rows(0, 2)),
            Syntax          => (Part::Split,    Some(Part::SplitBias),    Rows(1, 2)),
            SyntaxKey       => (Part::KeyValue, None,                     Rows(0, 2)),
            SyntaxValue     => (Part::KeyValue, None,                     Rows(1, 2)),
            GateOfOwn       => (Part::Gate,     Some(Part::GateBias),     Columns(0, 2)),
            GateOfAttended  => (Part::Gate,     None,                     Columns(1, 2)),
            LabelOfOwn      => (Part::Label,    Some(Part::LabelBias),    Columns(0, 2)),
            LabelOfAttended => (Part::Label,    None,                     Columns(1, 2)),
            Supertag        => (Part::Supertag, Some(Part::SupertagBias), Rows(0, 1)),
            Stance          => (Part::Stance,   Some(Part::StanceBias),   Rows(0, 1)),
            LinkQuery       => (Part::Link,     Some(Part::LinkBias),     Rows(0, 2)),
            LinkKey         => (Part::Link,     Some(Part::LinkBias),     Rows(1, 2)),
            OpinionLabel    => (Part::Spans,    Some(Part::SpansBias),    Rows(0, 2)),
            TargetLabel     => (Part::Spans,    Some(Part::SpansBias),    Rows(1, 2)),
            Topic           => (Part::Topic,    Some(Part::TopicBias),    Rows(0, 1)),
        }
    }

    /// Its weights and its bias, if the blob is int8. There, either kind of cut is a run of rows.
    fn int8_matrix<'a>(self, blob: &Blob<'a>, layer: usize) -> Option<(Int8Rows<'a>, &'a [Half])> {
        let (part, bias, cut) = self.source();
        let (Cut::Rows(index, parts) | Cut::Columns(index, parts)) = cut;
        let matrix = blob.int8_tensor(blob.part(part, layer))?.part(index, parts);
        let outputs = matrix.scales.len();
        let bias =
            bias.map(|part| &blob.tensor(blob.part(part, layer))[index * outputs..][..outputs]);
        Some((matrix, bias.unwrap_or_default()))
    }

    pub(super) fn matrix<'a>(self, blob: &Blob<'a>, layer: usize) -> Matrix<'a> {
        let (part, bias, cut) = self.source();
        let tensor = blob.part(part, layer);
        let (rows, stride) = match tensor.shape(blob.dimensions()) {
            Shape::Matrix(rows, columns) => (rows, columns),
            Shape::Vector(columns) => (1, columns),
        };
        let (first_row, outputs, first_column, inputs) = match cut {
            Cut::Rows(index, parts) => (index * (rows / parts), rows / parts, 0, stride),
            Cut::Columns(index, parts) => (0, rows, index * (stride / parts), stride / parts),
        };
        let weights = &blob.tensor(tensor)[first_row * stride + first_column..];
        let bias = bias.map(|part| &blob.tensor(blob.part(part, layer))[first_row..][..outputs]);
        Matrix {
            weights,
            stride,
            bias: bias.unwrap_or_default(),
            inputs,
            outputs,
        }
    }
}

/// Where each matrix lies among the packed lines.
#[derive(Clone, Debug, Default)]
pub(super) struct PackedOffsets {
    /// Each product's start, in its first layer.
    starts: [usize; IN_EACH_LAYER.len() + ONCE.len() + OF_OPINIONS.len()],
    layer_lines: usize,
    pub(super) total_lines: usize,
}

impl PackedOffsets {
    pub(super) fn new(blob: &Blob<'_>) -> Self {
        let mut offsets = Self::default();
        for (linear, layer) in Linear::all(blob) {
            if layer == 0 {
                offsets.starts[linear as usize] = offsets.total_lines;
            } else if (linear, layer) == (IN_EACH_LAYER[0], 1) {
                offsets.layer_lines = offsets.total_lines;
            }
            offsets.total_lines += Pack::lines(&linear.matrix(blob, layer));
        }
        offsets
    }

    pub(super) fn start(&self, linear: Linear, layer: usize) -> usize {
        self.starts[linear as usize] + layer * self.layer_lines
    }
}

/// Multiplies a strip of rows by the network's matrices, with the memory that its precision needs.
pub(super) struct Multiplier<'a> {
    network: &'a Network<'a>,
    quantized: &'a mut [QuantizedLine],
    scales: &'a mut [f32],
    panel: &'a mut [Line],
}

impl<'a> Multiplier<'a> {
    pub(super) fn new(network: &'a Network<'a>, strip: usize, arena: &mut Arena<'a>) -> Self {
        let d = network.blob.dimensions();
        let longest = lines(d.rank.max(d.width).max(d.feed_forward).max(d.head_width));
        let (rows, panel) = if network.packed.is_some() {
            (strip, 0)
        } else if network.has_int8_blob() {
            (strip, MultiplyInPlace::spare_lines(longest))
        } else {
            (0, longest * LANES)
        };
        let (quantized, scales) = (arena.take(rows * longest), arena.take(rows));
        Self {
            network,
            quantized,
            scales,
            panel: arena.take(panel),
        }
    }

    /// Readies rows for any number of products.
    pub(super) fn input<'i>(&'i mut self, rows: &'i [Line], columns: usize) -> Input<'i, 'a> {
        if self.network.is_int8() {
            let (quantized, scales) = (&mut *self.quantized, &mut *self.scales);
            let task = Quantize {
                rows,
                columns,
                quantized,
                scales,
            };
            match self.network.has_int8_blob() {
                true => self.network.kernel.run_in_place(task),
                false => self.network.kernel.run(task),
            }
        }
        Input {
            multiplier: self,
            rows,
            count: rows.len() / lines(columns),
        }
    }
}

/// Rows that are ready to be multiplied.
pub(super) struct Input<'i, 'a> {
    multiplier: &'i mut Multiplier<'a>,
    rows: &'i [Line],
    count: usize,
}

impl Input<'_, '_> {
    /// Writes a row of results for each row, from the start of `out`.
    pub(super) fn times(&mut self, linear: Linear, layer: usize, exit: Exit, out: &mut [Line]) {
        let Multiplier {
            network,
            quantized,
            scales,
            panel,
        } = self.multiplier;
        if let Some((matrix, bias)) = linear.int8_matrix(&network.blob, layer) {
            let (scales, spare) = (&scales[..self.count], panel);
            let product = MultiplyInPlace {
                quantized,
                scales,
                matrix,
                bias,
                spare,
                exit,
                out,
            };
            return network.kernel.run_in_place(product);
        }
        let matrix = linear.matrix(&network.blob, layer);
        match &network.packed {
            None => network.kernel.run(MultiplyF16 {
                rows: self.rows,
                matrix,
                panel,
                exit,
                out,
            }),
            Some(packed) => (packed.multiply)(
                network.kernel,
                MultiplyInt8 {
                    quantized,
                    scales: &scales[..self.count],
                    packed: &packed.lines[packed.offsets.start(linear, layer)..],
                    inputs: matrix.inputs,
                    outputs: matrix.outputs,
                    exit,
                    out,
                },
            ),
        }
    }
}
