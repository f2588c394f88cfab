//! Text and labels, from files to sentences.

pub mod corpus;
pub mod gold;
pub mod held_out;
pub mod joining;
pub mod opinions;
pub mod patterns;
pub mod recasing;
pub mod sentence;
pub mod soft_labels;
mod splicing;
pub mod stance;
pub mod swapping;
pub mod themes;
pub mod treebanks;
pub mod trees;
