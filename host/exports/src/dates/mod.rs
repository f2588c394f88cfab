//! Dates as exports write them. The time of day and the zone are ignored.

mod evidence;
mod forms;
mod period;

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

pub(crate) use evidence::Evidence;
pub(crate) use forms::Cell;
pub use period::Period;

/// The order of a date's numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Order {
    /// Day, month, year.
    #[default]
    Dmy,
    /// Month, day, year.
    Mdy,
    /// Year, month, day.
    Ymd,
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
    pub grain: Period,
    /// Whether the order is in doubt, in a column that the user did not name. No cell then has a day.
    pub(crate) is_in_doubt: bool,
}

impl Calendar {
    /// The day that a cell of the column means. `None` for a cell from elsewhere, or if the order is in doubt.
    pub fn day(self, reading: Reading) -> Option<NaiveDate> {
        reading.0[self.order as usize].filter(|_| !self.is_in_doubt)
    }
}
