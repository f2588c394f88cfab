//! What a name claims, and of which of a group's phrases that is true.

use std::borrow::Cow;
use std::collections::BTreeMap;

use tagtone_meanings::Meaning;

use super::grouping::{Group, Use};
use super::phrases::Phrases;
use crate::spelling::stem;

/// A claim is tried against about this many of its group's phrases.
const COMPARED: usize = 400;

/// The cosines at which two phrases agree: in their aspects, in their words, or as wholes.
const THINGS_ALIKE: f32 = 0.7;
const EVENTS_ALIKE: f32 = 0.35;
const PHRASES_ALIKE: f32 = 0.8;

/// A word is a group's subject if this share of its phrases have it, and this share as their aspect.
const SUBJECT_SHARE: f32 = 0.5;
const SUBJECT_ASPECT_SHARE: f32 = 0.08;

/// A phrase, as a name is compared with it. Its meanings have length 1.
pub struct Member {
    pub phrase: usize,
    pub weight: f32,
    pub thing: Option<Meaning>,
    /// What is said to happen, apart from the group's subject and from any denial.
    pub event: Option<Meaning>,
    whole: Option<Meaning>,
    pub has_subject: bool,
}

fn are_near(one: &Option<Meaning>, other: &Option<Meaning>, least: f32) -> bool {
    matches!((one, other), (Some(one), Some(other)) if one.dot(other) >= least)
}

impl Member {
    pub fn has_thing_of(&self, other: &Self) -> bool {
        are_near(&self.thing, &other.thing, THINGS_ALIKE)
    }

    /// A bare verdict agrees with anything.
    pub fn has_event_of(&self, name: &Self) -> bool {
        self.event.is_none()
            || are_near(&self.event, &name.event, EVENTS_ALIKE)
            || are_near(&self.whole, &name.whole, PHRASES_ALIKE)
    }
}

/// Some of a group's phrases, which stand for all.
pub struct Sample<'a> {
    phrases: &'a Phrases,
    /// What most of them are about, whether or not it is marked as their aspect: "money" in "took my money".
    subject: Option<Cow<'a, str>>,
    pub members: Vec<Member>,
}

impl<'a> Sample<'a> {
    pub fn of(group: &Group, phrases: &'a Phrases) -> Self {
        let step = group.members.len().div_ceil(COMPARED);
        let uses = Vec::from_iter(group.members.iter().step_by(step).map(|&(used, _)| used));
        let mut sample = Self {
            phrases,
            subject: subject(&uses, phrases),
            members: Vec::new(),
        };
        sample.members = uses.into_iter().map(|used| sample.member(used)).collect();
        sample
    }

    pub fn member(&self, (phrase, count): Use) -> Member {
        let is_subject = |word: &str| {
            self.subject
                .as_ref()
                .is_some_and(|subject| *subject == stem(word))
        };
        Member {
            phrase,
            weight: count as f32,
            thing: self.phrases.thing(phrase).map(|thing| thing.unit()),
            event: self.phrases.event(phrase, is_subject),
            whole: self.phrases.meaning(phrase),
            has_subject: self.phrases.words(phrase).any(is_subject),
        }
    }

    /// The share of the uses of which something holds.
    pub fn share(&self, holds: impl Fn(&Member) -> bool) -> f32 {
        let weight = |member: &Member| member.weight;
        let part = self.members.iter().filter(|member| holds(member));
        part.map(weight).sum::<f32>() / self.members.iter().map(weight).sum::<f32>()
    }
}

fn subject<'a>(uses: &[Use], phrases: &'a Phrases) -> Option<Cow<'a, str>> {
    let mut stems = BTreeMap::<_, (f32, f32)>::new();
    let total = uses.iter().map(|&(_, count)| count as f32).sum::<f32>();
    for &(phrase, count) in uses {
        let share = count as f32 / total;
        for word in phrases.telling_words(phrase) {
            stems.entry(stem(word)).or_default().0 += share;
        }
        for word in phrases.aspect_words(phrase) {
            stems.entry(stem(word)).or_default().1 += share;
        }
    }
    stems.retain(|_, &mut (all, as_aspect)| {
        all >= SUBJECT_SHARE && as_aspect >= SUBJECT_ASPECT_SHARE
    });
    let commonest = stems
        .into_iter()
        .max_by(|left, right| left.1.0.total_cmp(&right.1.0));
    commonest.map(|(stem, _)| stem)
}
