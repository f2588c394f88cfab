//! A finished report, from which the page, the tables and the terminal's text are written.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use tagtone_exports::Summary;

use crate::analysis::BARE_ASPECTS;
use crate::aspects::Aspect;
use crate::findings::{Finding, Phrases};
use crate::input::Input;
use crate::review::{NEGATIVE, Review};
use crate::slices::Slices;
use crate::statistics::Rate;
use crate::subjects::{ANY, ANYTHING, Subjects, Tally};
use crate::texts::Texts;

/// What all the reviews say.
pub struct Report {
    pub(crate) input: Input,
    pub(crate) files: Vec<String>,
    /// Without repeats, in an order that does not depend on that of the rows.
    pub(crate) reviews: Vec<Review>,
    pub(crate) texts: Texts,
    pub(crate) slices: Slices,
    pub(crate) phrases: Phrases,
    /// The most reviews first.
    pub(crate) findings: Vec<Finding>,
    pub(crate) own_topics: Vec<String>,
    /// The most mentioned first.
    pub(crate) aspects: Vec<Aspect>,
    pub(crate) subjects: Subjects,
}

/// One of the model's topics, or of the user's.
pub struct Topic<'a> {
    pub name: &'a str,
    pub is_own: bool,
    pub subject: usize,
}

impl Report {
    /// The note on the reviews in languages that no model reads, if there are any.
    pub fn unread(&self) -> Option<String> {
        self.input.unread()
    }

    /// How many reviews are in each language.
    pub fn languages(&self) -> &crate::Languages {
        &self.input.languages
    }

    /// What reading found. Its last warnings are of the user's rules that matched nothing.
    pub fn summary(&self) -> &Summary {
        &self.input.summary
    }

    /// Sentences on what was read and left out. The page and the [`terminal`] show them.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = self.input.notes();
        if self.phrases.topics == [BARE_ASPECTS] {
            notes.push("This model finds no opinions, so its aspects stand in for them.".into());
        }
        notes
    }

    pub(crate) fn tally(&self, subject: usize, polarity: usize) -> &Tally {
        &self.subjects.tallies[subject][polarity]
    }

    pub(crate) fn rate(&self, tally: &Tally) -> Rate {
        Rate::new(tally.count(), self.input.counted)
    }

    /// The reviews with any complaint.
    pub(crate) fn complaints(&self) -> &Tally {
        self.tally(ANYTHING, NEGATIVE)
    }

    pub(crate) fn by_group(&self, tally: &Tally) -> BTreeMap<u32, u64> {
        tally.spread(&self.reviews, |review| review.group)
    }

    pub(crate) fn by_period(&self, tally: &Tally) -> BTreeMap<u32, u64> {
        tally.spread(&self.reviews, |review| review.period)
    }

    /// Each finding with its index and its tally.
    pub(crate) fn ranked(&self) -> impl Iterator<Item = (usize, &Finding, &Tally)> {
        let findings = self.findings.iter().enumerate();
        findings.map(|(index, finding)| {
            (
                index,
                finding,
                self.tally(self.subjects.finding(index), finding.polarity),
            )
        })
    }

    pub(crate) fn topic_of(&self, finding: &Finding) -> &str {
        &self.phrases.topics[usize::from(finding.topic)]
    }

    /// The user's topics and those of ours that any review speaks of, the most reviews first.
    pub(crate) fn topics(&self) -> Vec<Topic<'_>> {
        let ours = self.phrases.topics.iter().enumerate();
        let ours = ours.map(|(index, name)| Topic {
            name,
            is_own: false,
            subject: self.subjects.topic(index),
        });
        let own = self.own_topics.iter().enumerate();
        let own = own.map(|(index, name)| Topic {
            name,
            is_own: true,
            subject: self.subjects.own_topic(index),
        });
        let count = |topic: &Topic| self.tally(topic.subject, ANY).count();
        let mut topics = Vec::from_iter(own.chain(ours.filter(|topic| count(topic) > 0)));
        topics.sort_by_key(|topic| Reverse(count(topic)));
        topics
    }
}

/// At most `most` characters. Long names often differ only at the end, so the middle goes.
pub fn abridged(name: &str, most: usize) -> String {
    let letters = Vec::from_iter(name.chars());
    if letters.len() <= most {
        return name.into();
    }
    let (head, tail) = (
        &letters[..most / 2],
        &letters[letters.len() - (most - 1) / 2..],
    );
    head.iter().chain(&['…']).chain(tail).collect()
}
