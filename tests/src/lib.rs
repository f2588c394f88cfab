//! What the end-to-end tests share.

mod command;
mod toy;

pub use command::{Run, Sandbox};
pub use toy::{TOY, random_blob, random_text, table, toy_pieces};
