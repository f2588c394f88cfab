//! The int8 layout, which runs in place from flash in half the room.

use bytemuck::{cast_slice, cast_slice_mut};

use super::preamble::Preamble;
use super::tensor::{Offsets, Stage};
use super::{Blob, Dimensions, FORMAT_VERSION, Part, Shape, Tensor, format_1, format_2, write};
use crate::Error;
use crate::numbers::{Int8Rows, Rounding};

/// How a blob stores its weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// Every tensor is fp16.
    F16 = 0,
    /// The pieces' embeddings and the layers' matrices are int8, and the rest is fp16.
    Int8 = 1,
}

impl Layout {
    /// Another layout may add fields, so a header's first byte is judged before the rest is read.
    pub(super) fn of_header(header: &[u8]) -> Result<Self, Error> {
        match header.first() {
            None | Some(0) => Ok(Self::F16),
            Some(1) => Ok(Self::Int8),
            Some(&other) => Err(Error::Layout(other)),
        }
    }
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
            (Layout::Int8, Stance | Spans | Topic | Link | Theme) => 1,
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
        self.rows * Int8Rows::row_bytes(self.columns)
    }

    pub(super) fn bytes(self) -> usize {
        self.weight_bytes() + self.rows * size_of::<f32>()
    }
}

impl<'a> Blob<'a> {
    /// The length of this model as an int8 blob.
    pub fn packed_size(&self) -> usize {
        self.lay_out_packed(None)
    }

    /// Writes this model as an int8 blob at the start of `out`, and gives its length. A blob that
    /// is int8 already is copied.
    pub fn pack(&self, out: &mut [u8]) -> Result<usize, Error> {
        let blob = write::blank(out, self.packed_size())?;
        self.lay_out_packed(Some(blob));
        Preamble::seal(blob, self.version());
        Ok(blob.len())
    }

    fn lay_out_packed(&self, out: Option<&mut [u8]>) -> usize {
        let offsets = Offsets::new(self.dimensions(), self.outputs(), Layout::Int8);
        match self.version() {
            FORMAT_VERSION => format_1::pack(self, &offsets, out),
            _ => format_2::pack(self, &offsets, out),
        }
    }

    /// Writes a stage's tensors in int8, into zeroed bytes of just their size.
    pub(super) fn pack_stage(&self, stage: Stage, offsets: &Offsets, out: &mut [u8]) {
        if self.layout == Layout::Int8 {
            return out.copy_from_slice(self.tensors[stage as usize]);
        }
        for tensor in self.tensors().filter(|tensor| tensor.part.stage() == stage) {
            let (values, out) = (self.tensor(tensor), &mut out[offsets.start(tensor)..]);
            let Some(shape) = Int8Shape::of(tensor, self.dimensions(), Layout::Int8) else {
                out[..size_of_val(values)].copy_from_slice(cast_slice(values));
                continue;
            };
            // An embedding is a product's input, and is rounded as every input is.
            let rounding = if tensor.part == Part::Pieces {
                Rounding::Singles
            } else {
                self.rounding()
            };
            let half = |index| {
                values
                    .chunks(shape.columns)
                    .skip(index)
                    .step_by(shape.halves)
            };
            let (weights, scales) = out[..shape.bytes()].split_at_mut(shape.weight_bytes());
            let targets = cast_slice_mut(weights)
                .chunks_mut(Int8Rows::row_bytes(shape.columns))
                .zip(scales.as_chunks_mut().0);
            for (row, (weights, scale)) in (0..shape.halves).flat_map(half).zip(targets) {
                *scale = Int8Rows::quantize(row, rounding, weights);
            }
        }
    }

    /// How its matrices are rounded to int8, whether they are yet or not.
    pub(crate) fn rounding(&self) -> Rounding {
        if self.version() == FORMAT_VERSION {
            Rounding::Singles
        } else {
            Rounding::Pairs
        }
    }

    /// A tensor that this blob stores as int8.
    pub(crate) fn int8_tensor(&self, tensor: Tensor) -> Option<Int8Rows<'a>> {
        let shape = Int8Shape::of(tensor, self.dimensions(), self.layout)?;
        let bytes = &self.bytes_from(tensor)[..shape.bytes()];
        let (weights, scales) = bytes.split_at(shape.weight_bytes());
        Some(Int8Rows {
            weights: cast_slice(weights),
            scales: scales.as_chunks().0,
            columns: shape.columns,
        })
    }
}
