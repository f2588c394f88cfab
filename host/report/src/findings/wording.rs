//! An opinion as a heading would word it.

use std::io;

use super::english::{FILLERS, LOOSE_ENDS, LOOSE_STARTS, STRESSES};
use super::evidence::Evidence;
use super::lookup::Lookup;
use crate::review::{Opinion, Review, Span};

/// An aspect and its words read as one if no more words than this lie between them.
const WIDEST_GAP: usize = 3;

/// An opinion as its review words it, and whether that is one run of the text.
pub fn wording(
    review: &Review,
    opinion: &Opinion,
    evidence: &Evidence,
) -> io::Result<(String, bool)> {
    let (extent, lookup) = (
        opinion.extent(),
        evidence.phrases.items[opinion.phrase as usize].lookup,
    );
    let text = evidence.texts.part(review.text, extent.0..extent.1)?;
    let part = |span: Span| &text[(span.0 - extent.0) as usize..(span.1 - extent.0) as usize];
    let said = part(opinion.words);
    let Some(aspect) = opinion.aspect.filter(|aspect| {
        !aspect.overlaps(opinion.words) && evidence.phrases.has_aspect(opinion.phrase as usize)
    }) else {
        let said = evidence.merges.name(said).unwrap_or(said);
        return Ok((tidied(said, lookup), true));
    };
    let thing = evidence.merges.name(part(aspect)).unwrap_or(part(aspect));
    let gap = part(Span(
        aspect.1.min(opinion.words.1),
        aspect.0.max(opinion.words.0),
    ));
    let between = lookup.words(gap);
    let is_plain = |word: &String| {
        FILLERS.contains(&**word) || STRESSES.contains(&**word) || LOOSE_ENDS.contains(&**word)
    };
    let is_joined = between.len() <= WIDEST_GAP
        && between
            .iter()
            .all(|word| is_plain(word) && word != "and" && word != "but")
        && !gap.contains(|letter: char| letter.is_ascii_punctuation() && letter != '\'');
    let gap = gap
        .split_whitespace()
        .filter(|word| is_joined && !lookup.is(&word.to_lowercase(), is_left_out));
    let gap = Vec::from_iter(gap).join(" ");
    let parts = if aspect.0 < opinion.words.0 || !is_joined {
        [thing, &gap, said]
    } else {
        [said, &gap, thing]
    };
    Ok((tidied(&parts.join(" "), lookup), is_joined))
}

/// A heading has none of these at its start, or between a thing and what is said of it.
fn is_left_out(word: &str) -> bool {
    const LEFT_OUT: &[&str] = &[
        "a", "am", "an", "are", "is", "my", "our", "the", "their", "was", "were", "your",
    ];
    LEFT_OUT.contains(&word)
}

/// In lower case, without the words that a heading leaves out.
pub fn tidied(text: &str, lookup: Lookup) -> String {
    let lower = text.to_lowercase().replace('’', "'");
    let kept = lower
        .split_whitespace()
        .filter(|word| !lookup.is(word, |word| STRESSES.contains(word)))
        .skip_while(|word| lookup.is(word, is_left_out));
    match Vec::from_iter(kept).join(" ") {
        name if name.is_empty() => lower.trim().into(),
        name => name,
    }
}

/// How well a wording serves as a name, up to 1.
pub fn fitness(wording: &str, lookup: Lookup) -> f32 {
    let length = match lookup.words(wording).len() {
        0 => 0.1,
        1 => 0.6,
        2..=4 => 1.0,
        5 => 0.8,
        _ => 0.5,
    };
    length * if is_cut(wording, lookup) { 0.3 } else { 1.0 }
}

/// Whether a wording has lost its start or its end.
pub fn is_cut(wording: &str, lookup: Lookup) -> bool {
    let words = lookup.words(wording);
    if lookup == Lookup::Translated {
        // "Ne marche pas" and "en retard" are whole, though their English would not be.
        let is_among =
            |word: Option<&String>, list: &[&str]| word.is_some_and(|word| list.contains(&&**word));
        return is_among(
            words.last(),
            &[
                "a", "and", "for", "in", "is", "of", "that", "the", "to", "with",
            ],
        ) || is_among(words.first(), &["and", "but", "of", "that"]);
    }
    wording.ends_with(" as much")
        || wording.starts_with("not the ")
        || words
            .last()
            .is_some_and(|last| LOOSE_ENDS.contains(&**last))
        || words
            .first()
            .is_some_and(|first| LOOSE_STARTS.contains(&**first))
}
