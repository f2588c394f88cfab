//! The first bytes of every blob, whatever its format.

use xxhash_rust::xxh32::xxh32;

use crate::Error;
use crate::error::LATEST_FORMAT_VERSION;

const MAGIC: &[u8; 8] = b"TAGTONE\0";

/// The magic, then the version, the length and the checksum.
pub(super) const PREAMBLE_BYTES: usize = MAGIC.len() + 3 * size_of::<u32>();

#[derive(Clone, Copy)]
pub(super) struct Preamble {
    pub(super) version: u32,
    pub(super) length: u32,
    pub(super) checksum: u32,
}

impl Preamble {
    /// Reads the preamble that starts `bytes`.
    pub(super) fn read(bytes: &[u8]) -> Result<Self, Error> {
        if !bytes.starts_with(MAGIC) {
            return Err(Error::NotABlob);
        }
        let preamble = bytes.first_chunk::<PREAMBLE_BYTES>().ok_or(Error::Length {
            expected: PREAMBLE_BYTES,
            found: bytes.len(),
        })?;
        let fields: [[u8; 4]; 5] = bytemuck::must_cast(*preamble);
        let [_, _, version, length, checksum] = fields.map(u32::from_le_bytes);
        if !(1..=LATEST_FORMAT_VERSION).contains(&version) {
            return Err(Error::Version(version));
        }
        Ok(Self {
            version,
            length,
            checksum,
        })
    }

    /// Checks the whole blob against it.
    pub(super) fn check(self, blob: &[u8]) -> Result<(), Error> {
        let (expected, found) = (self.length as usize, blob.len());
        if expected != found {
            return Err(Error::Length { expected, found });
        }
        match blob.get(PREAMBLE_BYTES..) {
            Some(body) if xxh32(body, 0) == self.checksum => Ok(()),
            _ => Err(Error::Checksum),
        }
    }

    /// Writes the preamble of a blob whose other bytes are final.
    pub(super) fn seal(blob: &mut [u8], version: u32) {
        let length = blob.len() as u32;
        let (preamble, body) = blob.split_at_mut(PREAMBLE_BYTES);
        let fields = [version, length, xxh32(body, 0)].map(u32::to_le_bytes);
        preamble[..MAGIC.len()].copy_from_slice(MAGIC);
        preamble[MAGIC.len()..].copy_from_slice(fields.as_flattened());
    }
}
