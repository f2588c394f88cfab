//! A model made ready to run: its blob, a kernel, and its weights in one precision.

mod aspect_head;
mod encoder;
mod forward;
mod linear;
mod multiplier;
mod opinion_head;
mod pass;
mod theme_head;

pub(crate) use pass::{Explanations, Pass, PassSize, Piece, Sequence};
pub(crate) use theme_head::Themer;

use crate::arena::Arena;
use crate::blob::{Blob, Layout};
use crate::kernels::{
    Compact, IS_MICROCONTROLLER, Line, MultiplyInt8, Pack, RoundToPairs, packed_lines, repack,
};
use crate::{Error, Kernel};
use linear::{Linear, PackedOffsets};

/// A model that is ready to run. It is never written to, so threads can share one, each with an
/// [`Analyzer`](crate::Analyzer) of its own.
#[derive(Clone)]
pub struct Network<'a> {
    blob: Blob<'a>,
    kernel: Kernel,
    /// The matrices in int8. Without them, the blob's own are used.
    packed: Option<Packed<'a>>,
}

#[derive(Clone)]
struct Packed<'a> {
    lines: &'a [Line],
    offsets: PackedOffsets,
    /// These are reached only from here, so that a program that never packs does not link them.
    compact: fn(Kernel, Compact<'_>),
    multiply: fn(Kernel, MultiplyInt8<'_>),
}

impl<'a> Network<'a> {
    /// Runs the blob's weights where they lie, whether they are fp16 or int8. An fp16 blob runs in
    /// `f32` arithmetic, and is the reference. An int8 one has fast kernels only on Cortex-M.
    pub fn in_place(blob: Blob<'a>, kernel: Kernel) -> Self {
        let kernel = match blob.layout() {
            Layout::F16 => kernel,
            Layout::Int8 => kernel.for_int8_blobs(),
        };
        Self {
            blob,
            kernel,
            packed: None,
        }
    }

    /// The bytes that [`Network::int8`] needs for this blob's weights. It is 0 for an int8 blob on
    /// a microcontroller, and for one of format 1 anywhere, since those run where they lie.
    pub fn int8_size(blob: &Blob<'_>) -> usize {
        if stays_in_place(blob) {
            return 0;
        }
        let mut arena = Arena::new(&mut []);
        arena.take::<Line>(PackedOffsets::new(blob).total_lines);
        arena.needed()
    }

    /// Packs the blob's matrices into `buffer` as int8, which runs several times as fast as fp16.
    /// The buffer needs [`Network::int8_size`] bytes, at any address.
    pub fn int8(blob: Blob<'a>, kernel: Kernel, buffer: &'a mut [u8]) -> Result<Self, Error> {
        if stays_in_place(&blob) {
            return Ok(Self::in_place(blob, kernel));
        }
        let offsets = PackedOffsets::new(&blob);
        let mut arena = Arena::new(buffer);
        let lines = arena.take(offsets.total_lines);
        arena.finish()?;
        for (linear, layer) in Linear::all(&blob) {
            let (inputs, outputs) = linear.size(&blob);
            let packed =
                &mut lines[offsets.start(linear, layer)..][..packed_lines(inputs, outputs)];
            match linear.int8_matrix(&blob, layer) {
                Some((matrix, bias)) => repack(matrix, bias, packed),
                None => kernel.run(Pack {
                    matrix: linear.matrix(&blob, layer),
                    packed,
                }),
            }
        }
        Ok(Self {
            blob,
            kernel,
            packed: Some(Packed {
                lines,
                offsets,
                compact: |kernel, rows| kernel.run(rows),
                multiply: Kernel::multiply,
            }),
        })
    }

    /// The model.
    pub fn blob(&self) -> &Blob<'a> {
        &self.blob
    }

    /// The kernel that runs it.
    pub fn kernel(&self) -> Kernel {
        self.kernel
    }

    fn runs_int8_in_place(&self) -> bool {
        self.packed.is_none() && self.blob.layout() == Layout::Int8
    }

    /// A microcontroller always does, which keeps the wider form out of its flash and RAM.
    fn attends_by_row(&self) -> bool {
        IS_MICROCONTROLLER || self.runs_int8_in_place()
    }

    fn attends_in_pairs(&self, head_size: usize) -> bool {
        !IS_MICROCONTROLLER && self.packed.is_some() && RoundToPairs::suits(head_size)
    }

    fn is_int8(&self) -> bool {
        self.packed.is_some() || self.runs_int8_in_place()
    }
}

fn stays_in_place(blob: &Blob<'_>) -> bool {
    blob.layout() == Layout::Int8 && (IS_MICROCONTROLLER || !blob.has_int8_pairs())
}

impl core::fmt::Debug for Network<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Network")
            .field("blob", &self.blob)
            .field("kernel", &self.kernel.name())
            .field("int8", &self.is_int8())
            .finish()
    }
}
