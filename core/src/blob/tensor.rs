//! The tensors of a network: their names, shapes and order.

use core::fmt;

use bytemuck::{Pod, Zeroable};
use half::f16;

use super::int8::Int8Shape;
use super::{ALIGNMENT, Dimensions, Layout};
use crate::decode::LABELS;
use crate::text::Case;

/// An IEEE half-precision number as a blob stores it: little-endian, at any address.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Half([u8; 2]);

impl Half {
    /// The nearest half-precision number.
    pub fn from_f32(value: f32) -> Self {
        Self(f16::from_f32(value).to_le_bytes())
    }

    /// The same number, exactly.
    #[inline]
    pub fn to_f32(self) -> f32 {
        f16::from_le_bytes(self.0).to_f32()
    }
}

/// The shape of a tensor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// A vector of this length.
    Vector(usize),
    /// Rows and columns, stored row by row. A layer's weights have a row for each output.
    Matrix(usize, usize),
}

impl Shape {
    /// How many numbers the tensor holds.
    pub fn count(self) -> usize {
        match self {
            Self::Vector(length) => length,
            Self::Matrix(rows, columns) => rows * columns,
        }
    }
}

/// One tensor of a network. It displays as its name, such as `layer.0.qkv.weight`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tensor {
    pub(crate) part: Part,
    /// Zero outside the encoder's layers.
    pub(crate) layer: usize,
}

/// What a tensor is for, whichever layer it is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    Pieces,
    Lift,
    Positions,
    Cases,
    EmbedNorm,
    EmbedNormBias,
    MixPrevious,
    MixNext,
    Qkv,
    QkvBias,
    Slopes,
    Out,
    OutBias,
    AttentionNorm,
    AttentionNormBias,
    Up,
    UpBias,
    Down,
    DownBias,
    OutputNorm,
    OutputNormBias,
    Split,
    SplitBias,
    KeyValue,
    Gate,
    GateBias,
    Label,
    LabelBias,
    Supertag,
    SupertagBias,
}

/// A part, its name within its stage, and its shape.
type Entry = (Part, &'static str, fn(&Dimensions) -> Shape);

use Shape::{Matrix, Vector};

#[rustfmt::skip]
const EMBED: &[Entry] = &[
    (Part::Pieces,            "pieces",                |d| Matrix(d.vocabulary, d.rank)),
    (Part::Lift,              "lift.weight",           |d| Matrix(d.width, d.rank)),
    (Part::Positions,         "positions",             |d| Matrix(d.window, d.width)),
    (Part::Cases,             "cases",                 |d| Matrix(Case::COUNT, d.width)),
    (Part::EmbedNorm,         "norm.weight",           |d| Vector(d.width)),
    (Part::EmbedNormBias,     "norm.bias",             |d| Vector(d.width)),
];

#[rustfmt::skip]
const LAYER: &[Entry] = &[
    (Part::MixPrevious,       "mix.previous",          |d| Vector(d.width)),
    (Part::MixNext,           "mix.next",              |d| Vector(d.width)),
    (Part::Qkv,               "qkv.weight",            |d| Matrix(3 * d.width, d.width)),
    (Part::QkvBias,           "qkv.bias",              |d| Vector(3 * d.width)),
    (Part::Slopes,            "slopes",                |d| Vector(d.heads)),
    (Part::Out,               "out.weight",            |d| Matrix(d.width, d.width)),
    (Part::OutBias,           "out.bias",              |d| Vector(d.width)),
    (Part::AttentionNorm,     "attention_norm.weight", |d| Vector(d.width)),
    (Part::AttentionNormBias, "attention_norm.bias",   |d| Vector(d.width)),
    (Part::Up,                "up.weight",             |d| Matrix(d.feed_forward, d.width)),
    (Part::UpBias,            "up.bias",               |d| Vector(d.feed_forward)),
    (Part::Down,              "down.weight",           |d| Matrix(d.width, d.feed_forward)),
    (Part::DownBias,          "down.bias",             |d| Vector(d.width)),
    (Part::OutputNorm,        "output_norm.weight",    |d| Vector(d.width)),
    (Part::OutputNormBias,    "output_norm.bias",      |d| Vector(d.width)),
];

#[rustfmt::skip]
const HEAD: &[Entry] = &[
    (Part::Split,             "split.weight",          |d| Matrix(2 * d.head_width, d.width)),
    (Part::SplitBias,         "split.bias",            |d| Vector(2 * d.head_width)),
    (Part::KeyValue,          "key_value.weight",      |d| Matrix(2 * d.head_width, d.head_width)),
    (Part::Gate,              "gate.weight",           |d| Matrix(d.head_width, 2 * d.head_width)),
    (Part::GateBias,          "gate.bias",             |d| Vector(d.head_width)),
    (Part::Label,             "label.weight",          |d| Matrix(LABELS.len(), 2 * d.head_width)),
    (Part::LabelBias,         "label.bias",            |_| Vector(LABELS.len())),
    (Part::Supertag,          "supertag.weight",       |d| Matrix(d.supertags, d.head_width)),
    (Part::SupertagBias,      "supertag.bias",         |d| Vector(d.supertags)),
];

const PARTS: usize = EMBED.len() + LAYER.len() + HEAD.len();

impl Part {
    /// The tables list the parts in the order of their declaration.
    fn entry(self) -> &'static Entry {
        let index = self as usize;
        match index.checked_sub(EMBED.len()) {
            None => &EMBED[index],
            Some(index) => LAYER
                .get(index)
                .unwrap_or_else(|| &HEAD[index - LAYER.len()]),
        }
    }
}

impl Tensor {
    /// Its shape in a network of these dimensions.
    pub fn shape(self, dimensions: &Dimensions) -> Shape {
        self.part.entry().2(dimensions)
    }

    fn padded_bytes(self, dimensions: &Dimensions, layout: Layout) -> usize {
        let in_f16 = self.shape(dimensions).count() * size_of::<Half>();
        let bytes = Int8Shape::of(self, dimensions, layout).map_or(in_f16, Int8Shape::bytes);
        bytes.next_multiple_of(ALIGNMENT)
    }
}

impl fmt::Display for Tensor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.part.entry().1;
        match self.part as usize {
            index if index < EMBED.len() => write!(f, "embed.{name}"),
            index if index < EMBED.len() + LAYER.len() => write!(f, "layer.{}.{name}", self.layer),
            _ => write!(f, "head.{name}"),
        }
    }
}

impl Dimensions {
    /// Every tensor that a network of these dimensions has, in the order that a blob stores them.
    pub fn tensors(&self) -> impl Iterator<Item = Tensor> + use<> {
        let stage = |entries: &'static [Entry], layer| {
            entries
                .iter()
                .map(move |&(part, ..)| Tensor { part, layer })
        };
        let layers = (0..self.layers).flat_map(move |layer| stage(LAYER, layer));
        stage(EMBED, 0).chain(layers).chain(stage(HEAD, 0))
    }
}

/// Where each tensor lies in a blob's tensor section. It follows from the dimensions and layout.
#[derive(Clone, Debug)]
pub(super) struct Offsets {
    /// Each part's start, in its first layer.
    starts: [usize; PARTS],
    layer_bytes: usize,
    pub(super) total_bytes: usize,
}

impl Offsets {
    pub(super) fn new(dimensions: &Dimensions, layout: Layout) -> Self {
        let mut offsets = Self {
            starts: [0; PARTS],
            layer_bytes: 0,
            total_bytes: 0,
        };
        for tensor in dimensions.tensors() {
            let bytes = tensor.padded_bytes(dimensions, layout);
            match tensor.layer {
                0 => offsets.starts[tensor.part as usize] = offsets.total_bytes,
                1 => offsets.layer_bytes += bytes,
                _ => {}
            }
            offsets.total_bytes += bytes;
        }
        offsets
    }

    pub(super) fn start(&self, tensor: Tensor) -> usize {
        self.starts[tensor.part as usize] + tensor.layer * self.layer_bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_follow_the_order_of_the_parts() {
        for (index, (part, ..)) in EMBED.iter().chain(LAYER).chain(HEAD).enumerate() {
            assert_eq!(*part as usize, index, "{part:?}");
        }
    }
}
