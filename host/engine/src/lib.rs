//! A model that owns its memory, and all that every front end does around one: loading, markup,
//! threads, offsets and languages. It links no weights without the feature `built-in`.
//!
//! ```
//! use tagtone_engine::{Model, Settings};
//!
//! let model = Model::open("../../models/small.tagtone", Settings::default())?;
//! let review = "Great <b>pizza</b>!";
//! let answer = model.answer(review);
//! assert_eq!(&review[answer.aspects[0].range()], "pizza");
//! # Ok::<(), tagtone_engine::Error>(())
//! ```
//!
//! A front end makes one call, [`Router::analyze`], and shows each result by [`Analysis::present`].
//!
//! Every offset counts bytes, and [`offsets`] converts them. The feature `threads` adds the calls
//! that use several cores.

mod analysis;
mod answer;
#[cfg(feature = "built-in")]
mod built_in;
mod confidence;
mod error;
mod given;
mod inspection;
pub mod language;
pub mod markup;
mod model;
pub mod offsets;
pub mod presented;
mod router;
mod supertags;
mod themes;
#[cfg(feature = "threads")]
pub mod threads;
mod treebank_words;

pub use analysis::{Analysis, Query};
pub use answer::Answer;
#[cfg(feature = "built-in")]
pub use built_in::{built_in_names, router};
pub use confidence::{MinConfidence, rounded};
pub use error::Error;
pub use inspection::{AttendedWord, ExplainedAspect, Inspection, TaggedWord};
pub use model::{Model, Precision, Settings};
pub use router::Router;
pub use supertags::{Supertag, SupertaggedWord};
pub use tagtone_core::{Aspect, Blob, Input, Kernel, Opinion, Polarity, Target};
