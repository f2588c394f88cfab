//! Reads reviews labelled with aspects and opinions, and scores answers against them.
//!
//! ```
//! use tagtone_corpus::{Score, parse};
//!
//! let gold = parse("Great pizza!####Great=O pizza=T-POS !=O").unwrap();
//! assert_eq!(gold[0].term(&gold[0].spans[0]), "pizza");
//!
//! let mut score = Score::default();
//! score.add(&gold[0].spans, &gold[0].spans);
//! assert_eq!(score.exact().f1, 1.0);
//! ```

mod error;
mod file;
mod formats;
mod labelled;
mod opinion_score;
mod score;
mod tokens;

pub use error::{Error, Fault, MAX_FILE_BYTES};
pub use file::{read, read_text};
pub use formats::parse;
pub use labelled::{Labelled, LabelledOpinion, Span, Supertag};
pub use opinion_score::OpinionScore;
pub use score::{Measures, Score};
pub use tokens::join_tokens;
