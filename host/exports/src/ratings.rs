//! Ratings as exports write them, on scales up to 10.

use std::sync::LazyLock;

use regex_lite::Regex;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::missing::is_missing;
use crate::wording::shortened;

const HIGHEST: f32 = 10.0;

/// Google's exports spell their stars.
const SPELLED: [&str; 5] = ["one", "two", "three", "four", "five"];

/// A number, then perhaps its scale, its unit, or a survey's label for it.
static NUMERIC: LazyLock<Regex> = LazyLock::new(|| {
    let number = r"(\d{1,2}(?:[.,]\d+)?(?:e[+-]?\d+)?)";
    let unit = r"(?:[ -]?(?:stars?|points?|bubbles|\*|★|⭐))?";
    let label = r"(?: ?[-–=:] ?[a-z][a-z ]*| \([a-z ]+\))?";
    Regex::new(&format!(
        r"^(?:rated |rating:? )?{number}{unit}(?: ?(?:/|out of|of) ?{number}{unit})?{label}$"
    ))
    .expect("the pattern is valid")
});

/// What one cell says.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rating {
    /// From 0 to 10.
    pub value: f32,
    /// The top of its scale, if the cell states it, as `4/5` does.
    pub out_of: Option<f32>,
}

impl Rating {
    /// Reads `4`, `4.0`, `4,5`, `4 stars`, `4/5`, `8 out of 10`, `4 - Good`, `FOUR` or `★★★★☆`. An
    /// empty cell has no rating.
    ///
    /// # Errors
    /// For anything else, and for a scale past 10.
    pub fn parse(cell: &str) -> Result<Option<Self>, Error> {
        let words: Vec<_> = cell.split_whitespace().collect();
        let text = String::from_iter(words.join(" ").chars().map(narrow));
        let text = text.to_lowercase().replace('\u{FE0F}', "");
        if is_missing(&text) || ["unrated", "not rated", "no rating"].contains(&&*text) {
            return Ok(None);
        }
        let rating = Self::numeric(&text).or_else(|| Self::drawn_or_spelled(&text));
        let is_on_scale = |rating: &Self| {
            let top = rating.out_of.unwrap_or(HIGHEST);
            rating.value <= top && (1.0..=HIGHEST).contains(&top)
        };
        rating.filter(is_on_scale).map(Some).ok_or_else(|| {
            Error::new(format!(
                "{:?} is not a rating on a scale up to 10, such as 4, 4 stars or 4/5",
                shortened(cell, 60)
            ))
        })
    }

    fn numeric(text: &str) -> Option<Self> {
        let found = NUMERIC.captures(text)?;
        let number = |index| found.get(index)?.as_str().replace(',', ".").parse().ok();
        Some(Self {
            value: number(1)?,
            out_of: number(2),
        })
    }

    fn drawn_or_spelled(text: &str) -> Option<Self> {
        let full = text.matches(['★', '⭐']).count();
        let all = full + text.matches('☆').count();
        let (value, out_of) = if all == text.chars().count() {
            (full, (all > full).then_some(all as f32))
        } else {
            let word = text.trim_end_matches(" stars").trim_end_matches(" star");
            (SPELLED.iter().position(|name| *name == word)? + 1, None)
        };
        Some(Self {
            value: value as f32,
            out_of,
        })
    }
}

/// East Asian keyboards type `４／５` for `4/5`.
fn narrow(letter: char) -> char {
    match letter {
        '！'..='～' => char::from((u32::from(letter) - 0xFEE0) as u8),
        _ => letter,
    }
}

/// The scale of a column of ratings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scale(Option<f32>);

impl Scale {
    pub(crate) fn fit(&mut self, rating: Rating) {
        let implied = if rating.value > 5.0 { HIGHEST } else { 5.0 };
        let top = rating.out_of.unwrap_or(implied);
        self.0 = Some(self.0.map_or(top, |known| known.max(top)));
    }

    /// The highest top that a cell states or implies: a bare number implies 5, or 10 if it is over
    /// 5. `None` if no review has a rating.
    pub fn top(self) -> Option<f32> {
        self.0
    }

    /// A rating on this scale, so that `4/5` among marks out of 10 is 8.
    pub fn stars(self, rating: Rating) -> f32 {
        match self.0.zip(rating.out_of) {
            Some((top, own)) => rating.value * top / own,
            None => rating.value,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn four_stars_are_read_from_every_spelling() {
        let spellings = "4| 4.0 |4,0|4 stars|4-Star|4/5|4 / 5|4.0 out of 5 stars|Rated 4 out of 5 stars|\
            4.000e+00|４／５|4 of 5 bubbles|4 - Good|4 (very good)|FOUR|Four Stars|★★★★☆|⭐️⭐️⭐️⭐️";
        for cell in spellings.split('|') {
            assert_eq!(Rating::parse(cell).unwrap().unwrap().value, 4.0, "{cell}");
        }
        assert_eq!(Rating::parse("N/A"), Ok(None));
    }

    #[test]
    fn what_is_no_rating_is_refused() {
        for cell in [
            "11",
            "-1",
            "6/5",
            "0/0",
            "80/100",
            "good",
            "4 people",
            "2024-01-04",
            "inf",
        ] {
            assert!(Rating::parse(cell).is_err(), "{cell}");
        }
    }

    #[test]
    fn a_column_has_one_scale() {
        let rating = |cell| Rating::parse(cell).unwrap().unwrap();
        let mut scale = Scale::default();
        scale.fit(rating("4/5"));
        assert_eq!((scale.top(), scale.stars(rating("4/5"))), (Some(5.0), 4.0));
        scale.fit(rating("7.5"));
        assert_eq!((scale.top(), scale.stars(rating("4/5"))), (Some(10.0), 8.0));
    }
}
