//! Names a group in the reviews' own words.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use tagtone_meanings::words;

use super::english::{FILLERS, LOOSE_ENDS, STRESSES};
use super::evidence::Evidence;
use super::grouping::Group;
use crate::review::{Opinion, Review, Span};

/// How many of the likeliest phrases are tried, and how many uses of each are read.
const PHRASES: usize = 10;
const USES: usize = 12;

/// An aspect and its words read as one if no more words than this lie between them.
const WIDEST_GAP: usize = 3;

/// The wording of a phrase that is common, central and whole, and not among the names `taken`.
pub fn name(
    group: &Group,
    evidence: &Evidence,
    taken: &mut HashSet<String>,
) -> anyhow::Result<Option<String>> {
    let score = |&((_, count), cosine): &(super::grouping::Use, f32)| {
        cosine * cosine * cosine * (count as f32).powf(0.3)
    };
    let mut members = Vec::from_iter(
        group
            .members
            .iter()
            .map(|member| (member.0.0, score(member))),
    );
    members.sort_by(|left, right| right.1.total_cmp(&left.1));
    let mut names = Vec::new();
    for (phrase, score) in members.into_iter().take(PHRASES) {
        let mut wordings = BTreeMap::<_, u32>::new();
        for (review, opinion) in evidence.uses(phrase).take(USES) {
            let (wording, is_joined) = wording(review, opinion, evidence)?;
            *wordings.entry((wording, is_joined)).or_default() += 1;
        }
        let rank = |((wording, is_joined), count): ((String, bool), u32)| {
            (!is_joined, Reverse(count), wording.len(), wording)
        };
        if let Some((is_apart, _, _, wording)) = wordings.into_iter().map(rank).min() {
            let apart = if is_apart { 0.7 } else { 1.0 };
            names.push((score * apart * fitness(&wording), wording));
        }
    }
    names.sort_by(|left, right| right.0.total_cmp(&left.0));
    Ok(names
        .into_iter()
        .map(|(_, name)| name)
        .find(|name| !name.is_empty() && taken.insert(name.clone())))
}

/// An opinion as its review words it, and whether that is one run of the text.
fn wording(
    review: &Review,
    opinion: &Opinion,
    evidence: &Evidence,
) -> anyhow::Result<(String, bool)> {
    let extent = opinion.extent();
    let text = evidence.texts.part(review.text, extent.0..extent.1)?;
    let part = |span: Span| &text[(span.0 - extent.0) as usize..(span.1 - extent.0) as usize];
    let said = part(opinion.words);
    let Some(aspect) = opinion
        .aspect
        .filter(|aspect| !aspect.overlaps(opinion.words))
    else {
        let renamed = evidence
            .merges
            .name(said)
            .filter(|_| evidence.phrases.topics.is_empty());
        return Ok((renamed.map_or_else(|| tidied(said), String::from), true));
    };
    let thing = evidence.merges.name(part(aspect)).unwrap_or(part(aspect));
    let gap = part(Span(
        aspect.1.min(opinion.words.1),
        aspect.0.max(opinion.words.0),
    ));
    let between = words(gap);
    let is_plain = |word: &String| {
        FILLERS.contains(&**word) || STRESSES.contains(&**word) || LOOSE_ENDS.contains(&**word)
    };
    let is_joined = between.len() <= WIDEST_GAP
        && between
            .iter()
            .all(|word| is_plain(word) && word != "and" && word != "but")
        && !gap.contains(|letter: char| letter.is_ascii_punctuation() && letter != '\'');
    let gap = if is_joined { gap } else { " " };
    let parts = if aspect.0 < opinion.words.0 || !is_joined {
        [thing, gap, said]
    } else {
        [said, gap, thing]
    };
    Ok((tidied(&parts.concat()), is_joined))
}

/// In lower case, without the words that a heading leaves out.
fn tidied(text: &str) -> String {
    const DROPPED: &[&str] = &[
        "a", "am", "an", "are", "is", "my", "our", "the", "their", "was", "were", "your",
    ];
    let lower = text.to_lowercase().replace('’', "'");
    let kept = lower
        .split_whitespace()
        .filter(|word| !STRESSES.contains(word) && !DROPPED.contains(word));
    match Vec::from_iter(kept).join(" ") {
        name if name.is_empty() => lower.trim().into(),
        name => name,
    }
}

/// How well a wording serves as a name, up to 1.
fn fitness(wording: &str) -> f32 {
    let words = words(wording);
    let length = match words.len() {
        0 => 0.1,
        1 => 0.7,
        2..=4 => 1.0,
        5 => 0.8,
        _ => 0.5,
    };
    let is_cut = words
        .last()
        .is_some_and(|last| LOOSE_ENDS.contains(&**last));
    // "Waited 3 hours" is not true of those who waited two.
    let has_number = words.iter().any(|word| word == "0");
    length * if is_cut { 0.3 } else { 1.0 } * if has_number { 0.4 } else { 1.0 }
}
