//! Finds the terms that a file spells out and does not place.

use std::ops::Range;

/// What these files write for something that is only implied.
pub(super) fn is_implied(term: &str) -> bool {
    term.trim().is_empty() || term.trim() == "NULL"
}

pub(super) fn is_whole(text: &str, range: &Range<usize>) -> bool {
    !text[..range.start].ends_with(char::is_alphanumeric)
        && !text[range.end..].starts_with(char::is_alphanumeric)
}

/// Every place of `term`, whatever its spaces and ASCII capitals. Whole words win over parts of words.
pub(super) fn places(text: &str, term: &str) -> Vec<Range<usize>> {
    let squeeze = |text: &str| text.replace(char::is_whitespace, "").to_ascii_lowercase();
    let kept = text
        .char_indices()
        .filter(|(_, character)| !character.is_whitespace());
    let origins = Vec::from_iter(kept.flat_map(|(at, character)| at..at + character.len_utf8()));
    let (squeezed, term) = (squeeze(text), squeeze(term));
    let found = squeezed.match_indices(&term).filter(|_| !term.is_empty());
    let (whole, parts): (Vec<_>, Vec<_>) = found
        .map(|(at, _)| origins[at]..origins[at + term.len() - 1] + 1)
        .partition(|range| is_whole(text, range));
    if whole.is_empty() { parts } else { whole }
}

/// The place that lies nearest to `other`, or else the first.
pub(super) fn nearest(
    places: &[Range<usize>],
    other: Option<&Range<usize>>,
) -> Option<Range<usize>> {
    places
        .iter()
        .min_by_key(|place| other.map_or(0, |other| distance(place, other)))
        .cloned()
}

/// An opinion and its aspect seldom overlap, so that counts as far.
pub(super) fn distance(one: &Range<usize>, other: &Range<usize>) -> usize {
    one.start
        .checked_sub(other.end)
        .or(other.start.checked_sub(one.end))
        .unwrap_or(usize::MAX)
}
