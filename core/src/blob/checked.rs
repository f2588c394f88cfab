//! A blob that has been read and checked.

use super::contents::{Contents, Metadata, Parts};
use super::dimensions::Dimensions;
use super::layout::{Int8Shape, Layout, Offsets};
use super::preamble::Preamble;
use super::tensor::{Outputs, Part, Stage, Tensor};
use super::{format_1, format_2};
use crate::Error;
use crate::numbers::{Half, Int8Rows};
use crate::strings::Strings;
use crate::text::{Rules, Vocabulary};

/// A checked model, borrowing the bytes that it was read from.
#[derive(Clone)]
pub struct Blob<'a> {
    contents: Contents<'a>,
    vocabulary: Vocabulary<'a>,
    supertags: Strings<'a>,
    topics: Strings<'a>,
    layout: Layout,
    offsets: Offsets,
    /// For each [`Stage`].
    tensors: [&'a [u8]; Stage::ALL.len()],
    preamble: Preamble,
}

impl<'a> Blob<'a> {
    /// Checks and reads a blob that fills `bytes` exactly. Nothing is copied.
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        let preamble = Preamble::read(bytes)?;
        preamble.check(bytes)?;
        let Parts {
            contents,
            layout,
            tensors,
        } = match preamble.version {
            1 => format_1::read(bytes),
            _ => format_2::read(bytes),
        }?;
        let (vocabulary, supertags) = contents.metadata.checked_tables()?;
        let (topics, outputs) = contents.checked_heads()?;
        let offsets = Offsets::new(&contents.metadata.dimensions, outputs, layout);
        if tensors.map(<[u8]>::len) != Stage::ALL.map(|stage| offsets.bytes(stage)) {
            return Err(Error::Malformed(
                "its tensors do not have the size that its dimensions give",
            ));
        }
        Ok(Self {
            contents,
            vocabulary: vocabulary.with_rules(contents.rules),
            supertags,
            topics,
            layout,
            offsets,
            tensors,
            preamble,
        })
    }

    /// Checks and reads the blob that starts `bytes`, whatever follows it, as in a flash partition.
    pub fn parse_prefix(bytes: &'a [u8]) -> Result<Self, Error> {
        let length = Preamble::read(bytes)?.length as usize;
        Self::parse(bytes.get(..length).unwrap_or(bytes))
    }

    /// Finds words faster, with a table of about [`Vocabulary::index_len`] entries in `index`.
    pub fn indexed(self, index: &'a mut [u16]) -> Self {
        Self {
            vocabulary: self.vocabulary.indexed(index),
            ..self
        }
    }

    /// The same model with no theme head, so that [`Blob::pack`] leaves that out.
    pub fn without_themes(mut self) -> Self {
        self.contents.themes = None;
        self
    }

    /// The version of its format.
    pub fn version(&self) -> u32 {
        self.preamble.version
    }

    /// Everything but the tensors.
    pub fn contents(&self) -> &Contents<'a> {
        &self.contents
    }

    /// What every blob says of its model.
    pub fn metadata(&self) -> &Metadata<'a> {
        &self.contents.metadata
    }

    /// How its text is split.
    pub fn text_rules(&self) -> Rules {
        self.contents.rules
    }

    /// The tags of the languages that it was trained on, such as `en`: none if it does not say.
    pub fn languages(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.contents.languages.split_ascii_whitespace()
    }

    /// Whether it finds opinions, and not only aspects.
    pub fn has_opinions(&self) -> bool {
        self.contents.opinions.is_some()
    }

    /// Whether it gives each opinion a theme vector.
    pub fn has_themes(&self) -> bool {
        self.contents.themes.is_some()
    }

    /// The length of its theme vectors: 0 if it gives none.
    pub fn theme_width(&self) -> usize {
        self.contents.themes.map_or(0, |head| head.width)
    }

    /// The names that [`Opinion::topic`](crate::Opinion::topic) counts: none if it finds no opinions.
    pub fn topics(&self) -> Strings<'a> {
        self.topics
    }

    /// The network's shape.
    pub fn dimensions(&self) -> &Dimensions {
        &self.metadata().dimensions
    }

    /// How the weights are stored.
    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// The word pieces.
    pub fn vocabulary(&self) -> Vocabulary<'a> {
        self.vocabulary
    }

    /// The CCG categories, in the order of the supertagger's outputs.
    pub fn supertags(&self) -> Strings<'a> {
        self.supertags
    }

    /// The blob's length in bytes.
    pub fn size(&self) -> usize {
        self.preamble.length as usize
    }

    /// The stored checksum, which also tells one model from another.
    pub fn checksum(&self) -> u32 {
        self.preamble.checksum
    }

    /// Every tensor that it has, in the order that it stores them.
    pub fn tensors(&self) -> impl Iterator<Item = Tensor> + use<> {
        self.dimensions().tensors_with(self.outputs())
    }

    /// How many numbers its tensors hold in all.
    pub fn parameters(&self) -> usize {
        self.tensors()
            .map(|tensor| tensor.shape(self.dimensions()).count())
            .sum()
    }

    /// The values of one of [`Blob::tensors`], row by row. A tensor that this model lacks is empty,
    /// and so is one that it stores as int8.
    pub fn tensor(&self, tensor: Tensor) -> &'a [Half] {
        let is_int8 = Int8Shape::of(tensor, self.dimensions(), self.layout).is_some();
        if is_int8 || !tensor.is_among(self.dimensions().layers, self.outputs()) {
            return &[];
        }
        self.halves(tensor)
    }

    /// The same, for a tensor that it is known to store as fp16.
    pub(crate) fn halves(&self, tensor: Tensor) -> &'a [Half] {
        let length = tensor.shape(self.dimensions()).count() * size_of::<Half>();
        bytemuck::cast_slice(&self.bytes_from(tensor)[..length])
    }

    /// A tensor that this blob stores as int8.
    pub(crate) fn int8_tensor(&self, tensor: Tensor) -> Option<Int8Rows<'a>> {
        let shape = Int8Shape::of(tensor, self.dimensions(), self.layout)?;
        let (weights, scales) = self.bytes_from(tensor).split_at(shape.weight_bytes());
        Some(Int8Rows {
            weights: bytemuck::cast_slice(weights),
            scales: &scales.as_chunks().0[..shape.rows],
            columns: shape.columns,
        })
    }

    /// Whether its matrices are int8 by [`Rounding::Pairs`](crate::numbers::Rounding::Pairs), as a
    /// host's kernels need them. Those of format 1 were rounded singly.
    pub(crate) fn has_int8_pairs(&self) -> bool {
        self.layout == Layout::Int8 && self.version() > 1
    }

    /// One of its tensors, by what it is for.
    pub(crate) fn part(&self, part: Part, layer: usize) -> Tensor {
        Tensor::new(part, layer, self.outputs())
    }

    fn outputs(&self) -> Outputs {
        Outputs {
            topics: self.topics.len(),
            theme_width: self.theme_width(),
        }
    }

    /// The bytes of one of its tensors.
    pub(super) fn stored(&self, tensor: Tensor) -> &'a [u8] {
        &self.bytes_from(tensor)[..self.layout.bytes(tensor, self.dimensions())]
    }

    fn bytes_from(&self, tensor: Tensor) -> &'a [u8] {
        &self.tensors[tensor.part.stage() as usize][self.offsets.start(tensor)..]
    }
}

impl core::fmt::Debug for Blob<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Blob")
            .field("name", &self.metadata().name)
            .field("dimensions", self.dimensions())
            .finish_non_exhaustive()
    }
}
