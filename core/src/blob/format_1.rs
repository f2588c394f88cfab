//! Format 1: one postcard header, then the tensors of the encoder and the aspect head.

use serde::{Deserialize, Serialize};

use super::preamble::{PREAMBLE_BYTES, Preamble};
use super::tensor::{Offsets, Outputs, Stage};
use super::write::{self, encoded_len};
use super::{
    ALIGNMENT, Blob, Contents, Dimensions, FORMAT_VERSION, Layout, Metadata, Parts, Tensor,
};
use super::{UNREADABLE_HEADER, check_labels};
use crate::Error;
use crate::decode::{Calibration, LABELS};
use crate::text::Rules;

/// The header as postcard stores it. The order of the fields is the format.
#[derive(Serialize, Deserialize)]
struct Header<'a> {
    layout: u8,
    dimensions: Dimensions,
    name: &'a str,
    provenance: &'a str,
    #[serde(borrow)]
    labels: [&'a str; LABELS.len()],
    calibration: Calibration,
    vocabulary: &'a [u8],
    supertags: &'a [u8],
}

pub(super) fn read(blob: &[u8]) -> Result<Parts<'_>, Error> {
    let body = &blob[PREAMBLE_BYTES..];
    let layout = Layout::of_header(body)?;
    let (header, rest) =
        postcard::take_from_bytes::<Header>(body).map_err(|_| UNREADABLE_HEADER)?;
    check_labels(header.labels)?;
    let Header {
        name,
        provenance,
        dimensions,
        calibration,
        vocabulary,
        supertags,
        ..
    } = header;
    dimensions.check()?;
    let header_end = (blob.len() - rest.len()).next_multiple_of(ALIGNMENT);
    let tensors = blob.get(header_end..).unwrap_or_default();
    let encoder_bytes = Offsets::new(&dimensions, Outputs::default(), layout).bytes(Stage::Encoder);
    let (encoder, aspects) = tensors.split_at(encoder_bytes.min(tensors.len()));
    let metadata = Metadata {
        name,
        provenance,
        dimensions,
        calibration,
        vocabulary,
        supertags,
    };
    Ok(Parts {
        contents: Contents::new(metadata).with_rules(Rules::V1),
        layout,
        tensors: [encoder, aspects, &[], &[]],
    })
}

/// Lays out `blob` in int8, and gives its length. With no `out`, it only measures.
pub(super) fn pack(blob: &Blob<'_>, offsets: &Offsets, out: Option<&mut [u8]>) -> usize {
    let head = &blob.bytes[..blob.size() - blob.tensors[0].len() - blob.tensors[1].len()];
    let [encoder_bytes, aspect_bytes, ..] = Stage::ALL.map(|stage| offsets.bytes(stage));
    if let Some(out) = out {
        let (new_head, tensors) = out.split_at_mut(head.len());
        new_head.copy_from_slice(head);
        new_head[PREAMBLE_BYTES] = Layout::Int8 as u8;
        let (encoder, aspects) = tensors.split_at_mut(encoder_bytes);
        blob.pack_stage(Stage::Encoder, offsets, encoder);
        blob.pack_stage(Stage::Aspects, offsets, aspects);
    }
    head.len() + encoder_bytes + aspect_bytes
}

impl<'a> Metadata<'a> {
    fn header(&self) -> Header<'a> {
        let Self {
            name,
            provenance,
            dimensions,
            calibration,
            vocabulary,
            supertags,
        } = *self;
        let (layout, labels) = (Layout::F16 as u8, LABELS);
        Header {
            layout,
            dimensions,
            name,
            provenance,
            labels,
            calibration,
            vocabulary,
            supertags,
        }
    }

    /// The length of a blob of format 1 with this metadata. Refuses whatever [`Blob::parse`] would.
    pub fn blob_size(&self) -> Result<usize, Error> {
        self.checked_tables()?;
        let offsets = Offsets::new(&self.dimensions, Outputs::default(), Layout::F16);
        write::total([
            PREAMBLE_BYTES + encoded_len(&self.header())?,
            offsets.bytes(Stage::Encoder),
            offsets.bytes(Stage::Aspects),
        ])
    }

    /// Writes a blob of format 1 at the start of `out` and gives its length, which is
    /// [`Metadata::blob_size`]. That format has no opinions: [`Contents::write`] writes the latest.
    ///
    /// `values` is called for each of [`Dimensions::tensors`] in turn, and gives exactly that
    /// tensor's numbers, row by row. They are rounded to fp16.
    pub fn write<V: IntoIterator<Item = f32>>(
        &self,
        out: &mut [u8],
        mut values: impl FnMut(Tensor) -> V,
    ) -> Result<usize, Error> {
        let blob = write::blank(out, self.blob_size()?)?;
        let header_end =
            PREAMBLE_BYTES + write::encode(&self.header(), &mut blob[PREAMBLE_BYTES..])?;
        let offsets = Offsets::new(&self.dimensions, Outputs::default(), Layout::F16);
        let mut start = header_end.next_multiple_of(ALIGNMENT);
        for stage in [Stage::Encoder, Stage::Aspects] {
            write::tensors(
                stage,
                &self.dimensions,
                Outputs::default(),
                &mut blob[start..],
                &mut values,
            )?;
            start += offsets.bytes(stage);
        }
        Preamble::seal(blob, FORMAT_VERSION);
        Ok(blob.len())
    }
}
