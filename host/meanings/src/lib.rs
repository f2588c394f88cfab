//! What a short phrase means, as the sum of a vector for each word and each common pair of words.
//! The trainer writes a [`Table`] with this crate and the report reads it, so the two cannot drift.
//!
//! ```
//! use tagtone_meanings::{Meaning, Table, WIDTH, words};
//!
//! let axis = |at| Meaning(std::array::from_fn::<_, WIDTH, _>(|index| f32::from(index == at)));
//! let bytes = Table::write(&["late", "delayed", "rude"], &[axis(0), axis(0), axis(1)]);
//! let table = Table::parse(&bytes).unwrap();
//! let [late, delayed, rude] = ["Late!", "delayed", "rude"].map(|text| table.sum(&words(text)).unit());
//! assert!(late.dot(&delayed) > 0.99 && late.dot(&rude) < 0.01);
//! ```

mod dictionary;
mod entries;
mod meaning;
mod table;

pub use dictionary::{Dictionary, unelided};
pub use entries::{Entries, words};
pub use meaning::{Meaning, WIDTH};
pub use table::Table;
