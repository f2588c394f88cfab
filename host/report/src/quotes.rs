//! The reviews that the page quotes: all of them if they fit, or else an even sample for each
//! aspect and polarity.

use std::collections::BTreeSet;
use std::ops::Range;

use chrono::NaiveDate;
use serde::Serialize;

use super::page::{self, LONGEST_NAME, MOST_ASPECTS};
use super::{Topic, shortened};
use crate::review::{Mention, Review};

/// The page's room for quotations.
const BYTES: usize = 6_500_000;

/// A longer review is quoted in excerpts, with this much on each side of an aspect.
const LONGEST_WHOLE: usize = 3000;
const CONTEXT: usize = 400;

/// About what the page spends on a quotation beside its text, and on each mark in it.
const QUOTE_OVERHEAD: usize = 80;
const MARK_OVERHEAD: usize = 16;

#[derive(Serialize)]
pub(super) struct Quote {
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<String>,
    row: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    group: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    date: Option<NaiveDate>,
    parts: Vec<Part>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Part {
    Plain(String),
    /// A term, its aspect and its polarity.
    Marked(String, usize, usize),
}

/// What quoting would cost.
#[derive(Default)]
pub(super) struct Sizes {
    /// For all reviews.
    total: usize,
    mentions: usize,
    /// For all mentions, if each had a quotation to itself.
    apart: usize,
}

impl Sizes {
    pub(super) fn add(&mut self, review: &Review) {
        let count = review.mentions.len();
        let whole = review.text.len() + MARK_OVERHEAD * count + QUOTE_OVERHEAD;
        self.total += whole;
        self.mentions += count;
        self.apart += count
            * if review.text.len() > LONGEST_WHOLE {
                3 * CONTEXT
            } else {
                whole
            };
    }
}

pub(super) struct Picker {
    /// For each aspect and polarity: how many reviews there are, and how many have gone by.
    strata: Vec<[(u64, u64); 3]>,
    /// The most to take from each.
    quota: u64,
    room: usize,
    pub(super) left_some_out: bool,
}

impl Picker {
    pub(super) fn new(aspects: &[Topic], sizes: &Sizes) -> Self {
        let strata: Vec<_> = aspects
            .iter()
            .take(MOST_ASPECTS)
            .map(|topic| topic.counts.0.map(|count| (count, 0)))
            .collect();
        let affordable = (BYTES * 9 / 10 / (sizes.apart / sizes.mentions.max(1)).max(1)) as u64;
        let taken = |quota: u64| {
            strata
                .as_flattened()
                .iter()
                .map(|&(count, _)| count.min(quota))
                .sum::<u64>()
        };
        let quota = match sizes.total <= BYTES * 9 / 10 {
            true => u64::MAX,
            false => (2..affordable)
                .take_while(|&quota| taken(quota) <= affordable)
                .last()
                .unwrap_or(1),
        };
        Self {
            strata,
            quota,
            room: BYTES,
            left_some_out: quota < u64::MAX,
        }
    }

    pub(super) fn pick(
        &mut self,
        review: &Review,
        group: Option<&str>,
        date: Option<NaiveDate>,
    ) -> Vec<Quote> {
        let (mut quotes, mut quoted, mut seen) = (Vec::new(), 0, BTreeSet::new());
        for mention in &review.mentions {
            let is_new = seen.insert((mention.aspect, mention.polarity));
            if !(is_new && self.is_due(mention)) || mention.end <= quoted {
                continue;
            }
            let range = excerpt(&review.text, mention);
            quoted = range.end;
            let quote = Quote {
                file: review.file.as_deref().map(String::from),
                row: review.row,
                group: group.map(|name| shortened(name, LONGEST_NAME)),
                date,
                parts: parts(review, range),
            };
            if let Some(room) = self.room.checked_sub(page::embedded(&quote).len()) {
                self.room = room;
                quotes.push(quote);
            } else {
                self.left_some_out = true;
            }
        }
        quotes
    }

    /// Spreads each stratum's quota evenly over its reviews.
    fn is_due(&mut self, mention: &Mention) -> bool {
        let Some(polarities) = self.strata.get_mut(mention.aspect) else {
            return false;
        };
        let (count, passed) = &mut polarities[mention.polarity];
        let quota = self.quota.min(*count);
        *passed += 1;
        (*passed - 1) * quota % *count < quota
    }
}

fn excerpt(text: &str, mention: &Mention) -> Range<usize> {
    if text.len() <= LONGEST_WHOLE {
        return 0..text.len();
    }
    text.floor_char_boundary(mention.start.saturating_sub(CONTEXT))
        ..text.ceil_char_boundary(mention.end + CONTEXT)
}

fn parts(review: &Review, range: Range<usize>) -> Vec<Part> {
    let text = &review.text;
    let first = review
        .mentions
        .partition_point(|mention| mention.start < range.start);
    let (mut parts, mut done) = (
        Vec::from_iter((range.start > 0).then(|| Part::Plain("…".into()))),
        range.start,
    );
    for mention in review.mentions[first..]
        .iter()
        .take_while(|mention| mention.end <= range.end)
    {
        parts.push(Part::Plain(text[done..mention.start].into()));
        parts.push(Part::Marked(
            text[mention.start..mention.end].into(),
            mention.aspect,
            mention.polarity,
        ));
        done = mention.end;
    }
    let cut = if range.end < text.len() { "…" } else { "" };
    parts.push(Part::Plain(format!("{}{cut}", &text[done..range.end])));
    parts
}
