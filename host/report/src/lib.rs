//! The job under every front end: from a [`Request`] and some files to a ranked answer. It prints nothing.
//!
//! ```
//! use tagtone_engine::{Model, Settings};
//! use tagtone_report::{Format, Job, Request};
//!
//! let router = Model::open("../../models/small.tagtone", Settings::default())?.into();
//! let mut job = Job::new(Request::default())?;
//! job.read("reviews.csv", "review\nThe pizza is great.".as_bytes())?;
//! while let Some(batch) = job.next_batch() {
//!     job.collect(batch.analyze(&router))?;
//! }
//! assert!(Format::FindingsCsv.write(&job.finish()?)?.contains("pizza"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The feature `threads` adds `Job::run`, which streams files of any length through every core.

mod analysis;
mod aspects;
mod collector;
mod copies;
mod counts;
mod error;
mod findings;
mod fingerprint;
mod format;
mod input;
mod job;
mod languages;
#[cfg(test)]
mod made_up;
mod own_topics;
mod page;
mod renumbering;
mod report;
mod request;
mod review;
mod rows;
mod slices;
mod spelling;
mod statistics;
#[cfg(feature = "threads")]
mod stream;
mod subjects;
mod tables;
mod terminal;
#[cfg(test)]
mod tests;
mod texts;

pub use analysis::{Analysed, Batch, clean};
pub use error::Error;
pub use format::Format;
pub use job::Job;
pub use languages::{LanguageCount, Languages};
pub use report::Report;
pub use request::{Request, Rules};
pub use rows::Row;
#[cfg(feature = "threads")]
pub use stream::{Files, stream};
pub use terminal::{TOP, terminal};
