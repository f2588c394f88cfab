//! The groups and the periods into which the reviews fall.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use indexmap::IndexMap;
use tagtone_exports::dates::Period;
use unicode_normalization::UnicodeNormalization;

use crate::counts::Counts;
use crate::renumbering::sorted;
use crate::review::Review;
use crate::statistics::{Mean, Rate};

/// A smaller group's rate is mostly chance, so it is listed after the others.
pub const SMALLEST_COMPARED: u64 = 10;

/// The reviews of one group or period.
#[derive(Default)]
pub struct Slice {
    pub name: String,
    /// All that were read.
    pub rows: u64,
    /// Those that count, without repeats, and their verdicts on aspects.
    pub reviews: u64,
    pub aspects: Counts,
    pub stars: Mean,
}

#[derive(Default)]
pub struct Slices {
    /// The largest first.
    pub groups: Vec<Slice>,
    pub period: Option<Period>,
    /// In order, with no gaps.
    pub periods: Vec<Slice>,
}

/// How often each group's name is spelled each way.
#[derive(Default)]
pub struct GroupRegister(IndexMap<String, HashMap<String, u64>>);

impl GroupRegister {
    pub fn index(&mut self, cell: &str) -> u32 {
        let name = match Vec::from_iter(cell.split_whitespace()).join(" ") {
            name if name.is_empty() => "(blank)".into(),
            name => name,
        };
        let key = name.nfkc().collect::<String>().to_lowercase();
        // "Harbour." is "Harbour", but "v1.5" is not "v15", and "..." stays a name.
        let key = match key.trim_end_matches(['.', ',', ';', ':', '!', ' ']) {
            "" => key,
            trimmed => trimmed.into(),
        };
        let entry = self.0.entry(key);
        let index = entry.index() as u32;
        *entry.or_default().entry(name).or_default() += 1;
        index
    }
}

impl Slices {
    /// Gives each review its final group, and its period.
    pub fn new(
        groups: GroupRegister,
        period: Option<Period>,
        finest: Period,
        reviews: &mut [Review],
    ) -> Self {
        let group = |spellings: HashMap<String, u64>| {
            let rows = spellings.values().sum();
            let rank = |(name, uses): (String, u64)| {
                (
                    Reverse(uses),
                    !name.contains(char::is_lowercase),
                    name.len(),
                    name,
                )
            };
            let name = spellings.into_iter().map(rank).min().unwrap_or_default().3;
            Slice {
                name,
                rows,
                ..Slice::default()
            }
        };
        let groups = groups.0.into_values().map(group);
        let (groups, places) = sorted(groups, |group: &Slice| {
            (Reverse(group.rows), group.name.clone())
        });
        for group in reviews.iter_mut().flat_map(|review| &mut review.group) {
            *group = places[*group as usize];
        }

        let days = BTreeSet::from_iter(reviews.iter().filter_map(|review| review.day));
        let Some((&first, &last)) = days.first().zip(days.last()) else {
            return Self {
                groups,
                ..Self::default()
            };
        };
        let period = period.unwrap_or_else(|| Period::suiting(first, last).max(finest));
        let names = period.names(first, last);
        let place = |day| names.binary_search(&period.name(day)).unwrap_or_default();
        let places = HashMap::<_, _>::from_iter(days.into_iter().map(|day| (day, place(day))));
        let mut periods = Vec::from_iter(names.into_iter().map(|name| Slice {
            name,
            ..Slice::default()
        }));
        for review in reviews {
            if let Some(place) = review.day.map(|day| places[&day]) {
                periods[place].rows += 1;
                review.period = Some(place as u32);
            }
        }
        Self {
            groups,
            period: Some(period),
            periods,
        }
    }

    /// Notes the reviews that count.
    pub fn count(&mut self, reviews: &[Review]) {
        for review in reviews {
            for (index, slices) in [
                (review.group, &mut self.groups),
                (review.period, &mut self.periods),
            ] {
                if let Some(slice) = index.map(|index| &mut slices[index as usize]) {
                    slice.reviews += 1;
                    slice.stars.extend(review.stars);
                }
            }
        }
    }

    /// Each group's index and rate, given how many of its reviews say something: the highest first.
    pub fn by_rate(&self, counts: impl IntoIterator<Item = (u32, u64)>) -> Vec<(usize, Rate)> {
        let rate = |(index, count)| {
            (
                index as usize,
                Rate::new(count, self.groups[index as usize].reviews),
            )
        };
        let mut rates = Vec::from_iter(counts.into_iter().map(rate));
        rates.sort_by(|(_, left), (_, right)| {
            let is_small = |rate: &Rate| rate.of < SMALLEST_COMPARED;
            is_small(left)
                .cmp(&is_small(right))
                .then(right.share().total_cmp(&left.share()))
        });
        rates
    }
}

/// `counts`, with a zero for each other index below `len`.
pub fn filled(counts: &BTreeMap<u32, u64>, len: usize) -> impl Iterator<Item = (u32, u64)> {
    (0..len as u32).map(|index| (index, counts.get(&index).copied().unwrap_or_default()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_value_are_one_group_and_other_values_are_not() {
        let groups = [
            "Café 2|CAFE\u{301} 2|Ｃａｆé\u{3000}２|café\u{A0}2.",
            "Office|Oﬃce| office ",
            "Cafe 2",
            "v1.5",
            "v15",
            "| ",
        ];
        let mut register = GroupRegister::default();
        for (spellings, index) in groups.into_iter().zip(0..) {
            assert!(
                spellings
                    .split('|')
                    .all(|cell| register.index(cell) == index),
                "{spellings}"
            );
        }
    }
}
