//! Writes a blob again in the int8 layout, which runs in place from flash in half the room.

use bytemuck::cast_slice_mut;

use super::checked::Blob;
use super::layout::{Int8Shape, Layout};
use super::tensor::{Part, Tensor};
use crate::Error;
use crate::numbers::{Int8Rows, Rounding};

impl Blob<'_> {
    /// The length of this model as an int8 blob.
    pub fn packed_size(&self) -> usize {
        // One that would be too large is refused by `pack`.
        self.contents().size_in(Layout::Int8).unwrap_or(0)
    }

    /// Writes this model as an int8 blob of the latest format at the start of `out`, and gives its
    /// length. Sections that this build does not know are left out.
    pub fn pack(&self, out: &mut [u8]) -> Result<usize, Error> {
        self.contents().write_in(Layout::Int8, out, |tensor, out| {
            match Int8Shape::of(tensor, self.dimensions(), Layout::Int8) {
                Some(shape) if !self.has_int8_pairs() => self.round(tensor, shape, out),
                _ => out.copy_from_slice(self.stored(tensor)),
            }
            Ok(())
        })
    }

    fn round(&self, tensor: Tensor, shape: Int8Shape, out: &mut [u8]) {
        // An embedding is a product's input, and is rounded as every input is.
        let rounding = match tensor.part {
            Part::Pieces => Rounding::Singles,
            _ => Rounding::Pairs,
        };
        let (in_f16, in_int8) = (self.tensor(tensor), self.int8_tensor(tensor));
        let (weights, scales) = out.split_at_mut(shape.weight_bytes());
        let rows = cast_slice_mut(weights).chunks_mut(Int8Rows::row_bytes(shape.columns));
        for (row, (weights, scale)) in rows.zip(scales.as_chunks_mut().0).enumerate() {
            let in_half = shape.rows / shape.halves;
            let start = (row % in_half * shape.halves + row / in_half) * shape.columns;
            let values = (0..shape.columns).map(|column| match in_int8.map(|all| all.row(row)) {
                Some((weights, scale)) => f32::from(weights[column]) * scale,
                None => in_f16[start + column].to_f32(),
            });
            *scale = Int8Rows::quantize(values, rounding, weights);
        }
    }
}
