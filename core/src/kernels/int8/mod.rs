//! Matrix products in int8, with a scale for each token and for each output.
//!
//! Packed weights are a run of blocks, one for each sixteen outputs. A block is three lines (the
//! outputs' scales, their corrections for offset inputs, their biases), then a line for each quad
//! of inputs, holding that quad's weights for each output.
//!
//! Every form of the product adds the same integers, so all give the same bits.

mod dense;
mod pack;
pub(super) mod product;
mod quantize;
mod sparse;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
pub(super) mod staged;
#[cfg(any(test, target_arch = "x86_64"))]
pub(super) mod tiled;

pub(crate) use pack::{Pack, packed_lines, repack};
pub(crate) use product::{Form, MultiplyInt8, QuantizedLine};
pub(crate) use quantize::Quantize;
pub(crate) use sparse::Compact;

use super::simd::{Simd, Task};

impl Task for MultiplyInt8<'_> {
    #[inline(always)]
    fn run<S: Simd>(mut self, simd: S) {
        match self.form {
            Form::Sparse => self.multiply_sparse(simd),
            _ => self.multiply_dense(simd),
        }
    }
}
