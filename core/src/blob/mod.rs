//! The model file: all that is needed to run, read in place.
//!
//! `docs/blob-format.md` describes the bytes. [`Blob::parse`] reads them and [`Metadata::write`]
//! writes them.

mod dimensions;
mod header;
mod int8;
mod tensor;
#[cfg(test)]
mod tests;
mod write;

pub use dimensions::Dimensions;
pub use int8::Layout;
pub(crate) use tensor::Part;
pub use tensor::{Half, Shape, Tensor};

use crate::Error;
use crate::decode::Calibration;
use crate::strings::Strings;
use crate::text::Vocabulary;
use header::{Header, PREAMBLE_BYTES, Preamble};
use int8::Int8Shape;
use tensor::Offsets;

/// The version of the format that this build writes.
pub const FORMAT_VERSION: u32 = 1;

/// Each tensor starts this many bytes, or a multiple, from the blob's start. A blob runs from any
/// address, and fastest from one that is aligned likewise.
pub const ALIGNMENT: usize = 64;

/// All of a blob but its tensors.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Metadata<'a> {
    /// The model's name, such as `small`.
    pub name: &'a str,
    /// Where the model came from, for people to read.
    pub provenance: &'a str,
    /// The network's shape.
    pub dimensions: Dimensions,
    /// The correction of the model's confidences.
    pub calibration: Calibration,
    /// The word pieces, as a [`Strings`] table that makes a [`Vocabulary`].
    pub vocabulary: &'a [u8],
    /// The CCG categories in the order of the supertagger's outputs, as a [`Strings`] table.
    pub supertags: &'a [u8],
}

impl<'a> Metadata<'a> {
    /// Checks the dimensions, and reads both tables and holds them to the dimensions.
    fn checked_tables(&self) -> Result<(Vocabulary<'a>, Strings<'a>), Error> {
        self.dimensions.check()?;
        let vocabulary = Strings::parse(self.vocabulary)
            .filter(|pieces| pieces.len() == self.dimensions.vocabulary)
            .and_then(Vocabulary::new)
            .ok_or(Error::Malformed(
                "its vocabulary is not a sorted table of the stated size with [UNK] in it",
            ))?;
        let supertags = Strings::parse(self.supertags)
            .filter(|supertags| supertags.len() == self.dimensions.supertags)
            .ok_or(Error::Malformed(
                "its supertags are not a table of the stated size",
            ))?;
        Ok((vocabulary, supertags))
    }
}

/// A checked model, borrowing the bytes that it was read from.
#[derive(Clone)]
pub struct Blob<'a> {
    metadata: Metadata<'a>,
    vocabulary: Vocabulary<'a>,
    supertags: Strings<'a>,
    layout: Layout,
    offsets: Offsets,
    /// All the bytes before the tensors.
    head: &'a [u8],
    tensors: &'a [u8],
    preamble: Preamble,
}

impl<'a> Blob<'a> {
    /// Checks and reads a blob that fills `bytes` exactly. Nothing is copied.
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        let (preamble, body) = Preamble::read(bytes)?;
        let (metadata, layout, after_header) = Header::read(body)?;
        let (vocabulary, supertags) = metadata.checked_tables()?;
        let offsets = Offsets::new(&metadata.dimensions, layout);
        let header_end = PREAMBLE_BYTES + body.len() - after_header.len();
        let (head, tensors) = bytes
            .split_at_checked(header_end.next_multiple_of(ALIGNMENT))
            .filter(|(_, tensors)| tensors.len() == offsets.total_bytes)
            .ok_or(Error::Malformed(
                "its tensors do not have the size that its dimensions give",
            ))?;
        Ok(Self {
            metadata,
            vocabulary,
            supertags,
            layout,
            offsets,
            head,
            tensors,
            preamble,
        })
    }

    /// Finds words faster, with a table of about [`Vocabulary::index_len`] entries in `index`.
    pub fn indexed(self, index: &'a mut [u16]) -> Self {
        Self {
            vocabulary: self.vocabulary.indexed(index),
            ..self
        }
    }

    /// Everything but the tensors.
    pub fn metadata(&self) -> &Metadata<'a> {
        &self.metadata
    }

    /// The network's shape.
    pub fn dimensions(&self) -> &Dimensions {
        &self.metadata.dimensions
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

    /// The values of one of [`Dimensions::tensors`], row by row. A tensor of a layer that this
    /// model lacks is empty, and so is one that it stores as int8.
    pub fn tensor(&self, tensor: Tensor) -> &'a [Half] {
        let is_int8 = Int8Shape::of(tensor, self.dimensions(), self.layout).is_some();
        if is_int8 || tensor.layer >= self.dimensions().layers {
            return &[];
        }
        let length = tensor.shape(self.dimensions()).count() * size_of::<Half>();
        bytemuck::cast_slice(&self.tensors[self.offsets.start(tensor)..][..length])
    }
}

impl core::fmt::Debug for Blob<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Blob")
            .field("name", &self.metadata.name)
            .field("dimensions", self.dimensions())
            .finish_non_exhaustive()
    }
}
