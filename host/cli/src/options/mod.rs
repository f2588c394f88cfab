//! The options that several commands share.

mod input;
mod model;

pub use input::{Input, STANDARD_INPUT, lower_case_extension};
pub use model::{Engine, Threads, load, model_help};
