//! The networks, in tch. Teacher, supertagger and student share one layer and one head.

pub mod adapters;
mod baselines;
pub mod batch;
pub mod embedder;
pub mod head;
mod hub;
mod layer;
mod learned_pieces;
pub mod opinion_head;
pub mod parameters;
pub mod pretrained;
pub mod renewal;
pub mod sparsity;
pub mod student;
pub mod student_start;
pub mod tuned;
pub mod vocabulary;
mod xlnet;

use crate::data::sentence::Sentence;
use batch::{Batch, Pieces};
use head::{Head, System};
use parameters::Parameters;
use tch::Tensor;

/// An encoder under the paper's head, with the tokenizer that feeds it.
pub trait Model {
    fn parameters(&self) -> &Parameters;

    fn head(&self) -> Head {
        Head::Labels(System::Full)
    }

    /// The topics of its opinion head: none if it has no such head.
    fn topics(&self) -> &[String];

    /// The most pieces that it reads at once.
    fn window(&self) -> usize;

    /// The piece that stands in for one that training hides.
    fn mask_piece(&self) -> i32;

    /// `manner` tells a teacher which data set's idea of an aspect to follow.
    fn tokenize(&self, sentence: &Sentence, manner: Option<&str>) -> Pieces;

    /// A vector for each piece: `[sentences, pieces, width]`.
    fn encode(&self, batch: &Batch, dropout: f64) -> Tensor;

    /// Also each layer's hidden units, if the engine runs faster when they are zero.
    fn encode_with_units(&self, batch: &Batch, dropout: f64) -> (Tensor, Vec<Tensor>) {
        (self.encode(batch, dropout), Vec::new())
    }
}
