//! CCG supertags, lexicons and derivations from any dependency treebank, by the method of
//! Brewster (2010), *Dependency Based CCG Derivation and Application*. Section numbers are his.

mod assign;
pub mod derivation;
mod derive;
mod error;
mod preprocess;
pub mod profile;
pub mod source;
mod tree;
pub mod treebank;

pub use derive::{Atoms, Derived, FALLBACK, Options, TaggedWord, supertag_treebank};
pub use error::{Error, Result};
pub use profile::Profile;
pub use source::Source;
