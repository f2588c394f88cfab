//! From an export's bytes to records: it finds the format, the header and the review's column, and
//! reads dates and ratings. It opens no file and prints nothing.
//!
//! ```
//! use tagtone_exports::{Options, Reader, Record};
//!
//! let mut options = Options::default();
//! options.date = Some("day".into());
//! options.rating = Some("stars".into());
//! let (mut reader, mut records) = (Reader::new(options), Vec::<Record>::new());
//! let csv = "day;stars;review\n31/01/2024;4 stars;Great pizza\n";
//! reader.read("reviews.csv", csv.as_bytes(), &mut records)?;
//!
//! // Only a whole column shows the order of its dates, and the top of its scale.
//! let summary = reader.finish()?;
//! let day = records[0].date.and_then(|date| summary.calendar.day(date));
//! assert_eq!(day.unwrap().to_string(), "2024-01-31");
//! assert_eq!(summary.scale.stars(records[0].rating.unwrap()), 4.0);
//! assert_eq!(records[0].text, "Great pizza");
//! # Ok::<(), tagtone_exports::Error>(())
//! ```
//!
//! [`Options::finds`] has it look for the columns of dates and ratings. [`Reader::layouts`] lists
//! each file's columns, even after an error, for a user to choose among.

mod columns;
pub mod dates;
mod error;
#[doc(hidden)]
pub mod escape;
mod intake;
mod json;
mod limits;
mod lines;
mod missing;
mod names;
mod options;
pub mod ratings;
mod reader;
mod record;
mod sample;
mod summary;
mod table;
#[doc(hidden)]
pub mod wording;

pub use error::Error;
#[doc(hidden)]
pub use lines::read_settings;
#[doc(hidden)]
pub use names::same_names;
pub use options::{Delimiter, Encoding, Finds, Format, Options};
pub use reader::Reader;
pub use record::{Record, Sink, SinkError, cell_text};
pub use summary::{Layout, Note, NoteKind, Summary};
