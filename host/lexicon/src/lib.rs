//! CCG supertags, lexicons and derivations from any dependency treebank, by the method of
//! Brewster (2010), *Dependency Based CCG Derivation and Application*. Section numbers are his.
//!
//! ```
//! use tagtone_lexicon::{Atoms, Reader, Source};
//!
//! let treebank = "1\tDogs\tdog\tNOUN\tNNS\t_\t2\tnsubj\t_\t_\n\
//!                 2\tbark\tbark\tVERB\tVBP\t_\t0\troot\t_\t_\n";
//! let source = Source::new("example.conllu", treebank);
//! assert_eq!(Reader::new(Atoms::Pos).tagged(&source)?[0][1].category, r"VB\NN");
//! assert_eq!(Reader::new(Atoms::Ccgbank).tagged(&source)?[0][1].category, r"S[dcl]\NP");
//! # Ok::<(), tagtone_lexicon::Error>(())
//! ```
//!
//! The feature `plots` adds SVG figures, and `study` adds the sentiment study of §4.2.

mod assign;
pub mod derivation;
mod derive;
mod error;
pub mod evaluate;
mod lexicon;
mod options;
mod preprocess;
pub mod profile;
mod reader;
pub mod source;
#[cfg(feature = "study")]
pub mod study;
pub mod tagged;
mod tree;
pub mod treebank;

pub use derive::{Derived, FALLBACK};
pub use error::{Error, Result};
pub use lexicon::{Entries, Lexicon};
pub use options::{Atoms, Options};
pub use profile::Profile;
pub use reader::{Notes, Reader, supertag_treebank};
pub use source::Source;
pub use tagged::TaggedWord;
