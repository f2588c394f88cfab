//! The network's matrix products, and where their weights lie.

use crate::blob::{Blob, Half, Part, Shape};
use crate::kernels::{Matrix, packed_lines};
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
    Theme,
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
        let theme = blob.has_themes().then_some(Theme);
        layers.chain(
            ONCE.into_iter()
                .chain(opinions)
                .chain(theme)
                .map(|linear| (linear, 0)),
        )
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
            Theme           => (Part::Theme,    None,                     Rows(0, 1)),
        }
    }

    /// Its weights and its bias, if the blob is int8. There, either kind of cut is a run of rows.
    pub(super) fn int8_matrix<'a>(
        self,
        blob: &Blob<'a>,
        layer: usize,
    ) -> Option<(Int8Rows<'a>, &'a [Half])> {
        let (part, bias, cut) = self.source();
        let (Cut::Rows(index, parts) | Cut::Columns(index, parts)) = cut;
        let matrix = blob.int8_tensor(blob.part(part, layer))?.part(index, parts);
        let outputs = matrix.scales.len();
        let bias =
            bias.map(|part| &blob.halves(blob.part(part, layer))[index * outputs..][..outputs]);
        Some((matrix, bias.unwrap_or_default()))
    }

    /// Its inputs and outputs.
    pub(super) fn size(self, blob: &Blob<'_>) -> (usize, usize) {
        let (part, _, cut) = self.source();
        let (rows, columns) = match blob.part(part, 0).shape(blob.dimensions()) {
            Shape::Matrix(rows, columns) => (rows, columns),
            Shape::Vector(columns) => (1, columns),
        };
        match cut {
            Cut::Rows(_, parts) => (columns, rows / parts),
            Cut::Columns(_, parts) => (columns / parts, rows),
        }
    }

    /// Its weights and its bias, in a blob that is fp16.
    pub(super) fn matrix<'a>(self, blob: &Blob<'a>, layer: usize) -> Matrix<'a> {
        let ((part, bias, cut), (inputs, outputs)) = (self.source(), self.size(blob));
        let tensor = blob.part(part, layer);
        let (first_row, first_column, stride) = match cut {
            Cut::Rows(index, _) => (index * outputs, 0, inputs),
            Cut::Columns(index, parts) => (0, index * inputs, parts * inputs),
        };
        let weights = &blob.halves(tensor)[first_row * stride + first_column..];
        let bias = bias.map(|part| &blob.halves(blob.part(part, layer))[first_row..][..outputs]);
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
    starts: [usize; Theme as usize + 1],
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
            let (inputs, outputs) = linear.size(blob);
            offsets.total_lines += packed_lines(inputs, outputs);
        }
        offsets
    }

    pub(super) fn start(&self, linear: Linear, layer: usize) -> usize {
        self.starts[linear as usize] + layer * self.layer_lines
    }
}
