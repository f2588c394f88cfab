//! Combinatory Categorial Grammar, without allocation: categories, the rules that combine them,
//! a [`Chart`] parser, and a [`Search`] for the likeliest derivation from a supertagger's candidates.
//!
//! ```
//! use tagtone_core::ccg::{CategoryBuf, Notation};
//!
//! let parsed = CategoryBuf::parse(r"s:dcl\np/np")?;
//! let verb = parsed.as_category();
//! assert_eq!(verb.to_string(), r"(S[dcl]\NP)/NP");
//! assert_eq!(verb.display(Notation::Pmb).to_string(), r"(s:dcl\np)/np");
//! assert_eq!((verb.arity(), verb.complexity()), (2, 5));
//! # Ok::<(), tagtone_core::ccg::ParseError>(())
//! ```

mod category;
mod chart;
mod derivation;
mod features;
mod parse;
mod print;
mod rules;
mod search;
#[cfg(test)]
mod tests;
mod unary;

pub use category::{Atom, Category, CategoryBuf, Functor, MAX_SIZE, Slash};
pub use chart::{Chart, ChartError, MAX_CELL, MAX_WORDS};
pub use derivation::{Derivation, Item};
pub use features::Binding;
pub use parse::{Cause, MAX_DEPTH, ParseError};
pub use print::Notation;
pub use rules::{Crossing, Grammar, Rule};
pub use search::{Candidate, Search};
