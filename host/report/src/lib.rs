//! From every review's opinions to a ranked answer. It opens no file of the user's and prints nothing.
//!
//! ```
//! use tagtone_engine::{Model, Settings};
//! use tagtone_exports::{Options, Reader};
//! use tagtone_report::{Collector, Criteria, Format, Rows, Setup, analyze};
//!
//! let router = Model::open("../../models/small.tagtone", Settings::default())?.into();
//! let (mut reader, mut records) = (Reader::new(Options::default()), Vec::new());
//! reader.read("reviews.csv", "review\nThe pizza is great.".as_bytes(), &mut records)?;
//!
//! let mut collector = Collector::new(Setup::default())?;
//! for analysed in analyze(&router, Rows::all(records), Criteria::default()) {
//!     collector.add(analysed)?;
//! }
//! let report = collector.finish(&reader.finish()?)?;
//! assert!(String::from_utf8(Format::Csv.write(&report)?)?.contains("pizza,1,1,0"));
//! assert!(String::from_utf8(Format::FindingsCsv.write(&report)?)?.contains("pizza"));
//! # Ok::<(), anyhow::Error>(())
//! ```

mod analysis;
mod aspects;
mod collector;
mod copies;
mod counts;
mod findings;
mod fingerprint;
mod format;
mod input;
mod languages;
#[cfg(test)]
mod made_up;
mod own_topics;
mod page;
mod periods;
mod register;
mod report;
mod review;
mod rows;
mod setup;
mod slices;
mod spelling;
mod statistics;
mod subjects;
mod tables;
mod terminal;
#[cfg(test)]
mod tests;
mod texts;

pub use analysis::{Analysed, Criteria, analyze};
pub use collector::Collector;
pub use format::Format;
pub use languages::{LanguageCount, Languages};
pub use own_topics::OwnTopics;
pub use periods::Period;
pub use report::Report;
pub use rows::{Row, Rows};
pub use setup::Setup;
pub use spelling::Merges;
pub use terminal::terminal;
