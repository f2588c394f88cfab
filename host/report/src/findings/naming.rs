//! Names a group in the reviews' own words.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use tagtone_meanings::Meaning;

use super::english::AMOUNTS;
use super::evidence::Evidence;
use super::grouping::{Group, Use};
use super::phrases::Phrases;
use super::wording::{fitness, tidied, wording};
use crate::review::{NEGATIVE, Span};

/// How many of the likeliest phrases are tried, and how many uses of each are read.
const PHRASES: usize = 30;
const USES: usize = 8;

/// A name is tried against about this many of its group's phrases.
const COMPARED: usize = 400;

/// The cosines at which two phrases agree: in their aspects, in their words, or as wholes.
const THINGS_ALIKE: f32 = 0.7;
const EVENTS_ALIKE: f32 = 0.35;
const PHRASES_ALIKE: f32 = 0.8;

/// Words that start with this many of the same letters count as one.
const STEM: usize = 5;

/// A phrase, as a name is compared with it. Its meanings have length 1.
struct Member {
    phrase: usize,
    weight: f32,
    thing: Option<Meaning>,
    event: Option<Meaning>,
    whole: Option<Meaning>,
}

impl Member {
    fn new((phrase, count): Use, phrases: &Phrases) -> Self {
        Self {
            phrase,
            weight: count as f32,
            thing: phrases.thing(phrase).map(|thing| thing.unit()),
            event: phrases.event(phrase).map(|event| event.unit()),
            whole: phrases.meaning(phrase),
        }
    }
}

/// The wording of a phrase that is common, central and whole, and not among the names `taken`.
/// If the group says many different things of one aspect, it is named after that.
pub fn name(
    group: &Group,
    evidence: &Evidence,
    taken: &mut HashSet<String>,
) -> anyhow::Result<Option<String>> {
    let phrases = evidence.phrases;
    let sample = group
        .members
        .iter()
        .step_by(group.members.len().div_ceil(COMPARED));
    let members = Vec::from_iter(sample.map(|&(used, _)| Member::new(used, phrases)));
    let mut names = Vec::new();
    for (phrase, score) in likeliest(group, evidence).into_iter().take(PHRASES) {
        let (wording, is_joined) = usual_wording(phrase, evidence)?;
        let own = Member::new((phrase, 1), phrases);
        // "Apples bruised" is no name for what is also said of pears and potatoes.
        let is_stray = own.thing.is_some()
            && share(&members, |other| {
                are_near(&own.thing, &other.thing, THINGS_ALIKE)
            }) < 0.3;
        let doubts = if is_joined { 1.0 } else { 0.7 } * if is_stray { 0.4 } else { 1.0 };
        names.push((score * doubts * fitness(&wording), own, wording));
    }
    names.sort_by(|left, right| right.0.total_cmp(&left.0));
    let general = match names.first() {
        Some((_, best, _)) if !phrases.topics.is_empty() && is_too_narrow(best, &members) => {
            general_name(&members, &group.centre, evidence)?
        }
        _ => None,
    };
    let mut names = general
        .into_iter()
        .chain(names.into_iter().map(|(.., name)| name));
    Ok(names.find(|name| !name.is_empty() && taken.insert(name.clone())))
}

/// The group's phrases with their scores as its name, the best first.
fn likeliest(group: &Group, evidence: &Evidence) -> Vec<(usize, f32)> {
    let stems = |phrase| {
        let words = evidence.phrases.words(phrase);
        words.map(|word| &word[..word.floor_char_boundary(STEM)])
    };
    let mut uses = HashMap::<_, u32>::new();
    for &((phrase, count), _) in &group.members {
        stems(phrase).for_each(|stem| *uses.entry(stem).or_default() += count);
    }
    let score = |&((phrase, count), cosine): &(Use, f32)| {
        let confidences = evidence.uses(phrase).map(|(_, opinion)| opinion.confidence);
        let confidence = confidences.sum::<f32>() / count as f32;
        // Each word of a name should be one that many use.
        let rarest = stems(phrase).map(|stem| uses[stem]).min().unwrap_or(count);
        let use_made = (count as f32 * rarest as f32).sqrt().sqrt();
        let has_amount = evidence
            .phrases
            .words(phrase)
            .any(|word| AMOUNTS.contains(word));
        (
            phrase,
            (cosine * confidence).powi(3) * use_made * if has_amount { 0.1 } else { 1.0 },
        )
    };
    let mut members = Vec::from_iter(group.members.iter().map(score));
    members.sort_by(|left, right| right.1.total_cmp(&left.1));
    members
}

fn usual_wording(phrase: usize, evidence: &Evidence) -> anyhow::Result<(String, bool)> {
    let mut wordings = BTreeMap::<_, u32>::new();
    for (review, opinion) in evidence.uses(phrase).take(USES) {
        *wordings
            .entry(wording(review, opinion, evidence)?)
            .or_default() += 1;
    }
    let usual = wordings
        .into_iter()
        .min_by_key(|((wording, is_joined), count)| (!is_joined, Reverse(*count), wording.len()));
    Ok(usual.unwrap_or_default().0)
}

fn are_near(one: &Option<Meaning>, other: &Option<Meaning>, least: f32) -> bool {
    matches!((one, other), (Some(one), Some(other)) if one.dot(other) >= least)
}

/// The share of the members' uses of which something holds.
fn share(members: &[Member], holds: impl Fn(&Member) -> bool) -> f32 {
    let weight = |member: &Member| member.weight;
    let part = members.iter().filter(|member| holds(member));
    part.map(weight).sum::<f32>() / members.iter().map(weight).sum::<f32>()
}

/// Whether most of the group names a thing, and too much of it says something else than `name`.
fn is_too_narrow(name: &Member, members: &[Member]) -> bool {
    // A bare verdict agrees with anything.
    let agrees = |other: &Member| {
        other.event.is_none()
            || are_near(&name.event, &other.event, EVENTS_ALIKE)
            || are_near(&name.whole, &other.whole, PHRASES_ALIKE)
    };
    let least = if name.event.is_some() { 0.55 } else { 0.4 };
    share(members, |other| other.thing.is_some()) > 0.5 && share(members, agrees) < least
}

/// "Problems with luggage", after an aspect that is both common and central.
fn general_name(
    members: &[Member],
    centre: &Meaning,
    evidence: &Evidence,
) -> anyhow::Result<Option<String>> {
    let phrases = &evidence.phrases.items;
    let mut aspects = HashMap::<_, (f32, usize)>::new();
    for Member {
        phrase,
        weight,
        thing,
        ..
    } in members
    {
        if let Some(thing) = thing {
            let (score, _) = aspects
                .entry(phrases[*phrase].aspect)
                .or_insert((0.0, *phrase));
            *score += weight * thing.dot(centre).max(0.0).powi(10);
        }
    }
    let best = aspects
        .into_values()
        .max_by(|left, right| left.0.total_cmp(&right.0).then(right.1.cmp(&left.1)));
    let written = best.and_then(|(_, phrase)| {
        let (review, opinion) = evidence.uses(phrase).next()?;
        Some((review, opinion.aspect?, phrases[phrase].polarity))
    });
    let Some((review, Span(start, end), polarity)) = written else {
        return Ok(None);
    };
    let written = evidence.texts.part(review.text, start..end)?;
    let thing = tidied(evidence.merges.name(&written).unwrap_or(&written));
    Ok(Some(match polarity.into() {
        NEGATIVE => format!("problems with {thing}"),
        _ => format!("happy with {thing}"),
    }))
}
