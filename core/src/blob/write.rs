//! Writes a blob of the latest format.

use postcard::ser_flavors::Size;

use super::contents::Contents;
use super::directory::{Directory, DirectoryWriter, Tag};
use super::format_2::{Header, OPTIONAL, headers, stage_of};
use super::layout::{ALIGNMENT, Layout, Offsets};
use super::preamble::Preamble;
use super::tensor::Tensor;
use crate::Error;
use crate::error::LATEST_FORMAT_VERSION;
use crate::numbers::Half;

const TOO_LARGE: Error = Error::Malformed("it would be larger than 4 GiB");

/// The length of two parts, each padded.
fn total(first: usize, second: usize) -> Result<usize, Error> {
    let padded = [first, second].map(|part| (part as u64).next_multiple_of(ALIGNMENT as u64));
    let total = u32::try_from(padded[0] + padded[1]).map_err(|_| TOO_LARGE)?;
    Ok(total as usize)
}

fn section_len(tag: Tag, header: &Header<'_>, offsets: &Offsets) -> Result<usize, Error> {
    let header = postcard::serialize_with_flavor(header, Size::default()).map_err(|_| TOO_LARGE)?;
    total(
        header,
        stage_of(tag).map_or(0, |stage| offsets.bytes(stage)),
    )
}

impl Contents<'_> {
    /// The length of a blob with these contents. Refuses whatever [`Blob::parse`](crate::Blob::parse)
    /// would refuse.
    pub fn blob_size(&self) -> Result<usize, Error> {
        self.size_in(Layout::F16)
    }

    /// Writes a blob at the start of `out` and gives its length, which is [`Contents::blob_size`].
    ///
    /// `values` is called for each of [`Blob::tensors`](crate::Blob::tensors) in turn, and gives
    /// exactly that tensor's numbers, row by row. They are rounded to fp16.
    pub fn write<V: IntoIterator<Item = f32>>(
        &self,
        out: &mut [u8],
        mut values: impl FnMut(Tensor) -> V,
    ) -> Result<usize, Error> {
        const MISMATCH: Error = Error::Malformed("a tensor's values do not match its shape");
        self.write_in(Layout::F16, out, |tensor, bytes| {
            let mut values = values(tensor).into_iter();
            for half in bytemuck::cast_slice_mut(bytes) {
                *half = Half::from_f32(values.next().ok_or(MISMATCH)?);
            }
            values.next().map_or(Ok(()), |_| Err(MISMATCH))
        })
    }

    pub(super) fn size_in(&self, layout: Layout) -> Result<usize, Error> {
        self.metadata.checked_tables()?;
        let offsets = Offsets::new(&self.metadata.dimensions, self.checked_heads()?.1, layout);
        let directory = Directory::end(headers(self, layout).count());
        headers(self, layout).try_fold(directory, |size, (tag, header)| {
            total(size, section_len(tag, &header, &offsets)?)
        })
    }

    /// `fill` gets each tensor in turn, and just its bytes.
    pub(super) fn write_in(
        &self,
        layout: Layout,
        out: &mut [u8],
        mut fill: impl FnMut(Tensor, &mut [u8]) -> Result<(), Error>,
    ) -> Result<usize, Error> {
        let (needed, found) = (self.size_in(layout)?, out.len());
        let blob = out
            .get_mut(..needed)
            .ok_or(Error::BufferTooSmall { needed, found })?;
        blob.fill(0);
        let (dimensions, outputs) = (&self.metadata.dimensions, self.checked_heads()?.1);
        let offsets = Offsets::new(dimensions, outputs, layout);
        let mut writer = DirectoryWriter::new(blob, headers(self, layout).count());
        for (tag, header) in headers(self, layout) {
            let length = section_len(tag, &header, &offsets)?;
            let section = writer.add(tag, !OPTIONAL.contains(&tag), length);
            let header = postcard::to_slice(&header, section).map_err(|_| TOO_LARGE)?;
            let header_end = header.len().next_multiple_of(ALIGNMENT);
            let tensors = dimensions.tensors_with(outputs);
            for tensor in tensors.filter(|tensor| Some(tensor.part.stage()) == stage_of(tag)) {
                let bytes = &mut section[header_end + offsets.start(tensor)..];
                fill(tensor, &mut bytes[..layout.bytes(tensor, dimensions)])?;
            }
        }
        Preamble::seal(blob, LATEST_FORMAT_VERSION);
        Ok(needed)
    }
}
