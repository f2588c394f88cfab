//! What the end-to-end tests share.

mod command;
mod files;
mod toy;

pub use command::{Run, Sandbox};
pub use files::{gzip, ods, utf16, xlsx, xlsx_merging};
pub use toy::{
    TOY, TOY_THEMES, TOY_TOPICS, random_blob, random_opinion_blob, random_text, random_theme_blob,
    table, toy_pieces,
};

/// The manual's examples in Rust.
#[cfg(doctest)]
#[doc = include_str!("../../docs/rust.md")]
#[doc = include_str!("../../docs/ccg.md")]
pub struct Manual;
