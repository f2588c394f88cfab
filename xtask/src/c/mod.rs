//! The C library's tasks.

pub mod examples;
pub mod header;
