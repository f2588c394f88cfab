//! The tensors of a network: their names, shapes and order.

use core::fmt;

use super::dimensions::Dimensions;
use crate::decode::{LABELS, LINK_REACH};
use crate::text::Case;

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
    /// Its stage's [`Outputs`].
    outputs: usize,
}

/// The one size of its own that each optional head has. It is 0 for a head that a model lacks.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Outputs {
    pub(super) topics: usize,
    pub(super) theme_width: usize,
}

impl Outputs {
    fn of(self, stage: Stage) -> usize {
        match stage {
            Stage::Encoder | Stage::Aspects => 0,
            Stage::Opinions => self.topics,
            Stage::Themes => self.theme_width,
        }
    }

    pub(super) fn has(self, stage: Stage) -> bool {
        matches!(stage, Stage::Encoder | Stage::Aspects) || self.of(stage) > 0
    }
}

/// The tensors that are stored together, and run together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stage {
    Encoder,
    Aspects,
    Opinions,
    Themes,
}

impl Stage {
    pub(super) const ALL: [Self; 4] = [Self::Encoder, Self::Aspects, Self::Opinions, Self::Themes];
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
    Stance,
    StanceBias,
    Spans,
    SpansBias,
    Topic,
    TopicBias,
    Link,
    LinkBias,
    Distances,
    Theme,
}

/// A part, its name within its stage, and its shape given its stage's [`Outputs`].
type Entry = (Part, &'static str, fn(&Dimensions, usize) -> Shape);

use Shape::{Matrix, Vector};

#[rustfmt::skip]
const EMBED: &[Entry] = &[
    (Part::Pieces,            "pieces",                |d, _| Matrix(d.vocabulary, d.rank)),
    (Part::Lift,              "lift.weight",           |d, _| Matrix(d.width, d.rank)),
    (Part::Positions,         "positions",             |d, _| Matrix(d.window, d.width)),
    (Part::Cases,             "cases",                 |d, _| Matrix(Case::COUNT, d.width)),
    (Part::EmbedNorm,         "norm.weight",           |d, _| Vector(d.width)),
    (Part::EmbedNormBias,     "norm.bias",             |d, _| Vector(d.width)),
];

#[rustfmt::skip]
const LAYER: &[Entry] = &[
    (Part::MixPrevious,       "mix.previous",          |d, _| Vector(d.width)),
    (Part::MixNext,           "mix.next",              |d, _| Vector(d.width)),
    (Part::Qkv,               "qkv.weight",            |d, _| Matrix(3 * d.width, d.width)),
    (Part::QkvBias,           "qkv.bias",              |d, _| Vector(3 * d.width)),
    (Part::Slopes,            "slopes",                |d, _| Vector(d.heads)),
    (Part::Out,               "out.weight",            |d, _| Matrix(d.width, d.width)),
    (Part::OutBias,           "out.bias",              |d, _| Vector(d.width)),
    (Part::AttentionNorm,     "attention_norm.weight", |d, _| Vector(d.width)),
    (Part::AttentionNormBias, "attention_norm.bias",   |d, _| Vector(d.width)),
    (Part::Up,                "up.weight",             |d, _| Matrix(d.feed_forward, d.width)),
    (Part::UpBias,            "up.bias",               |d, _| Vector(d.feed_forward)),
    (Part::Down,              "down.weight",           |d, _| Matrix(d.width, d.feed_forward)),
    (Part::DownBias,          "down.bias",             |d, _| Vector(d.width)),
    (Part::OutputNorm,        "output_norm.weight",    |d, _| Vector(d.width)),
    (Part::OutputNormBias,    "output_norm.bias",      |d, _| Vector(d.width)),
];

#[rustfmt::skip]
const HEAD: &[Entry] = &[
    (Part::Split,             "split.weight",          |d, _| Matrix(2 * d.head_width, d.width)),
    (Part::SplitBias,         "split.bias",            |d, _| Vector(2 * d.head_width)),
    (Part::KeyValue,          "key_value.weight",      |d, _| Matrix(2 * d.head_width, d.head_width)),
    (Part::Gate,              "gate.weight",           |d, _| Matrix(d.head_width, 2 * d.head_width)),
    (Part::GateBias,          "gate.bias",             |d, _| Vector(d.head_width)),
    (Part::Label,             "label.weight",          |d, _| Matrix(LABELS.len(), 2 * d.head_width)),
    (Part::LabelBias,         "label.bias",            |_, _| Vector(LABELS.len())),
    (Part::Supertag,          "supertag.weight",       |d, _| Matrix(d.supertags, d.head_width)),
    (Part::SupertagBias,      "supertag.bias",         |d, _| Vector(d.supertags)),
];

#[rustfmt::skip]
const OPINION: &[Entry] = &[
    (Part::Stance,            "hidden.weight",         |d, _| Matrix(d.head_width, d.width)),
    (Part::StanceBias,        "hidden.bias",           |d, _| Vector(d.head_width)),
    (Part::Spans,             "label.weight",          |d, _| Matrix(2 * LABELS.len(), d.head_width)),
    (Part::SpansBias,         "label.bias",            |_, _| Vector(2 * LABELS.len())),
    (Part::Topic,             "topic.weight",          |d, topics| Matrix(topics, d.head_width)),
    (Part::TopicBias,         "topic.bias",            |_, topics| Vector(topics)),
    (Part::Link,              "link.weight",           |d, _| Matrix(2 * d.link_width(), d.width)),
    (Part::LinkBias,          "link.bias",             |d, _| Vector(2 * d.link_width())),
    (Part::Distances,         "distances",             |_, _| Vector(2 * LINK_REACH + 1)),
];

#[rustfmt::skip]
const THEME: &[Entry] = &[
    (Part::Theme,             "weight",                |d, width| Matrix(width, d.width)),
];

/// Where each table's parts start, since the tables list them in the order of their declaration.
const FIRST_OF_LAYER: usize = EMBED.len();
const FIRST_OF_HEAD: usize = FIRST_OF_LAYER + LAYER.len();
const FIRST_OF_OPINION: usize = FIRST_OF_HEAD + HEAD.len();
const FIRST_OF_THEME: usize = FIRST_OF_OPINION + OPINION.len();
pub(super) const PARTS: usize = FIRST_OF_THEME + THEME.len();

impl Part {
    fn entry(self) -> &'static Entry {
        match self as usize {
            index @ ..FIRST_OF_LAYER => &EMBED[index],
            index @ ..FIRST_OF_HEAD => &LAYER[index - FIRST_OF_LAYER],
            index @ ..FIRST_OF_OPINION => &HEAD[index - FIRST_OF_HEAD],
            index @ ..FIRST_OF_THEME => &OPINION[index - FIRST_OF_OPINION],
            index => &THEME[index - FIRST_OF_THEME],
        }
    }

    pub(super) fn stage(self) -> Stage {
        match self as usize {
            ..FIRST_OF_HEAD => Stage::Encoder,
            FIRST_OF_HEAD..FIRST_OF_OPINION => Stage::Aspects,
            FIRST_OF_OPINION..FIRST_OF_THEME => Stage::Opinions,
            _ => Stage::Themes,
        }
    }
}

impl Tensor {
    pub(super) fn new(part: Part, layer: usize, outputs: Outputs) -> Self {
        Self {
            part,
            layer,
            outputs: outputs.of(part.stage()),
        }
    }

    /// Its shape in a network of these dimensions.
    pub fn shape(self, dimensions: &Dimensions) -> Shape {
        self.part.entry().2(dimensions, self.outputs)
    }

    /// Whether a network with so many layers and outputs has it.
    pub(super) fn is_among(self, layers: usize, outputs: Outputs) -> bool {
        self.layer < layers && self.outputs == outputs.of(self.part.stage())
    }
}

impl fmt::Display for Tensor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.part.entry().1;
        match self.part as usize {
            ..FIRST_OF_LAYER => write!(f, "embed.{name}"),
            FIRST_OF_LAYER..FIRST_OF_HEAD => write!(f, "layer.{}.{name}", self.layer),
            FIRST_OF_HEAD..FIRST_OF_OPINION => write!(f, "head.{name}"),
            FIRST_OF_OPINION..FIRST_OF_THEME => write!(f, "head.opinion.{name}"),
            _ => write!(f, "head.theme.{name}"),
        }
    }
}

impl Dimensions {
    /// Every tensor of the encoder and the aspect head, in the order that a blob stores them.
    pub fn tensors(&self) -> impl Iterator<Item = Tensor> + use<> {
        self.tensors_with(Outputs::default())
    }

    /// The same, and then those of each optional head that has outputs.
    pub(super) fn tensors_with(&self, outputs: Outputs) -> impl Iterator<Item = Tensor> + use<> {
        let layers = (0..self.layers).map(|layer| (LAYER, layer));
        let heads = [HEAD, OPINION, THEME].map(|entries| (entries, 0));
        let tables = [(EMBED, 0)].into_iter().chain(layers).chain(heads);
        tables
            .flat_map(move |(entries, layer)| {
                entries
                    .iter()
                    .map(move |entry| Tensor::new(entry.0, layer, outputs))
            })
            .filter(move |tensor| outputs.has(tensor.part.stage()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_follow_the_order_of_the_parts() {
        let tables = [EMBED, LAYER, HEAD, OPINION, THEME].concat();
        for (index, (part, ..)) in tables.iter().enumerate() {
            assert_eq!(*part as usize, index, "{part:?}");
        }
    }
}
