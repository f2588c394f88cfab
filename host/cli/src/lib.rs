//! Aspect-based sentiment: reads a review and says what it praises or faults.
//!
//! ```
//! use tagtone::{Model, Settings};
//!
//! let model = Model::load("small", Settings::default())?;
//! let review = "Great pizza, rude staff.";
//! for aspect in model.analyze(review) {
//!     println!("{}: {}", &review[aspect.range()], aspect.polarity);
//! }
//! # Ok::<(), tagtone::Error>(())
//! ```
//!
//! [`answer`](tagtone_engine::Model::answer) also gives each [`Opinion`]: its words, its topic and
//! what it is about.
//!
//! This crate is `tagtone-engine` with the built-in models. `tagtone-core` does the work, and needs
//! neither `std` nor a heap. Every offset counts bytes.

mod error;
mod model;

#[cfg(feature = "command")]
#[doc(hidden)]
pub mod commands;
#[cfg(feature = "command")]
mod messages;
#[cfg(feature = "command")]
mod options;
#[cfg(feature = "command")]
mod output;
#[cfg(feature = "command")]
mod pipeline;
#[cfg(feature = "command")]
mod printing;

pub use error::Error;
pub use model::{Model, router};
pub use tagtone_engine::{
    Answer, Aspect, AttendedWord, Blob, ExplainedAspect, Input, Inspection, Kernel, Opinion,
    Polarity, Precision, Router, Settings, TaggedWord, Target, language, markup, offsets,
};
