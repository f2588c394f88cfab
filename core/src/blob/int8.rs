//! The int8 layout, which runs in place from flash in half the room.

use bytemuck::{cast_slice, cast_slice_mut};

use super::header::Preamble;
use super::tensor::Offsets;
use super::{Blob, Dimensions, Part, Shape, Tensor};
use crate::Error;
use crate::kernels::{Int8Rows, QuantizedLine, lines};

/// How a blob stores its weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// Every tensor is fp16.
    F16 = 0,
    /// The pieces' embeddings and the layers' matrices are int8, and the rest is fp16.
    Int8 = 1,
}

/// A matrix as the int8 layout stores it: all the rows, and then their scales.
#[derive(Clone, Copy)]
pub(super) struct Int8Shape {
    /// A matrix that reads two inputs side by side is stored as its left half and then its right,
    /// so that each has scales of its own.
    halves: usize,
    rows: usize,
    columns: usize,
}

impl Int8Shape {
    /// `None` for a tensor that stays fp16.
    pub(super) fn of(tensor: Tensor, dimensions: &Dimensions, layout: Layout) -> Option<Self> {
        use Part::*;
        let halves = match (layout, tensor.part) {
            (Layout::Int8, Pieces | Lift | Qkv | Out | Up | Down | Split | KeyValue | Supertag) => {
                1
            }
            (Layout::Int8, Gate | Label) => 2,
            _ => return None,
        };
        let Shape::Matrix(rows, columns) = tensor.shape(dimensions) else {
            return None;
        };
        Some(Self {
            halves,
            rows: rows * halves,
            columns: columns / halves,
        })
    }

    fn weight_bytes(self) -> usize {
        self.rows * lines(self.columns) * size_of::<QuantizedLine>()
    }

    pub(super) fn bytes(self) -> usize {
        self.weight_bytes() + self.rows * size_of::<f32>()
    }
}

impl<'a> Blob<'a> {
    /// The length of this model as an int8 blob.
    pub fn packed_size(&self) -> usize {
        self.head.len() + Offsets::new(self.dimensions(), Layout::Int8).total_bytes
    }

    /// Writes this model as an int8 blob at the start of `out`, and gives its length. A blob that
    /// is int8 already is copied.
    pub fn pack(&self, out: &mut [u8]) -> Result<usize, Error> {
        let (needed, found) = (self.packed_size(), out.len());
        let blob = out
            .get_mut(..needed)
            .ok_or(Error::BufferTooSmall { needed, found })?;
        let (head, tensors) = blob.split_at_mut(self.head.len());
        head.copy_from_slice(self.head);
        super::header::set_layout(head, Layout::Int8);
        match self.layout {
            Layout::F16 => self.pack_tensors(tensors),
            Layout::Int8 => tensors.copy_from_slice(self.tensors),
        }
        Preamble::seal(blob);
        Ok(needed)
    }

    fn pack_tensors(&self, out: &mut [u8]) {
        out.fill(0);
        let offsets = Offsets::new(self.dimensions(), Layout::Int8);
        for tensor in self.dimensions().tensors() {
            let (values, out) = (self.tensor(tensor), &mut out[offsets.start(tensor)..]);
            let Some(shape) = Int8Shape::of(tensor, self.dimensions(), Layout::Int8) else {
                out[..size_of_val(values)].copy_from_slice(cast_slice(values));
                continue;
            };
            let half = |index| {
                values
                    .chunks(shape.columns)
                    .skip(index)
                    .step_by(shape.halves)
            };
            let (weights, scales) = out[..shape.bytes()].split_at_mut(shape.weight_bytes());
            let targets = cast_slice_mut(weights)
                .chunks_mut(lines(shape.columns))
                .zip(scales.as_chunks_mut().0);
            for (row, (weights, scale)) in (0..shape.halves).flat_map(half).zip(targets) {
                *scale = Int8Rows::quantize(row, weights);
            }
        }
    }

    /// A tensor that this blob stores as int8.
    pub(crate) fn int8_tensor(&self, tensor: Tensor) -> Option<Int8Rows<'a>> {
        let shape = Int8Shape::of(tensor, self.dimensions(), self.layout)?;
        let bytes = &self.tensors[self.offsets.start(tensor)..][..shape.bytes()];
        let (weights, scales) = bytes.split_at(shape.weight_bytes());
        Some(Int8Rows {
            weights: cast_slice(weights),
            scales: scales.as_chunks().0,
            columns: shape.columns,
        })
    }
}
