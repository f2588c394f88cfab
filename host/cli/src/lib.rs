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
//! This crate loads models and keeps their memory. `tagtone-core` does the work, and needs neither
//! `std` nor a heap. Every offset counts bytes.

mod error;
mod inspection;
pub mod markup;
mod model;

pub use error::Error;
pub use inspection::{AttendedWord, ExplainedAspect, Inspection, TaggedWord};
pub use model::{Model, Precision, Settings};
pub use tagtone_core::{Aspect, Blob, Input, Kernel, Polarity};
