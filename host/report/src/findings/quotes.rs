//! Chooses a few short sentences that are typical of a finding, and unlike each other.

use std::collections::HashSet;
use std::io;

use tagtone_meanings::words;

use super::evidence::Evidence;
use super::grouping::Group;
use crate::review::{Opinion, Review, Span};

pub const QUOTES: usize = 3;

/// The best by their figures are read.
const CANDIDATES: usize = 24;

/// In bytes. A longer sentence is cut down around its opinion.
const IDEAL: (u32, u32) = (40, 110);
const LONGEST: usize = 150;

/// Quotes are alike if one shares more than this of its words with the other.
const MOST_SHARED: f32 = 0.6;

pub struct Quote {
    pub text: String,
    /// An index into the report's reviews.
    pub review: usize,
}

pub fn choose(group: &Group, evidence: &Evidence) -> io::Result<Vec<Quote>> {
    let mut candidates = Vec::new();
    for &((phrase, _), cosine) in &group.members {
        let uses = evidence.places[phrase].iter().zip(evidence.uses(phrase));
        let mut own = Vec::from_iter(uses.map(|(place, (review, opinion))| {
            (cosine + merit(review, opinion, evidence), phrase, *place)
        }));
        own.sort_by(|left, right| right.0.total_cmp(&left.0));
        // A sentence that many reviews share would crowd out the others, and scores the same in each.
        own.dedup_by_key(|&mut (score, _, (review, opinion))| {
            let opinion = &evidence.reviews[review as usize].opinions[opinion as usize];
            (score, opinion.sentence.range().len())
        });
        candidates.extend(own.into_iter().take(CANDIDATES / QUOTES));
    }
    candidates.sort_by(|left, right| right.0.total_cmp(&left.0));
    let mut read = Vec::new();
    for (_, phrase, (review, opinion)) in candidates.into_iter().take(CANDIDATES) {
        let (index, review) = (review as usize, &evidence.reviews[review as usize]);
        let text = excerpt(review, &review.opinions[opinion as usize], evidence)?;
        read.push((
            phrase,
            HashSet::<String>::from_iter(words(&text)),
            Quote {
                text,
                review: index,
            },
        ));
    }

    // Other words for the same thing are better still, so they get the first turn.
    let mut chosen = Vec::<(usize, HashSet<String>, Quote)>::new();
    for is_strict in [true, false] {
        let mut rest = Vec::new();
        for (phrase, words, quote) in read {
            let is_new = chosen.iter().all(|(known, theirs, other)| {
                let shared = words.intersection(theirs).count() as f32
                    / words.len().min(theirs.len()).max(1) as f32;
                let differs = if is_strict {
                    phrase != *known && shared <= MOST_SHARED
                } else {
                    words != *theirs
                };
                differs && other.review != quote.review
            });
            if is_new && chosen.len() < QUOTES {
                &mut chosen
            } else {
                &mut rest
            }
            .push((phrase, words, quote));
        }
        read = rest;
    }
    Ok(chosen.into_iter().map(|(.., quote)| quote).collect())
}

/// Higher for a sure opinion, in a sentence of a good length that says little else.
fn merit(review: &Review, opinion: &Opinion, evidence: &Evidence) -> f32 {
    let length = opinion.sentence.1 - opinion.sentence.0;
    let misfit = IDEAL.0.saturating_sub(length) as f32 / 100.0
        + length.saturating_sub(IDEAL.1).min(200) as f32 / 400.0;
    let polarity = |opinion: &Opinion| evidence.phrases.items[opinion.phrase as usize].polarity;
    let first = review
        .opinions
        .partition_point(|other| other.sentence.1 <= opinion.sentence.0);
    let beside = review.opinions[first..]
        .iter()
        .take(8)
        .filter(|other| other.sentence == opinion.sentence);
    let distraction: f32 = beside
        .map(|other| {
            if polarity(other) == polarity(opinion) {
                0.03
            } else {
                0.2
            }
        })
        .sum();
    0.4 * opinion.confidence - misfit - distraction
}

fn excerpt(review: &Review, opinion: &Opinion, evidence: &Evidence) -> io::Result<String> {
    let Span(start, end) = opinion.sentence;
    let sentence = evidence.texts.part(review.text, start..end)?;
    let core = Some(opinion.extent())
        .filter(|extent| extent.range().len() <= LONGEST)
        .unwrap_or(opinion.words);
    let (from, to) = ((core.0 - start) as usize, (core.1 - start) as usize);
    let room = LONGEST.saturating_sub(to - from);
    let after = (sentence.len() - to).min(room - from.min(room / 2));
    let (mut first, mut last) = (from.saturating_sub(room - after), to + after);
    (first, last) = (
        sentence.ceil_char_boundary(first),
        sentence.floor_char_boundary(last),
    );
    let (mut opening, mut closing) = ("", "");
    if first > 0 {
        (first, opening) = (
            sentence[first..from]
                .find(' ')
                .map_or(from, |space| first + space),
            "…",
        );
    }
    if last < sentence.len() {
        (last, closing) = (
            sentence[to..last].rfind(' ').map_or(to, |space| to + space),
            "…",
        );
    }
    Ok(format!(
        "{opening}{}{closing}",
        Vec::from_iter(sentence[first..last].split_whitespace()).join(" ")
    ))
}
