//! Writes a blob into the caller's buffer.

use postcard::ser_flavors::Size;

use super::header::{Header, PREAMBLE_BYTES, Preamble};
use super::tensor::Offsets;
use super::{ALIGNMENT, Half, Layout, Metadata, Tensor};
use crate::Error;

const TOO_LARGE: Error = Error::Malformed("it would be larger than 4 GiB");

impl Metadata<'_> {
    /// The length of a blob with this metadata. Refuses whatever [`Blob::parse`] would refuse.
    ///
    /// [`Blob::parse`]: super::Blob::parse
    pub fn blob_size(&self) -> Result<usize, Error> {
        self.checked_tables()?;
        let header_bytes = postcard::serialize_with_flavor(&Header::new(self), Size::default())
            .map_err(|_| TOO_LARGE)?;
        (PREAMBLE_BYTES + header_bytes)
            .next_multiple_of(ALIGNMENT)
            .checked_add(Offsets::new(&self.dimensions, Layout::F16).total_bytes)
            .filter(|&size| u32::try_from(size).is_ok())
            .ok_or(TOO_LARGE)
    }

    /// Writes a blob at the start of `out` and gives its length, which is [`Metadata::blob_size`].
    ///
    /// `values` is called for each of [`Dimensions::tensors`] in turn, and gives exactly that
    /// tensor's numbers, row by row. They are rounded to fp16.
    ///
    /// [`Dimensions::tensors`]: super::Dimensions::tensors
    pub fn write<V: IntoIterator<Item = f32>>(
        &self,
        out: &mut [u8],
        mut values: impl FnMut(Tensor) -> V,
    ) -> Result<usize, Error> {
        let (needed, found) = (self.blob_size()?, out.len());
        let blob = out
            .get_mut(..needed)
            .ok_or(Error::BufferTooSmall { needed, found })?;
        blob.fill(0);
        let offsets = Offsets::new(&self.dimensions, Layout::F16);
        let (header, tensors) = blob.split_at_mut(needed - offsets.total_bytes);
        postcard::to_slice(&Header::new(self), &mut header[PREAMBLE_BYTES..])
            .map_err(|_| TOO_LARGE)?;

        for tensor in self.dimensions.tensors() {
            let count = tensor.shape(&self.dimensions).count();
            let halves: &mut [Half] =
                bytemuck::cast_slice_mut(&mut tensors[offsets.start(tensor)..]);
            let mut values = values(tensor).into_iter();
            let slots = halves[..count].iter_mut().zip(&mut values);
            let written = slots
                .map(|(half, value)| *half = Half::from_f32(value))
                .count();
            if written < count || values.next().is_some() {
                return Err(Error::Malformed("a tensor's values do not match its shape"));
            }
        }
        Preamble::seal(blob);
        Ok(needed)
    }
}
