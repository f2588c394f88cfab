//! The model file: all that is needed to run, read in place.
//!
//! `docs/blob-format.md` describes the bytes. [`Blob::parse`] reads them and [`Contents::write`]
//! writes them.

mod contents;
mod dimensions;
mod directory;
mod format_1;
mod format_2;
mod int8;
mod preamble;
mod tensor;
#[cfg(test)]
mod tests;
mod write;

pub use crate::numbers::Half;
pub use contents::{Contents, MAX_THEME_WIDTH, MAX_TOPICS, Metadata, OpinionHead, ThemeHead};
pub use dimensions::Dimensions;
pub use int8::Layout;
pub(crate) use tensor::Part;
pub use tensor::{Shape, Tensor};

use crate::Error;
use crate::decode::LABELS;
use crate::strings::Strings;
use crate::text::{Rules, Vocabulary};
use int8::Int8Shape;
use preamble::Preamble;
use tensor::{Offsets, Outputs, Stage};

/// The version of the format that [`Metadata::write`] writes.
pub const FORMAT_VERSION: u32 = 1;

pub use crate::error::LATEST_FORMAT_VERSION;

/// Each tensor starts this many bytes, or a multiple, from the blob's start. A blob runs from any
/// address, and fastest from one that is aligned likewise.
pub const ALIGNMENT: usize = 64;

const UNREADABLE_HEADER: Error = Error::Malformed("its header cannot be read");

fn check_labels(labels: [&str; LABELS.len()]) -> Result<(), Error> {
    (labels == LABELS)
        .then_some(())
        .ok_or(Error::Malformed("its labels are not Tagtone's seven"))
}

/// What a format's reader finds, before it is checked.
struct Parts<'a> {
    contents: Contents<'a>,
    layout: Layout,
    /// For each [`Stage`].
    tensors: [&'a [u8]; Stage::ALL.len()],
}

/// A checked model, borrowing the bytes that it was read from.
#[derive(Clone)]
pub struct Blob<'a> {
    contents: Contents<'a>,
    vocabulary: Vocabulary<'a>,
    supertags: Strings<'a>,
    topics: Strings<'a>,
    layout: Layout,
    offsets: Offsets,
    bytes: &'a [u8],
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
            FORMAT_VERSION => format_1::read(bytes),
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
            bytes,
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
        let length = tensor.shape(self.dimensions()).count() * size_of::<Half>();
        bytemuck::cast_slice(&self.bytes_from(tensor)[..length])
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
