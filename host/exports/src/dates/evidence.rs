//! What a whole column shows of the order of its dates, and how many reviews it leaves undated.

use chrono::NaiveDate;

use super::{Calendar, Cell, Order, Period, Reading};
use crate::Error;
use crate::wording::{counted, grouped};

const ORDERS: [(Order, &str); 3] = [
    (Order::Dmy, "day"),
    (Order::Mdy, "month"),
    (Order::Ymd, "year"),
];

/// Each string describes the first cell of its kind.
#[derive(Debug, Default)]
pub struct Evidence {
    /// For each order, a date that cannot be in it, and an order that it can be in.
    ruled_out: [Option<(String, usize)>; 3],
    /// For the month first and for the year first, a date that differs with the day first.
    differs: [Option<String>; 2],
    /// For each order, the first and last day.
    ranges: [Option<(NaiveDate, NaiveDate)>; 3],
    grain: Option<Period>,
    empty: u64,
    placeholders: (u64, Option<String>),
    relative: (u64, Option<String>),
}

impl Evidence {
    pub fn weigh(&mut self, cell: Cell, describe: impl Fn() -> String) {
        let (count, first) = match cell {
            Cell::Dated(reading, grain) => return self.weigh_date(reading, grain, describe),
            Cell::Empty => return self.empty += 1,
            Cell::Placeholder => &mut self.placeholders,
            Cell::Relative => &mut self.relative,
        };
        *count += 1;
        first.get_or_insert_with(describe);
    }

    fn weigh_date(&mut self, Reading(days): Reading, grain: Period, describe: impl Fn() -> String) {
        self.grain = Some(self.grain.map_or(grain, |finest| finest.min(grain)));
        let possible = days.iter().position(Option::is_some).unwrap_or_default();
        for (index, day) in days.into_iter().enumerate() {
            let Some(day) = day else {
                self.ruled_out[index].get_or_insert_with(|| (describe(), possible));
                continue;
            };
            let (first, last) = self.ranges[index].unwrap_or((day, day));
            self.ranges[index] = Some((first.min(day), last.max(day)));
            if index > 0 && days[0] != Some(day) {
                self.differs[index - 1].get_or_insert_with(&describe);
            }
        }
    }

    /// Fails once the dates so far fit no one order.
    pub fn check(&self) -> Result<(), Error> {
        if let [Some((one, one_order)), Some(_), Some(_)] = &self.ruled_out
            && let Some((other, other_order)) = &self.ruled_out[*one_order]
        {
            return Err(Error::new(format!(
                "the date {other} has the {} first, but the date {one} has the {} first; --date-order names the right order",
                ORDERS[*other_order].1, ORDERS[*one_order].1
            )));
        }
        Ok(())
    }

    pub fn calendar(&self) -> Result<Calendar, Error> {
        self.check()?;
        let is_open = |index: usize| self.ruled_out[index].is_none();
        let order = (0..ORDERS.len())
            .find(|&index| is_open(index))
            .unwrap_or_default();
        // Most dates such as 15/02/24 could have the year first too. That order is rare, so it is a
        // rival only where it puts the dates closer together.
        let span = |index: usize| self.ranges[index].map(|(first, last)| last - first);
        let year_is_rival = order < 2 && is_open(2) && span(2) < span(order);
        let (rivals, date) = match &self.differs {
            [_, Some(date)] if year_is_rival => (
                "the year first or last: pass --date-order ymd, dmy or mdy",
                date,
            ),
            [Some(date), _] if is_open(0) && is_open(1) => (
                "the day or the month first: pass --date-order dmy or --date-order mdy",
                date,
            ),
            _ => {
                return Ok(Calendar {
                    order: ORDERS[order].0,
                    grain: self.grain.unwrap_or_default(),
                    is_in_doubt: false,
                });
            }
        };
        Err(Error::new(format!("the date {date} could have {rivals}")))
    }

    /// Why reviews are undated.
    pub fn warnings(&self) -> Vec<String> {
        let outcome = match self.grain {
            Some(_) => "left out of the trend",
            None => "there is no trend",
        };
        let kinds = [
            (&self.placeholders, "a placeholder for a date"),
            (&self.relative, "only a relative date"),
        ];
        let describe = |((count, first), kind): (&(u64, Option<String>), &str)| {
            let (reviews, first) = (counted(*count, "review"), first.as_ref()?);
            Some(format!(
                "{reviews} with {kind}, such as {first}: counted as undated, and {outcome}"
            ))
        };
        let mut warnings: Vec<_> = kinds.into_iter().filter_map(describe).collect();
        if self.empty > 0 && self.grain.is_none() && warnings.is_empty() {
            let rows = grouped(self.empty);
            warnings.push(format!(
                "the column of dates is empty in every row ({rows}), so {outcome}"
            ));
        }
        warnings
    }
}
