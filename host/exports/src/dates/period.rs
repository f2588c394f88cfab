//! The stretches of time that dates name, and in which trends are drawn.

use chrono::{Datelike, NaiveDate, Weekday};
use serde::{Deserialize, Serialize};

/// A stretch of time. `2024-Q3` names a quarter, and is read as its first day.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Period {
    #[default]
    Day,
    /// Named by its Monday.
    Week,
    Month,
    Quarter,
    Year,
}

impl Period {
    /// Such as `month`.
    pub fn as_str(self) -> &'static str {
        ["day", "week", "month", "quarter", "year"][self as usize]
    }

    /// One that gives enough steps to show a trend, and few enough to read.
    pub fn suiting(first: NaiveDate, last: NaiveDate) -> Self {
        match (last - first).num_days() {
            ..21 => Self::Day,
            21..56 => Self::Week,
            56..1500 => Self::Month,
            1500..4500 => Self::Quarter,
            _ => Self::Year,
        }
    }

    /// The name of the period that holds a date. Names sort as their periods do.
    pub fn name(self, date: NaiveDate) -> String {
        match self {
            Self::Day => date.to_string(),
            Self::Week => date.week(Weekday::Mon).first_day().to_string(),
            Self::Month => format!("{}-{:02}", date.year(), date.month()),
            Self::Quarter => format!("{}-Q{}", date.year(), date.quarter()),
            Self::Year => date.year().to_string(),
        }
    }

    /// Every period from the one that holds `first` to the one that holds `last`.
    pub fn names(self, first: NaiveDate, last: NaiveDate) -> Vec<String> {
        let days = first.iter_days().take_while(|&day| day <= last);
        let mut names: Vec<_> = days.map(|day| self.name(day)).collect();
        names.dedup();
        names
    }
}
