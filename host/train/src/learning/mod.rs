//! Fitting a model to sentences, and asking it about others.

mod checkpoint;
pub mod fit;
mod losses;
mod optimizer;
pub mod plan;
pub mod predict;
pub mod stopping;
