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
//! [`answer`](Model::answer) also gives each [`Opinion`]: its words, its topic and
//! what it is about.
//!
//! This crate is `tagtone-engine` with the built-in models. `tagtone-core` does the work, and needs
//! neither `std` nor a heap. Every offset counts bytes.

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
mod printing;

pub use tagtone_engine::*;
