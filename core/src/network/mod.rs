//! A model made ready to run: its blob, a kernel, and its weights in one precision.

mod aspect_head;
mod encoder;
mod forward;
mod linear;
mod opinion_head;
mod pass;

pub(crate) use pass::{Explanations, Pass, PassSize, Piece, Sequence};

use crate::arena::Arena;
use crate::blob::{Blob, Layout};
use crate::kernels::{Line, MultiplyInt8, Pack};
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
    /// Reached only from here, so that a program that never packs does not link it.
    multiply: fn(Kernel, MultiplyInt8<'_>),
}

impl<'a> Network<'a> {
    /// Runs the blob's weights where they lie, whether they are fp16 or int8. An fp16 blob runs in
    /// `f32` arithmetic, and is the reference.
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

    /// The bytes that [`Network::int8`] needs for this blob's weights: none if they are int8.
    pub fn int8_size(blob: &Blob<'_>) -> usize {
        if blob.layout() == Layout::Int8 {
            return 0;
        }
        let mut arena = Arena::new(&mut []);
        arena.take::<Line>(PackedOffsets::new(blob).total_lines);
        arena.needed()
    }

    /// Packs the blob's matrices into `buffer` as int8, which runs several times as fast as fp16.
    /// The buffer needs [`Network::int8_size`] bytes, at any address.
    pub fn int8(blob: Blob<'a>, kernel: Kernel, buffer: &'a mut [u8]) -> Result<Self, Error> {
        if blob.layout() == Layout::Int8 {
            return Ok(Self::in_place(blob, kernel));
        }
        let offsets = PackedOffsets::new(&blob);
        let mut arena = Arena::new(buffer);
        let lines = arena.take(offsets.total_lines);
        arena.finish()?;
        for (linear, layer) in Linear::all(&blob) {
            let matrix = linear.matrix(&blob, layer);
            let packed = &mut lines[offsets.start(linear, layer)..][..Pack::lines(&matrix)];
            kernel.run(Pack { matrix, packed });
        }
        Ok(Self {
            blob,
            kernel,
            packed: Some(Packed {
                lines,
                offsets,
                multiply: |kernel, product| kernel.run(product),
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

    fn has_int8_blob(&self) -> bool {
        self.blob.layout() == Layout::Int8
    }

    /// A microcontroller always does, which keeps the wider form out of its flash and RAM.
    fn attends_by_row(&self) -> bool {
        cfg!(all(target_os = "none", target_pointer_width = "32")) || self.has_int8_blob()
    }

    fn is_int8(&self) -> bool {
        self.packed.is_some() || self.has_int8_blob()
    }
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
