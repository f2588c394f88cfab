//! Dates as exports write them. The time of day and the zone are ignored.

mod evidence;
mod forms;

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

pub(crate) use evidence::Evidence;
pub(crate) use forms::Cell;

/// Whether a column of these cells could be read as dates, and holds one.
pub fn are_dates<'c>(cells: impl IntoIterator<Item = &'c str>) -> bool {
    let parsed = cells.into_iter().map(|cell| Cell::parse(cell, None));
    let parsed: Result<Vec<_>, _> = parsed.collect();
    parsed.is_ok_and(|cells| cells.into_iter().any(|cell| cell.reading().is_some()))
}

/// The order of a date's numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Order {
    /// Day, month, year.
    #[default]
    Dmy,
    /// Month, day, year.
    Mdy,
    /// Year, month, day.
    Ymd,
}

/// The stretch of time that a date names. `2024-Q3` names a quarter, and is read as its first day.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Grain {
    #[default]
    Day,
    Week,
    Month,
    Quarter,
    Year,
}

/// What a cell means in each [`Order`]. In one at least it is a date.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Reading([Option<NaiveDate>; 3]);

impl From<NaiveDate> for Reading {
    fn from(day: NaiveDate) -> Self {
        Self([Some(day); 3])
    }
}

/// How a whole column's dates are to be read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Calendar {
    /// The order of those that could be read in several.
    pub order: Order,
    /// The finest among them. A trend in finer steps would show false gaps.
    pub grain: Grain,
}

impl Calendar {
    /// The day that a cell of the column means. `None` only for a cell from elsewhere.
    pub fn day(self, reading: Reading) -> Option<NaiveDate> {
        reading.0[self.order as usize]
    }
}
