//! What the writers of every format share.

use postcard::ser_flavors::Size;
use serde::Serialize;

use super::tensor::{Offsets, Outputs, Stage};
use super::{ALIGNMENT, Dimensions, Half, Layout, Tensor};
use crate::Error;

const TOO_LARGE: Error = Error::Malformed("it would be larger than 4 GiB");

pub(super) fn encoded_len(header: &impl Serialize) -> Result<usize, Error> {
    postcard::serialize_with_flavor(header, Size::default()).map_err(|_| TOO_LARGE)
}

/// Writes a header at the start of `out`, and gives its length.
pub(super) fn encode(header: &impl Serialize, out: &mut [u8]) -> Result<usize, Error> {
    Ok(postcard::to_slice(header, out)
        .map_err(|_| TOO_LARGE)?
        .len())
}

/// The length of a blob of these parts, each padded.
pub(super) fn total(parts: impl IntoIterator<Item = usize>) -> Result<usize, Error> {
    parts
        .into_iter()
        .try_fold(0_usize, |sum, part| {
            sum.checked_add(part.checked_next_multiple_of(ALIGNMENT)?)
        })
        .filter(|&size| u32::try_from(size).is_ok())
        .ok_or(TOO_LARGE)
}

/// The first `needed` bytes of `out`, zeroed.
pub(super) fn blank(out: &mut [u8], needed: usize) -> Result<&mut [u8], Error> {
    let found = out.len();
    let blob = out
        .get_mut(..needed)
        .ok_or(Error::BufferTooSmall { needed, found })?;
    blob.fill(0);
    Ok(blob)
}

/// Writes a stage's tensors in fp16, from the start of `out`.
pub(super) fn tensors<V: IntoIterator<Item = f32>>(
    stage: Stage,
    dimensions: &Dimensions,
    outputs: Outputs,
    out: &mut [u8],
    values: &mut impl FnMut(Tensor) -> V,
) -> Result<(), Error> {
    let offsets = Offsets::new(dimensions, outputs, Layout::F16);
    let tensors = dimensions.tensors_with(outputs);
    for tensor in tensors.filter(|tensor| tensor.part.stage() == stage) {
        let count = tensor.shape(dimensions).count();
        let bytes = &mut out[offsets.start(tensor)..][..count * size_of::<Half>()];
        let mut values = values(tensor).into_iter();
        let slots = bytemuck::cast_slice_mut(bytes).iter_mut().zip(&mut values);
        let written = slots
            .map(|(half, value)| *half = Half::from_f32(value))
            .count();
        if written < count || values.next().is_some() {
            return Err(Error::Malformed("a tensor's values do not match its shape"));
        }
    }
    Ok(())
}
