//! From opinions to findings: the things that many customers say, each with a name and quotes.

mod claims;
mod doubt;
mod english;
mod evidence;
mod grouping;
mod lookup;
mod naming;
mod phrases;
mod quotes;
mod wording;

use std::cmp::Reverse;
use std::collections::HashSet;
use std::io;

use crate::review::{NEGATIVE, POSITIVE, Review};
use crate::spelling::Merges;
use crate::texts::Texts;
pub use doubt::least_confidences;
use evidence::Evidence;
use grouping::{Group, Nearness};
pub use lookup::Lookup;
pub use phrases::{Phrase, PhraseRegister, Phrases, meaning_of};
pub use quotes::{QUOTES, Quote};

/// Of each polarity.
pub const MOST_FINDINGS: usize = 150;

/// A finding of this many reviews is split into kinds, each of at least a twentieth of them.
const LARGE: usize = 20;
const KIND_FRACTION: usize = 20;
const SMALLEST_KIND: usize = 3;
const MOST_KINDS: usize = 6;

const OF_FINDINGS: Nearness = Nearness {
    join: 0.5,
    merge: 0.5,
    across: 0.62,
    twins: 0.72,
};
const OF_KINDS: Nearness = Nearness {
    join: 0.55,
    merge: 0.6,
    across: 0.0,
    twins: 0.7,
};

/// How much of a finding's own meaning is taken from its phrases before they are split into kinds.
const SHARED: f32 = 0.5;

pub struct Finding {
    pub name: String,
    pub polarity: usize,
    pub topic: u16,
    /// Their names, the most reviews first.
    pub kinds: Vec<String>,
    pub quotes: Vec<Quote>,
    /// What the mean rating would gain without it.
    pub gain: Option<f64>,
}

impl Evidence<'_> {
    /// The `most` largest groups that have `fewest` reviews, each with its number of them.
    fn largest(&self, groups: Vec<Group>, fewest: usize, most: usize) -> Vec<(usize, Group)> {
        let count = |group: Group| {
            let places = group
                .members
                .iter()
                .flat_map(|&((phrase, _), _)| &self.places[phrase]);
            let mut reviews = Vec::from_iter(places.map(|&(review, _)| review));
            reviews.sort_unstable();
            reviews.dedup();
            (reviews.len(), group)
        };
        let mut groups = Vec::from_iter(
            groups
                .into_iter()
                .map(count)
                .filter(|(count, _)| *count >= fewest),
        );
        groups.sort_by_key(|(count, _)| Reverse(*count));
        groups.truncate(most);
        groups
    }

    fn kinds(&self, finding: &Group, reviews: usize) -> io::Result<Vec<(String, Group)>> {
        let uses = Vec::from_iter(finding.members.iter().map(|&(used, _)| used));
        if reviews < LARGE || uses.len() < 2 {
            return Ok(Vec::new());
        }
        // What all its phrases share would hide how they differ.
        let meaning = |phrase| {
            let mut meaning = self.phrases.meaning(phrase)?;
            meaning.add(&finding.centre, -SHARED * meaning.dot(&finding.centre));
            Some(meaning.unit())
        };
        let groups = grouping::group(self.phrases, &uses, meaning, OF_KINDS);
        let (mut kinds, mut taken) = (Vec::new(), HashSet::new());
        for (_, mut kind) in self.largest(
            groups,
            SMALLEST_KIND.max(reviews / KIND_FRACTION),
            MOST_KINDS,
        ) {
            kind.settle(|phrase| self.phrases.meaning(phrase));
            kinds.extend(naming::name(&kind, self, &mut taken)?.map(|name| (name, kind)));
        }
        Ok(if kinds.len() > 1 { kinds } else { Vec::new() })
    }
}

/// One voice is a finding among a handful of reviews, and noise among thousands.
fn fewest_reviews(reviews: usize) -> usize {
    match reviews {
        ..30 => 1,
        30..1000 => 2,
        _ => 3,
    }
}

/// The findings, the most reviews first. Each phrase is told its finding, and takes that one's topic.
pub fn find(
    reviews: &[Review],
    phrases: &mut Phrases,
    texts: &Texts,
    merges: &Merges,
) -> io::Result<Vec<Finding>> {
    let evidence = Evidence::new(reviews, phrases, texts, merges);
    let mut found = Vec::new();
    for polarity in [NEGATIVE, POSITIVE] {
        let uses = evidence
            .places
            .iter()
            .map(|places| places.len() as u32)
            .enumerate();
        let uses = Vec::from_iter(
            uses.filter(|&(phrase, _)| usize::from(phrases.items[phrase].polarity) == polarity),
        );
        let groups = grouping::group(
            phrases,
            &uses,
            |phrase| phrases.meaning(phrase),
            OF_FINDINGS,
        );
        let mut taken = HashSet::new();
        for (count, mut group) in
            evidence.largest(groups, fewest_reviews(reviews.len()), MOST_FINDINGS)
        {
            group.settle(|phrase| phrases.meaning(phrase));
            let Some(name) = naming::name(&group, &evidence, &mut taken)? else {
                continue;
            };
            let (names, kinds): (_, Vec<_>) = evidence.kinds(&group, count)?.into_iter().unzip();
            let quotes = quotes::choose(&group, &evidence)?;
            let finding = Finding {
                name,
                polarity,
                topic: group.topic,
                kinds: names,
                quotes,
                gain: None,
            };
            found.push((count, finding, group, kinds));
        }
    }
    found.sort_by_key(|(count, ..)| Reverse(*count));

    for ((_, finding, group, kinds), index) in found.iter().zip(0..) {
        for &((phrase, _), _) in &group.members {
            let phrase = &mut phrases.items[phrase];
            (phrase.finding, phrase.topic) = (Some(index), finding.topic);
        }
        for (kind, index) in kinds.iter().zip(0..) {
            kind.members
                .iter()
                .for_each(|&((phrase, _), _)| phrases.items[phrase].kind = Some(index));
        }
    }
    Ok(found.into_iter().map(|(_, finding, ..)| finding).collect())
}
