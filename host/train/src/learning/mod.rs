//! Fitting a model to sentences, and asking it about others.

mod checkpoint;
pub mod fit;
mod optimizer;
pub mod predict;
pub mod stopping;
