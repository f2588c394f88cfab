//! What the end-to-end tests share.

mod command;
mod files;
mod toy;

pub use command::{Run, Sandbox};
pub use files::{gzip, utf16, xlsx};
pub use toy::{TOY, random_blob, random_text, table, toy_pieces};
