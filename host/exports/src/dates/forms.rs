//! The forms of a date. A cell is one of them as a whole, or it is refused.

use std::sync::LazyLock;

use chrono::{DateTime, Datelike, Days, NaiveDate, NaiveTime, Weekday};
use regex_lite::{Captures, Regex};

use super::{Order, Period, Reading};
use crate::Error;
use crate::missing::is_missing;
use crate::wording::shortened;

#[rustfmt::skip]
const MONTHS: [&str; 12] = [
    "january", "february", "march", "april", "may", "june", "july", "august", "september", "october", "november", "december",
];

/// The first and last days of databases, spreadsheets and Unix, on both sides of Greenwich.
#[rustfmt::skip]
const PLACEHOLDERS: [(i32, u32, u32); 11] = [
    (1, 1, 1), (1601, 1, 1), (1753, 1, 1), (1899, 12, 30), (1899, 12, 31), (1900, 1, 1), (1904, 1, 1), (1969, 12, 31),
    (1970, 1, 1), (9999, 1, 1), (9999, 12, 31),
];

/// No known form is longer.
const LONGEST: usize = 120;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

/// What sites put before a date, and the day of the week.
static LEAD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"^(?:(?:reviewed|posted|written|published|submitted|updated|edited|stayed|visited|date of [a-z]+)",
        r"(?: in \D+ on| on| in|:)? |on )?",
        r"(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\.?,? )?",
    ))
});

/// A time of day with its zone. Only a year may follow it.
static TIME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?:t|_|:|,? (?:at |- |@ )?)",
        r"(?:(?:[01]?\d|2[0-4])(?::[0-5]\d(?::[0-6]\d(?:[.,]\d+)?)?|\.[0-5]\d\.[0-5]\d(?:\.\d+)?)(?: ?[ap]\.?m\.?)?|\d\d? ?[ap]m)",
        r"(?: ?(?:z|utc|[a-z]{1,4}t|msk))?(?: ?[+-]\d\d?(?::?\d\d)?)?",
        r"(?: utc| [a-z]{1,4}t| \([a-z ]+\)| ?\[[a-z_/]+\]| [a-z]+/[a-z_]+)?",
        r"(?<year> \d{4})?$",
    ))
});

static RELATIVE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"^(?:today|yesterday|now|just now|(?:last|this|in the last) (?:week|month|year)|",
        r"(?:about |over |almost |less than )?(?:\d+\+?|an?|one|a few) ?",
        r"(?:(?:moment|sec(?:ond)?|min(?:ute)?|hour|hr|day|week|wk|mo(?:nth)?|year|yr)s?|[smhdwy])\.? ago)$",
    ))
});

/// Three numbers whose order is open.
static NUMBERS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(\d\d?)(?:[-/.] ?| )(\d\d?)(?:[-/.,] ?| )(\d{4}|\d\d)\.?$"));

/// The forms that name their parts.
static NAMED: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let forms = [
        r"YEAR(?:[-/.年] ?| )MONTH(?:[-/.月] ?| )DAY(?:[.日z]|[+-]\d\d:\d\d)?",
        r"(?:the )?DAY(?: of |GAP)?NAME(?:GAP)?'?(?<year>\d{4}|\d\d)",
        r"NAME(?:GAP)?DAY(?:GAP)'?(?<year>\d{4}|\d\d)",
        r"YEAR(?:GAP)NAME(?:(?:GAP)DAY)?",
        r"YEAR[-/.m年]MONTH月?",
        r"MONTH[-/.]YEAR",
        r"NAME(?:GAP)?YEAR",
        r"YEAR(?:GAP)?q(?<quarter>[1-4])",
        r"q(?<quarter>[1-4])(?:GAP)YEAR",
        r"YEAR(?:GAP)?w(?<week>\d\d?)",
    ];
    let spelled_out = |form: &str| {
        let form = form
            .replace("YEAR", r"(?<year>\d{4})")
            .replace("MONTH", r"(?<month>\d\d?)")
            .replace("DAY", r"(?<day>\d\d?)(?:st|nd|rd|th)?")
            .replace("NAME", r"(?<name>[a-z]{3,9})\.?")
            .replace("GAP", r"[-/.,] ?| ");
        pattern(&format!("^{form}$"))
    };
    forms.map(spelled_out).into()
});

/// What a cell in a column of dates holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cell {
    Dated(Reading, Period),
    Empty,
    /// What a program writes when it has no date, such as 0001-01-01.
    Placeholder,
    /// Such as "2 months ago", from a day that the file does not give.
    Relative,
}

impl Cell {
    pub fn parse(cell: &str, order: Option<Order>) -> Result<Self, Error> {
        let words: Vec<_> = cell.split_whitespace().collect();
        let text = words.join(" ").to_lowercase();
        let known = (text.len() <= LONGEST).then(|| Self::known(&text, order));
        known.flatten().ok_or_else(|| {
            let hint = match order {
                Some(_) => " in the order that --date-order gives",
                None => ", such as 2024-01-31",
            };
            Error::new(format!("{:?} is not a date{hint}", shortened(cell, 60)))
        })
    }

    pub fn reading(self) -> Option<Reading> {
        match self {
            Self::Dated(reading, _) => Some(reading),
            Self::Empty | Self::Placeholder | Self::Relative => None,
        }
    }

    fn known(text: &str, order: Option<Order>) -> Option<Self> {
        if is_missing(text) {
            return Some(Self::Empty);
        }
        let text = LEAD.replace(text, "");
        let text = TIME.replace(&text, "$year");
        if text.starts_with('0') && text.chars().all(|character| "0-/.".contains(character)) {
            return Some(Self::Placeholder);
        }
        if let Some((day, grain)) = unbroken(&text).or_else(|| named(&text)) {
            return Self::of([Some(day); 3], grain);
        }
        match NUMBERS.captures(&text) {
            Some(numbers) => Self::of(in_each_order(&numbers, order), Period::Day),
            None => RELATIVE.is_match(&text).then_some(Self::Relative),
        }
    }

    fn of(days: [Option<NaiveDate>; 3], grain: Period) -> Option<Self> {
        let is_placeholder =
            |day: &NaiveDate| PLACEHOLDERS.contains(&(day.year(), day.month(), day.day()));
        if days.iter().flatten().any(is_placeholder) {
            return Some(Self::Placeholder);
        }
        let days = days.map(|day| day.filter(|day| (1900..2200).contains(&day.year())));
        (days != [None; 3]).then_some(Self::Dated(Reading(days), grain))
    }
}

/// One run of digits, which its length and size tell apart.
fn unbroken(text: &str) -> Option<(NaiveDate, Period)> {
    let (digits, fraction) = text.split_once(['.', ',']).unwrap_or((text, ""));
    // ISO 8601's basic form, 20240131T120000Z.
    let digits = match digits.split_once('t') {
        Some((day, time)) if day.len() == 8 => &format!("{day}{}", time.trim_end_matches('z')),
        _ => digits,
    };
    let is_number = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    let number: u64 = digits
        .parse()
        .ok()
        .filter(|_| is_number(digits) && is_number(fraction))?;
    let is_whole = fraction.bytes().all(|byte| byte == b'0');
    let part =
        |range: std::ops::Range<usize>| digits.get(range).map_or(Some(0), |part| part.parse().ok());
    let unix = |per_second: u64| {
        Some(DateTime::from_timestamp((number / per_second) as i64, 0)?.date_naive())
    };
    let day = match (digits.len(), number) {
        (4, _) if is_whole => return Some((day(digits, 1, 1)?, Period::Year)),
        (6, _) if is_whole && (1990..2100).contains(&(number / 100)) => {
            return Some((day(&digits[..4], part(4..6)?, 1)?, Period::Month));
        }
        // A spreadsheet's count of days.
        (5, 20_000..80_000) => day("1899", 12, 30)?.checked_add_days(Days::new(number)),
        (8 | 12 | 14, _) if is_whole && digits.starts_with(['1', '2']) => {
            NaiveTime::from_hms_opt(part(8..10)?, part(10..12)?, part(12..14)?)?;
            day(&digits[..4], part(4..6)?, part(6..8)?)
        }
        // From 1990 to 2033. With 20 in front, ten digits are as likely a date and an hour.
        (9 | 10, 631_152_000..2_000_000_000) => unix(1),
        (12 | 13, 631_152_000_000..) => unix(1000),
        (16, _) => unix(1_000_000),
        (19, _) => unix(1_000_000_000),
        _ => None,
    };
    Some((day?, Period::Day))
}

fn named(text: &str) -> Option<(NaiveDate, Period)> {
    let parts = NAMED.iter().find_map(|form| form.captures(text))?;
    let number = |name| parts.name(name)?.as_str().parse::<u32>().ok();
    let year = &parts["year"];
    if let Some(quarter) = number("quarter") {
        return Some((day(year, 3 * quarter - 2, 1)?, Period::Quarter));
    }
    if let Some(week) = number("week") {
        let monday = NaiveDate::from_isoywd_opt(year.parse().ok()?, week, Weekday::Mon)?;
        return Some((monday, Period::Week));
    }
    let month = match parts.name("name") {
        Some(name) => {
            MONTHS
                .iter()
                .position(|month| month.starts_with(name.as_str()))? as u32
                + 1
        }
        None => number("month")?,
    };
    match number("day") {
        Some(number) => Some((day(year, month, number)?, Period::Day)),
        None => Some((day(year, month, 1)?, Period::Month)),
    }
}

fn in_each_order(parts: &Captures<'_>, order: Option<Order>) -> [Option<NaiveDate>; 3] {
    let read = |[year, month, number]: [usize; 3]| {
        day(
            &parts[year],
            parts[month].parse().ok()?,
            parts[number].parse().ok()?,
        )
    };
    let days = [[3, 2, 1], [3, 1, 2], [1, 2, 3]].map(read);
    order.map_or(days, |order| [days[order as usize]; 3])
}

/// The year is as it was written, since 01 is 2001 and 0001 is not.
fn day(year: &str, month: u32, day: u32) -> Option<NaiveDate> {
    let year = match (year.len(), year.parse().ok()?) {
        (2, year @ ..69) => 2000 + year,
        (2, year) => 1900 + year,
        (4, year) => year,
        _ => return None,
    };
    NaiveDate::from_ymd_opt(year, month, day)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(cell: &str) -> Cell {
        Cell::parse(cell, None).unwrap()
    }

    #[test]
    fn one_day_is_read_from_every_spelling() {
        let spellings = "2024-01-31|2024/1/31|2024-01-31T23:10:00-05:00|2024-01-31 08:00|20240131|45322|45322.75|1706700000|\
            1706700000000|31 Jan 2024|31-JAN-24|January 31st, 2024|Wed, 31 Jan 2024 10:00:00 +0000|\
            Wed Jan 31 10:00:00 +0000 2024|Reviewed in the United States on January 31, 2024|202401311200|20240131120000|\
            20240131T120000Z|2024-01-31 10:00:00.123 UTC|2024/01/31 3:05:09 PM GMT+1|31JAN2024:10:00:00|2024年1月31日|\
            Wednesday, January 31, 2024 at 9:15 AM|Wed Jan 31 2024 10:00:00 GMT+0100 (Central European Standard Time)|\
            Jan. 31, 2024|31. January 2024|1706700000.5|1706700000000000000|2024-Jan-31|Date of experience: 31 January 2024";
        let expected = Cell::Dated(day("2024", 1, 31).unwrap().into(), Period::Day);
        for cell in spellings.split('|') {
            assert_eq!(parse(cell), expected, "{cell}");
        }
    }

    #[test]
    fn a_longer_stretch_is_its_first_day() {
        for (cells, month, grain) in [
            ("2024-Q3|2024Q3|Q3 2024", 7, Period::Quarter),
            (
                "2024-03|3/2024|March 2024|Mar-2024|202403|2024M03",
                3,
                Period::Month,
            ),
            ("2024-W27", 7, Period::Week),
            ("2024|2024.0", 1, Period::Year),
        ] {
            let expected = Cell::Dated(day("2024", month, 1).unwrap().into(), grain);
            for cell in cells.split('|') {
                assert_eq!(parse(cell), expected, "{cell}");
            }
        }
    }

    #[test]
    fn an_order_is_kept_open_until_it_is_given() {
        let read = |cell, order| Cell::parse(cell, order).unwrap().reading().unwrap().0;
        let each = [day("24", 2, 1), day("24", 1, 2), day("01", 2, 24)];
        assert_eq!(read("01/02/24", None), each);
        assert_eq!(read("31.01.2024", None), [day("24", 1, 31), None, None]);
        assert_eq!(read("01 31, 2024", None), [None, day("24", 1, 31), None]);
        assert_eq!(read("01/02/24 5:00 PM", Some(Order::Mdy)), [each[1]; 3]);
        assert_eq!(read("01/02/24", Some(Order::Ymd)), [each[2]; 3]);
    }

    #[test]
    fn placeholders_and_relative_dates_are_no_dates() {
        for (cells, expected) in [
            (
                "0001-01-01T00:00:00|1970-01-01|12/31/1969|0000-00-00 00:00:00|0|9999-12-31",
                Cell::Placeholder,
            ),
            (
                "2 months ago|a year ago|Yesterday|Edited 3 weeks ago|5d ago|today at 10:30",
                Cell::Relative,
            ),
            ("| N/A |NaT", Cell::Empty),
        ] {
            for cell in cells.split('|') {
                assert_eq!(parse(cell), expected, "{cell}");
            }
        }
    }

    #[test]
    fn no_digits_are_picked_out_of_another_cell() {
        let cells = "5|2023-02-29|13/13/2024|May 5|inf|1/2/99999999999999999999|order 12-05-2024-77|v2024.1.31b|2024-H2|\
            2024-01-31 to 2024-02-05|May 2023 - June 2024|room 12, 3 May 2024|240131|2024013112|202413011200|1.2.3|Marathon 2024";
        for cell in cells.split('|') {
            assert!(Cell::parse(cell, None).is_err(), "{cell}");
        }
    }
}
