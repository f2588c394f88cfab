//! The networks, in tch. Teacher, supertagger and student share one layer and one head.

pub mod adapters;
mod baselines;
pub mod batch;
pub mod embedder;
pub mod head;
mod hub;
mod imitation;
mod layer;
mod learned_pieces;
mod model;
mod mpnet;
pub mod opinion_head;
pub mod parameters;
pub mod pretrained;
pub mod renewal;
pub mod sparsity;
pub mod student;
pub mod student_start;
pub mod systems;
pub mod theme_head;
pub mod tuned;
pub mod vocabulary;
mod xlnet;

pub use model::Model;
