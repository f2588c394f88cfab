//! The heads that an encoder may have.

use serde::{Deserialize, Serialize};

/// The systems of the paper's §5.2, §6.2 and §6.3, and that of its authors' code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum System {
    /// Labels from `e` alone.
    Base,
    /// Reads each word's supertag as an input.
    Concat,
    /// The full model with no supertag decoder.
    AttentionGate,
    /// Reads each word's head, in the place of its supertag.
    Gat,
    /// The paper's own, and that of every shipped model.
    Full,
    /// Attends to all words equally.
    NoAttention,
    /// Joins `e` and `a` as they are.
    NoGate,
    /// The full model with the attention of the code that the authors released.
    Released,
}

impl System {
    pub fn is_in_paper(self) -> bool {
        self != Self::Released
    }

    pub fn decodes_supertags(self) -> bool {
        matches!(
            self,
            Self::Full | Self::NoAttention | Self::NoGate | Self::Released
        )
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Head {
    Labels(System),
    /// Its "supertag" for a word is the index of that word's head. A root heads itself.
    Parser,
}
