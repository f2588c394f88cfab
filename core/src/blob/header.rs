//! What comes before the tensors: a fixed preamble, then a postcard header.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh32::xxh32;

use super::{Dimensions, FORMAT_VERSION, Layout, Metadata};
use crate::Error;
use crate::decode::{Calibration, LABELS};

const MAGIC: &[u8; 8] = b"TAGTONE\0";

/// The magic, then the version, the length and the checksum.
pub(super) const PREAMBLE_BYTES: usize = MAGIC.len() + 3 * size_of::<u32>();

/// Changes the first byte of the header, in a blob that is yet to be sealed.
pub(super) fn set_layout(blob: &mut [u8], layout: Layout) {
    blob[PREAMBLE_BYTES] = layout as u8;
}

#[derive(Clone, Copy)]
pub(super) struct Preamble {
    pub(super) length: u32,
    pub(super) checksum: u32,
}

impl Preamble {
    /// Checks a whole blob against its preamble, and gives the bytes that follow it.
    pub(super) fn read(bytes: &[u8]) -> Result<(Self, &[u8]), Error> {
        let found = bytes.len();
        if !bytes.starts_with(MAGIC) {
            return Err(Error::NotABlob);
        }
        let (preamble, body) =
            bytes
                .split_first_chunk::<PREAMBLE_BYTES>()
                .ok_or(Error::Length {
                    expected: PREAMBLE_BYTES,
                    found,
                })?;
        let fields: [[u8; 4]; 5] = bytemuck::must_cast(*preamble);
        let [_, _, version, length, checksum] = fields.map(u32::from_le_bytes);
        if version != FORMAT_VERSION {
            return Err(Error::Version(version));
        }
        if length as usize != found {
            return Err(Error::Length {
                expected: length as usize,
                found,
            });
        }
        if checksum != xxh32(body, 0) {
            return Err(Error::Checksum);
        }
        Ok((Self { length, checksum }, body))
    }

    /// Writes the preamble of a blob whose other bytes are final.
    pub(super) fn seal(blob: &mut [u8]) {
        let length = blob.len() as u32;
        let (preamble, body) = blob.split_at_mut(PREAMBLE_BYTES);
        let fields = [FORMAT_VERSION, length, xxh32(body, 0)].map(u32::to_le_bytes);
        preamble[..MAGIC.len()].copy_from_slice(MAGIC);
        preamble[MAGIC.len()..].copy_from_slice(fields.as_flattened());
    }
}

/// The header as postcard stores it. The order of the fields is the format.
#[derive(Serialize, Deserialize)]
pub(super) struct Header<'a> {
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

impl<'a> Header<'a> {
    pub(super) fn new(metadata: &Metadata<'a>) -> Self {
        let Metadata {
            name,
            provenance,
            dimensions,
            calibration,
            vocabulary,
            supertags,
        } = *metadata;
        let (layout, labels) = (Layout::F16 as u8, LABELS);
        Self {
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

    /// Reads the header that starts `body`, and gives the bytes that follow it.
    pub(super) fn read(body: &'a [u8]) -> Result<(Metadata<'a>, Layout, &'a [u8]), Error> {
        // Another layout may add fields, so its tag is judged before the rest is read.
        let layout = match body.first() {
            None | Some(0) => Layout::F16,
            Some(1) => Layout::Int8,
            Some(&other) => return Err(Error::Layout(other)),
        };
        let (header, rest) = postcard::take_from_bytes::<Self>(body)
            .map_err(|_| Error::Malformed("its header cannot be read"))?;
        if header.labels != LABELS {
            return Err(Error::Malformed("its labels are not Tagtone's seven"));
        }
        let Self {
            name,
            provenance,
            dimensions,
            calibration,
            vocabulary,
            supertags,
            ..
        } = header;
        Ok((
            Metadata {
                name,
                provenance,
                dimensions,
                calibration,
                vocabulary,
                supertags,
            },
            layout,
            rest,
        ))
    }
}
