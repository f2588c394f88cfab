//! A model made ready to run: its blob, a kernel, and its weights in one precision.

mod forward;
mod linear;
mod pass;

pub(crate) use pass::{Explanations, Pass, PassSize, Piece, Sequence};

use crate::arena::Arena;
use crate::blob::Blob;
use crate::kernels::{Line, Pack};
use crate::{Error, Kernel};
use linear::{Linear, PackedOffsets};

/// A model that is ready to run. It is never written to, so threads can share one, each with an
/// [`Analyzer`](crate::Analyzer) of its own.
#[derive(Clone)]
pub struct Network<'a> {
    blob: Blob<'a>,
    kernel: Kernel,
    /// The matrices in int8. Without them, the blob's fp16 is used.
    packed: Option<(&'a [Line], PackedOffsets)>,
}

impl<'a> Network<'a> {
    /// Runs the blob's fp16 weights where they lie, with `f32` arithmetic. This is the reference.
    pub fn f16(blob: Blob<'a>, kernel: Kernel) -> Self {
        Self {
            blob,
            kernel,
            packed: None,
        }
    }

    /// The bytes that [`Network::int8`] needs for this blob's weights.
    pub fn int8_size(blob: &Blob<'_>) -> usize {
        let mut arena = Arena::new(&mut []);
        arena.take::<Line>(PackedOffsets::new(blob).total_lines);
        arena.needed()
    }

    /// Packs the blob's matrices into `buffer` as int8, which runs several times as fast as fp16.
    /// The buffer needs [`Network::int8_size`] bytes, at any address.
    pub fn int8(blob: Blob<'a>, kernel: Kernel, buffer: &'a mut [u8]) -> Result<Self, Error> {
        let offsets = PackedOffsets::new(&blob);
        let mut arena = Arena::new(buffer);
        let lines = arena.take(offsets.total_lines);
        arena.finish()?;
        for (linear, layer) in Linear::all(blob.dimensions().layers) {
            let matrix = linear.matrix(&blob, layer);
            let packed = &mut lines[offsets.start(linear, layer)..][..Pack::lines(&matrix)];
            kernel.run(Pack { matrix, packed });
        }
        Ok(Self {
            blob,
            kernel,
            packed: Some((lines, offsets)),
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
}

impl core::fmt::Debug for Network<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Network")
            .field("blob", &self.blob)
            .field("kernel", &self.kernel.name())
            .field("int8", &self.packed.is_some())
            .finish()
    }
}
