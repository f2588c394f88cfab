//! Everything that reviews are counted for: findings, their kinds, topics and aspects.
//!
//! A review's marks say which subjects it speaks of. The counts and the page's lists both come
//! from the marks, so they agree.

use std::collections::BTreeMap;

use crate::findings::{Finding, Phrases};
use crate::review::{Mention, Review, Span};
use crate::statistics::Mean;
use crate::statistics::trends::Trend;

/// The subject that every opinion has.
pub const ANYTHING: usize = 0;

/// The place of the tally of all polarities, after those of each.
pub const ANY: usize = 3;

/// The most mentioned are subjects. The tables hold them all.
const MOST_ASPECTS: usize = 1000;

/// The reviews that speak of one subject, with one polarity or any.
#[derive(Default)]
pub struct Tally {
    /// Their indices, in order.
    pub members: Vec<u32>,
    pub stars: Mean,
    pub trend: Option<Trend>,
}

impl Tally {
    pub fn count(&self) -> u64 {
        self.members.len() as u64
    }

    /// How many are in each group or period that has any.
    pub fn spread(
        &self,
        reviews: &[Review],
        slice: fn(&Review) -> Option<u32>,
    ) -> BTreeMap<u32, u64> {
        let mut counts = BTreeMap::new();
        for index in self
            .members
            .iter()
            .filter_map(|&member| slice(&reviews[member as usize]))
        {
            *counts.entry(index).or_default() += 1;
        }
        counts
    }
}

/// Words of a review, and what they count for.
pub struct Mark {
    pub words: Span,
    pub aspect: Option<Span>,
    pub polarity: usize,
    pub subjects: [Option<usize>; 4],
}

/// The subjects are numbered: anything, the model's topics, the user's, findings, kinds, aspects.
pub struct Subjects {
    first_own_topic: usize,
    first_finding: usize,
    /// For each finding.
    first_kinds: Vec<usize>,
    first_aspect: usize,
    pub tallies: Vec<[Tally; 4]>,
}

impl Subjects {
    pub fn count(
        reviews: &[Review],
        phrases: &Phrases,
        findings: &[Finding],
        own_topics: usize,
        aspects: usize,
    ) -> Self {
        let first_own_topic = 1 + phrases.topics.len();
        let first_finding = first_own_topic + own_topics;
        let (mut first_kinds, mut next) = (Vec::new(), first_finding + findings.len());
        for finding in findings {
            first_kinds.push(next);
            next += finding.kinds.len();
        }
        let tallies = (0..next + aspects.min(MOST_ASPECTS))
            .map(|_| Default::default())
            .collect();
        let mut subjects = Self {
            first_own_topic,
            first_finding,
            first_kinds,
            first_aspect: next,
            tallies,
        };
        for (review, index) in reviews.iter().zip(0..) {
            for mark in subjects.marks(review, phrases) {
                for subject in mark.subjects.into_iter().flatten() {
                    for polarity in [mark.polarity, ANY] {
                        let tally = &mut subjects.tallies[subject][polarity];
                        if tally.members.last() != Some(&index) {
                            tally.members.push(index);
                            tally.stars.extend(review.stars);
                        }
                    }
                }
            }
        }
        subjects
    }

    pub fn marks(&self, review: &Review, phrases: &Phrases) -> Vec<Mark> {
        let opinions = review.opinions.iter().map(|opinion| {
            let phrase = &phrases.items[opinion.phrase as usize];
            let finding = phrase.finding.map(usize::from);
            Mark {
                words: opinion.words,
                aspect: opinion.aspect,
                polarity: phrase.polarity.into(),
                subjects: [
                    Some(ANYTHING),
                    Some(self.topic(phrase.topic.into())),
                    finding.map(|finding| self.finding(finding)),
                    finding
                        .zip(phrase.kind)
                        .map(|(finding, kind)| self.kind(finding, kind.into())),
                ],
            }
        });
        let mark = |mention: &Mention, subject| Mark {
            words: mention.span,
            aspect: None,
            polarity: mention.polarity.into(),
            subjects: [Some(subject), None, None, None],
        };
        let own = review
            .own_topics
            .iter()
            .map(|mention| mark(mention, self.own_topic(mention.of as usize)));
        let aspects = review
            .mentions
            .iter()
            .filter_map(|mention| Some(mark(mention, self.aspect(mention.of as usize)?)));
        opinions.chain(own).chain(aspects).collect()
    }

    pub fn topic(&self, index: usize) -> usize {
        1 + index
    }

    pub fn own_topic(&self, index: usize) -> usize {
        self.first_own_topic + index
    }

    pub fn finding(&self, index: usize) -> usize {
        self.first_finding + index
    }

    pub fn kind(&self, finding: usize, index: usize) -> usize {
        self.first_kinds[finding] + index
    }

    pub fn aspect(&self, index: usize) -> Option<usize> {
        (index < MOST_ASPECTS).then_some(self.first_aspect + index)
    }

    /// The subjects before this one have their trends tested.
    pub fn first_aspect(&self) -> usize {
        self.first_aspect
    }
}
