//! How a blob stores its tensors, and so where each lies.

use super::dimensions::Dimensions;
use super::tensor::{Outputs, PARTS, Part, Shape, Stage, Tensor};
use crate::Error;
use crate::numbers::{Half, Int8Rows};

/// Each tensor starts this many bytes, or a multiple, from the blob's start. A blob runs from any
/// address, and fastest from one that is aligned likewise.
pub const ALIGNMENT: usize = 64;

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

    /// The bytes of a tensor, without its padding.
    pub(super) fn bytes(self, tensor: Tensor, dimensions: &Dimensions) -> usize {
        match Int8Shape::of(tensor, dimensions, self) {
            Some(shape) => shape.weight_bytes() + shape.rows * size_of::<f32>(),
            None => tensor.shape(dimensions).count() * size_of::<Half>(),
        }
    }
}

/// A matrix as the int8 layout stores it: all the rows, and then their scales.
#[derive(Clone, Copy)]
pub(super) struct Int8Shape {
    /// A matrix that reads two inputs side by side is stored as its left half and then its right,
    /// so that each has scales of its own.
    pub(super) halves: usize,
    pub(super) rows: usize,
    pub(super) columns: usize,
}

impl Int8Shape {
    /// `None` for a tensor that stays fp16.
    pub(super) fn of(tensor: Tensor, dimensions: &Dimensions, layout: Layout) -> Option<Self> {
        use Part::*;
        let halves = match tensor.part {
            _ if layout == Layout::F16 => return None,
            Pieces | Lift | Qkv | Out | Up | Down | Split | KeyValue | Supertag => 1,
            Stance | Spans | Topic | Link | Theme => 1,
            Gate | Label => 2,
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

    pub(super) fn weight_bytes(self) -> usize {
        self.rows * Int8Rows::row_bytes(self.columns)
    }
}

/// Where each tensor lies among those of its stage. It follows from the sizes and the layout.
#[derive(Clone, Debug)]
pub(super) struct Offsets {
    /// Each part's start, in its first layer.
    starts: [usize; PARTS],
    layer_bytes: usize,
    stage_bytes: [usize; Stage::ALL.len()],
}

impl Offsets {
    pub(super) fn new(dimensions: &Dimensions, outputs: Outputs, layout: Layout) -> Self {
        let mut offsets = Self {
            starts: [0; PARTS],
            layer_bytes: 0,
            stage_bytes: [0; Stage::ALL.len()],
        };
        for tensor in dimensions.tensors_with(outputs) {
            let bytes = layout.bytes(tensor, dimensions).next_multiple_of(ALIGNMENT);
            let so_far = &mut offsets.stage_bytes[tensor.part.stage() as usize];
            match tensor.layer {
                0 => offsets.starts[tensor.part as usize] = *so_far,
                1 => offsets.layer_bytes += bytes,
                _ => {}
            }
            *so_far += bytes;
        }
        offsets
    }

    pub(super) fn start(&self, tensor: Tensor) -> usize {
        self.starts[tensor.part as usize] + tensor.layer * self.layer_bytes
    }

    pub(super) fn bytes(&self, stage: Stage) -> usize {
        self.stage_bytes[stage as usize]
    }
}
