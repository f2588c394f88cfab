//! From text to the model's input: sentences, words, then WordPiece ids.
//!
//! Every position is a byte range of the text that was passed in.

mod characters;
mod ending;
mod fold;
mod form;
mod glue;
mod rules;
mod sentences;
mod vocabulary;
mod words;

pub use fold::Case;
#[doc(hidden)]
pub use fold::{ACCENT, folded, has_accent};
pub use form::Form;
pub use rules::Rules;
pub use sentences::Sentences;
pub use vocabulary::{EncodedWord, MAX_WORD_PIECES, Vocabulary};
pub use words::Words;
