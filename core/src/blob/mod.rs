//! The model file: all that is needed to run, read in place.
//!
//! `docs/blob-format.md` describes the bytes. [`Blob::parse`] reads them and [`Contents::write`]
//! writes them.

mod checked;
mod contents;
mod dimensions;
mod directory;
mod format_1;
mod format_2;
mod layout;
mod pack;
mod preamble;
mod tensor;
#[cfg(test)]
mod tests;
mod write;

pub use crate::error::LATEST_FORMAT_VERSION;
pub use crate::numbers::Half;
pub use checked::Blob;
pub use contents::{Contents, MAX_THEME_WIDTH, MAX_TOPICS, Metadata, OpinionHead, ThemeHead};
pub use dimensions::Dimensions;
pub use layout::{ALIGNMENT, Layout};
pub(crate) use tensor::Part;
pub use tensor::{Shape, Tensor};
