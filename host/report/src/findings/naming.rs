//! Names a group in the reviews' own words.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::io;

use tagtone_meanings::Meaning;

use super::claims::{Member, Sample};
use super::english::AMOUNTS;
use super::evidence::Evidence;
use super::grouping::{Group, Use};
use super::wording::{fitness, is_cut, tidied, wording};
use crate::review::{NEGATIVE, Opinion, Span};
use crate::spelling::stem;

/// How many of the likeliest phrases are tried, and how many uses of each are read.
const PHRASES: usize = 30;
const USES: usize = 8;

/// A name has no more aspects than this, and needs no more once they cover this share of those named.
const MOST_THINGS: usize = 3;
const COVERED: f32 = 0.8;

/// Each aspect after the first must cover this share of them.
const WORTH_NAMING: f32 = 0.12;

/// A name that is not among those `taken`.
///
/// It is the wording of a phrase that is common, central and whole. If the group says many different
/// things of one aspect it is named after that, and if it says one thing of many, after them all.
pub fn name(
    group: &Group,
    evidence: &Evidence,
    taken: &mut HashSet<String>,
) -> io::Result<Option<String>> {
    let sample = Sample::of(group, evidence.phrases);
    let mut names = Vec::new();
    for (phrase, score) in likeliest(group, evidence).into_iter().take(PHRASES) {
        let (wording, is_joined) = usual_wording(phrase, evidence)?;
        let own = sample.member((phrase, 1));
        let doubts =
            if is_joined { 1.0 } else { 0.7 } * if is_stray(&own, &sample) { 0.4 } else { 1.0 };
        names.push((
            score * doubts * fitness(&wording, evidence.phrases.items[phrase].lookup),
            own,
            wording,
        ));
    }
    names.sort_by(|left, right| right.0.total_cmp(&left.0));
    if names
        .first()
        .is_some_and(|(_, best, _)| is_too_narrow(best, &sample))
        && let Some(name) = general_name(&sample, group, evidence)?
        && taken.insert(name.clone())
    {
        return Ok(Some(name));
    }
    for (_, own, mut name) in names {
        if is_stray(&own, &sample) {
            name = name_for_many(&own, &sample, &group.centre, evidence)?;
        }
        if !name.is_empty() && taken.insert(name.clone()) {
            return Ok(Some(name));
        }
    }
    Ok(None)
}

/// The group's phrases with their scores as its name, the best first.
fn likeliest(group: &Group, evidence: &Evidence) -> Vec<(usize, f32)> {
    let stems = |phrase| evidence.phrases.words(phrase).map(stem);
    let mut uses = HashMap::<_, u32>::new();
    for &((phrase, count), _) in &group.members {
        stems(phrase).for_each(|stem| *uses.entry(stem).or_default() += count);
    }
    let score = |&((phrase, count), cosine): &(Use, f32)| {
        let confidences = evidence.uses(phrase).map(|(_, opinion)| opinion.confidence);
        let confidence = confidences.sum::<f32>() / count as f32;
        // Each word of a name should be one that many use.
        let rarest = stems(phrase).map(|stem| uses[&stem]).min().unwrap_or(count);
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

fn usual_wording(phrase: usize, evidence: &Evidence) -> io::Result<(String, bool)> {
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

/// "Apples bruised" is no name for what is said as often of pears and potatoes.
fn is_stray(name: &Member, sample: &Sample) -> bool {
    let is_other = |other: &Member| other.thing.is_some() && !other.has_thing_of(name);
    name.thing.is_some() && !name.has_subject && sample.share(is_other) > 0.35
}

/// Whether most of the group is about a thing, and too much of it says something else than `name`.
fn is_too_narrow(name: &Member, sample: &Sample) -> bool {
    let least = if name.event.is_some() { 0.6 } else { 0.4 };
    sample.share(|other| other.thing.is_some() || other.has_subject) > 0.5
        && sample.share(|other| other.has_event_of(name)) < least
}

/// "Problems with luggage".
fn general_name(sample: &Sample, group: &Group, evidence: &Evidence) -> io::Result<Option<String>> {
    let mut things = things(sample, &group.centre, evidence)?;
    if sample.share(|member| member.has_subject) >= COVERED {
        things.truncate(1);
    }
    let Some(mut listed) = things.pop() else {
        return Ok(None);
    };
    if !things.is_empty() {
        listed = format!("{} and {listed}", things.join(", "));
    }
    let polarity = evidence.phrases.items[sample.members[0].phrase].polarity;
    Ok(Some(match polarity.into() {
        NEGATIVE => format!("problems with {listed}"),
        _ => format!("happy with {listed}"),
    }))
}

/// "Bruised (apples, potatoes, …)".
fn name_for_many(
    said: &Member,
    sample: &Sample,
    centre: &Meaning,
    evidence: &Evidence,
) -> io::Result<String> {
    let words = written(said.phrase, evidence, |opinion| Some(opinion.words))?;
    let things = things(sample, centre, evidence)?.join(", ");
    Ok(format!(
        "{} ({things}, …)",
        tidied(&words, evidence.phrases.items[said.phrase].lookup)
    ))
}

/// The few aspects that cover most of those named, each both common and central.
fn things(sample: &Sample, centre: &Meaning, evidence: &Evidence) -> io::Result<Vec<String>> {
    let weight = |members: &[&Member]| members.iter().map(|member| member.weight).sum::<f32>();
    let mut left = Vec::from_iter(sample.members.iter().filter(|one| one.thing.is_some()));
    let (all, mut things) = (weight(&left), Vec::new());
    while things.len() < MOST_THINGS && weight(&left) > (1.0 - COVERED) * all {
        let mut aspects = BTreeMap::new();
        for &member in &left {
            let nearness = member
                .thing
                .as_ref()
                .map_or(0.0, |thing| thing.dot(centre).max(0.0));
            let aspect = evidence.phrases.items[member.phrase].aspect;
            let (score, _) = aspects.entry(aspect).or_insert((0.0, member));
            *score += member.weight * nearness.powi(if things.is_empty() { 10 } else { 2 });
        }
        let by_score = |left: &(f32, &Member), right: &(f32, &Member)| {
            let earlier = right.1.phrase.cmp(&left.1.phrase);
            left.0.total_cmp(&right.0).then(earlier)
        };
        let Some((_, best)) = aspects.into_values().max_by(by_score) else {
            break;
        };
        let before = weight(&left);
        let stems = Vec::from_iter(evidence.phrases.aspect_words(best.phrase).map(stem));
        left.retain(|other| {
            let mut words = evidence.phrases.aspect_words(other.phrase);
            !other.has_thing_of(best) && !words.any(|word| stems.contains(&stem(word)))
        });
        let thing = written(best.phrase, evidence, |opinion| opinion.aspect)?;
        let lookup = evidence.phrases.items[best.phrase].lookup;
        let thing = tidied(evidence.merges.name(&thing).unwrap_or(&thing), lookup);
        if !things.is_empty()
            && (before - weight(&left) < WORTH_NAMING * all || is_cut(&thing, lookup))
        {
            break;
        }
        things.push(thing);
    }
    Ok(things)
}

/// A part of a phrase, as its first review has it.
fn written(
    phrase: usize,
    evidence: &Evidence,
    part: impl Fn(&Opinion) -> Option<Span>,
) -> io::Result<String> {
    let first = evidence.uses(phrase).next();
    match first.and_then(|(review, opinion)| Some((review, part(opinion)?))) {
        Some((review, Span(start, end))) => evidence.texts.part(review.text, start..end),
        None => Ok(String::new()),
    }
}
