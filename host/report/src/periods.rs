//! The steps of a trend.

use chrono::{Datelike, NaiveDate, Weekday};
use serde::Serialize;
use tagtone_exports::dates::Grain;

/// The step of a trend.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[allow(missing_docs, reason = "the names say it all")]
#[serde(rename_all = "lowercase")]
pub enum Period {
    Day,
    /// Named by its Monday.
    Week,
    Month,
    Quarter,
    Year,
}

impl From<Grain> for Period {
    fn from(grain: Grain) -> Self {
        match grain {
            Grain::Day => Self::Day,
            Grain::Week => Self::Week,
            Grain::Month => Self::Month,
            Grain::Quarter => Self::Quarter,
            Grain::Year => Self::Year,
        }
    }
}

impl Period {
    /// Every step, the shortest first.
    pub const ALL: [Self; 5] = [
        Self::Day,
        Self::Week,
        Self::Month,
        Self::Quarter,
        Self::Year,
    ];

    /// Such as `month`.
    pub fn as_str(self) -> &'static str {
        ["day", "week", "month", "quarter", "year"][self as usize]
    }

    /// One that gives enough steps to show a trend, and few enough to read.
    pub(crate) fn suiting(first: NaiveDate, last: NaiveDate) -> Self {
        match (last - first).num_days() {
            ..21 => Self::Day,
            21..56 => Self::Week,
            56..1500 => Self::Month,
            1500..4500 => Self::Quarter,
            _ => Self::Year,
        }
    }

    /// The name of the period that holds a date. Names sort as their periods do.
    pub(crate) fn name(self, date: NaiveDate) -> String {
        match self {
            Self::Day => date.to_string(),
            Self::Week => date.week(Weekday::Mon).first_day().to_string(),
            Self::Month => format!("{}-{:02}", date.year(), date.month()),
            Self::Quarter => format!("{}-Q{}", date.year(), date.quarter()),
            Self::Year => date.year().to_string(),
        }
    }

    /// Every period from the one that holds `first` to the one that holds `last`.
    pub(crate) fn names(self, first: NaiveDate, last: NaiveDate) -> Vec<String> {
        let days = first.iter_days().take_while(|&day| day <= last);
        let mut names: Vec<_> = days.map(|day| self.name(day)).collect();
        names.dedup();
        names
    }
}
