//! Dates as exports write them. The time of day and the zone are ignored.

use anyhow::{Context, bail};
use chrono::{DateTime, Datelike, Days, NaiveDate};

use super::shortened;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// What exports write where they have no date.
const NO_DATE: [&str; 8] = ["", "-", "na", "n/a", "nan", "nat", "none", "null"];

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Order {
    /// Day, month, year.
    Dmy,
    /// Month, day, year.
    Mdy,
    /// Year, month, day.
    Ymd,
}

/// What a cell means if its column puts the day first, and if it puts the month first. At least one
/// is a date.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reading(pub [Option<NaiveDate>; 2]);

impl Reading {
    /// `None` for a cell that says that it has no date.
    pub fn parse(cell: &str, order: Option<Order>) -> anyhow::Result<Option<Self>> {
        let text = cell.trim().to_lowercase();
        if NO_DATE.contains(&&*text) {
            return Ok(None);
        }
        let dates = match text.parse() {
            Ok(number) => [from_number(number); 2],
            Err(_) => from_parts(&text, order),
        };
        let dates = dates.map(|date| date.filter(|date| (1900..2200).contains(&date.year())));
        let hint = if order.is_some() {
            " in the order that --date-order gives"
        } else {
            ", such as 2024-01-31"
        };
        let reading = dates
            .iter()
            .any(Option::is_some)
            .then_some(Some(Self(dates)));
        reading.with_context(|| format!("{:?} is not a date{hint}", shortened(cell, 60)))
    }
}

fn from_number(number: f64) -> Option<NaiveDate> {
    let whole = number as u64;
    let from_seconds = |seconds| Some(DateTime::from_timestamp(seconds as i64, 0)?.date_naive());
    match whole {
        1900..2200 if number.fract() == 0.0 => date(whole, 1, 1),
        // A spreadsheet's count of days.
        20_000..80_000 => date(1899, 12, 30)?.checked_add_days(Days::new(whole)),
        19_000_000..22_000_000 => date(whole / 10_000, whole / 100 % 100, whole % 100),
        100_000_000..10_000_000_000 => from_seconds(whole),
        100_000_000_000..10_000_000_000_000 => from_seconds(whole / 1000),
        _ => None,
    }
}

fn from_parts(text: &str, order: Option<Order>) -> [Option<NaiveDate>; 2] {
    let is_month = |word: &str, month: &&str| word.len() >= 3 && month.starts_with(word);
    let mut words = text.split(|letter: char| !letter.is_alphabetic());
    let month = words.find_map(|word| MONTHS.iter().position(|month| is_month(word, month)));
    let parts = text
        .split([' ', ',', 't', '\u{A0}'])
        .filter(|part| !part.contains(':') && !part.starts_with('+'));
    let runs: Vec<_> = parts
        .flat_map(|part| part.split(|letter: char| !letter.is_ascii_digit()))
        .filter(|run| !run.is_empty())
        .take(3)
        .collect();
    let Ok(numbers) = runs
        .iter()
        .map(|run| run.parse())
        .collect::<Result<Vec<u64>, _>>()
    else {
        return [None; 2];
    };
    let year_first = order == Some(Order::Ymd) || runs.first().is_some_and(|run| run.len() == 4);
    let only = match (month.map(|index| index as u64 + 1), &*numbers) {
        (Some(month), &[year]) if year > 999 => date(year, month, 1),
        (Some(month), &[year, day, ..]) if year_first => date(year, month, day),
        (Some(month), &[day, year, ..]) => date(year, month, day),
        (None, &[year, month] | &[month, year]) if year > 999 => date(year, month, 1),
        (None, &[year, month, day]) if year_first => date(year, month, day),
        (None, &[first, second, year]) => match order {
            None => return [date(year, second, first), date(year, first, second)],
            Some(Order::Mdy) => date(year, first, second),
            Some(_) => date(year, second, first),
        },
        _ => None,
    };
    [only; 2]
}

fn date(year: u64, month: u64, day: u64) -> Option<NaiveDate> {
    let year = match year {
        0..69 => 2000 + year,
        69..100 => 1900 + year,
        _ => year,
    };
    NaiveDate::from_ymd_opt(
        year.try_into().ok()?,
        month.try_into().ok()?,
        day.try_into().ok()?,
    )
}

/// What a column's dates show of their order. Each field describes the first date of its kind.
#[derive(Default)]
pub struct Evidence {
    day_first: Option<String>,
    month_first: Option<String>,
    ambiguous: Option<String>,
}

impl Evidence {
    pub fn weigh(
        &mut self,
        reading: Reading,
        describe: impl FnOnce() -> String,
    ) -> anyhow::Result<()> {
        let kind = match reading.0 {
            [Some(_), None] => &mut self.day_first,
            [None, Some(_)] => &mut self.month_first,
            [first, second] if first != second => &mut self.ambiguous,
            _ => return Ok(()),
        };
        kind.get_or_insert_with(describe);
        if let (Some(day_first), Some(month_first)) = (&self.day_first, &self.month_first) {
            bail!(
                "{day_first} has the day first, but {month_first} has the month first; --date-order names the right order"
            );
        }
        Ok(())
    }

    /// The index of the right date in every [`Reading`].
    pub fn verdict(&self) -> anyhow::Result<usize> {
        match self {
            Self {
                month_first: Some(_),
                ..
            } => Ok(1),
            Self {
                day_first: None,
                ambiguous: Some(date),
                ..
            } => {
                bail!(
                    "{date} could have the day or the month first: pass --date-order dmy or --date-order mdy"
                )
            }
            _ => Ok(0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_day_is_read_from_every_spelling() {
        let spellings = "2024-01-31|2024/1/31|2024-01-31T23:10:00-05:00|2024-01-31 08:00|20240131|45322|45322.75|1706700000|\
            1706700000000|31 Jan 2024|31-JAN-24|January 31st, 2024|Wed, 31 Jan 2024 10:00:00 +0000|\
            Wed Jan 31 10:00:00 +0000 2024|Reviewed in the United States on January 31, 2024";
        for cell in spellings.split('|') {
            assert_eq!(
                Reading::parse(cell, None).unwrap(),
                Some(Reading([date(2024, 1, 31); 2])),
                "{cell}"
            );
        }
    }

    #[test]
    fn an_order_is_kept_open_until_it_is_given() {
        let read = |cell, order| Reading::parse(cell, order).unwrap().unwrap().0;
        assert_eq!(read("01/02/24", None), [date(2024, 2, 1), date(2024, 1, 2)]);
        assert_eq!(read("31.01.2024", None), [date(2024, 1, 31), None]);
        assert_eq!(read("01 31, 2024", None), [None, date(2024, 1, 31)]);
        assert_eq!(
            read("01/02/24 5:00 PM", Some(Order::Mdy)),
            [date(2024, 1, 2); 2]
        );
        assert_eq!(read("01/02/24", Some(Order::Ymd)), [date(2001, 2, 24); 2]);
        assert_eq!(read("March 2024", None), [date(2024, 3, 1); 2]);
    }

    #[test]
    fn what_is_no_date_is_refused() {
        for cell in [
            "5",
            "yesterday",
            "2 weeks ago",
            "2023-02-29",
            "13/13/2024",
            "May 5",
            "inf",
            "1/2/99999999999999999999",
        ] {
            assert!(Reading::parse(cell, None).is_err(), "{cell}");
        }
        assert_eq!(Reading::parse(" N/A ", None).unwrap(), None);
    }
}
