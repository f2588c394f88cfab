//! A model that owns its memory, and all that every front end does around one: loading, markup,
//! threads, offsets and languages. It links no weights, which the `tagtone` crate adds.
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
//! Every offset counts bytes, and [`offsets`] converts them. The feature `threads` adds the calls
//! that use several cores.

mod answer;
mod error;
mod first_rows;
mod given;
mod inspection;
pub mod language;
pub mod markup;
mod model;
pub mod offsets;
mod router;
mod supertags;
#[cfg(feature = "threads")]
pub mod threads;
mod treebank_words;

pub use answer::{Answer, rounded};
pub use error::Error;
pub use first_rows::{FIRST_ROWS, FirstRows, usual_language};
pub use inspection::{AttendedWord, ExplainedAspect, Inspection, TaggedWord};
pub use model::{Model, Precision, Settings};
pub use router::Router;
pub use supertags::{Supertag, SupertaggedWord};
pub use tagtone_core::{Aspect, Blob, Input, Kernel, Opinion, Polarity, Target};
