//! Trains Tagtone's models with tch. The commands over it are in `bin`, and `cargo xtask` starts them with libtorch.

#![cfg(feature = "torch")]
#![expect(missing_docs, reason = "only this package's own commands use it")]

pub mod cache;
pub mod data;
pub mod finder;
pub mod finetune;
mod gpu;
pub mod hardware;
pub mod learning;
mod measure;
pub mod network;
pub mod progress;
pub mod recipe;
pub mod stages;
#[cfg(test)]
mod tests;
