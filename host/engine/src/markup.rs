//! The HTML and spreadsheet escapes that exports leave in reviews.

use std::borrow::Cow;
use std::ops::Range;

use html_escape::decode_html_entities;

/// These end a line, and so a sentence.
const BLOCK_TAGS: &[&str] = &[
    "blockquote",
    "br",
    "div",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "hr",
    "li",
    "ol",
    "p",
    "table",
    "td",
    "th",
    "tr",
    "ul",
];
const INLINE_TAGS: &[&str] = &[
    "a", "b", "em", "font", "i", "s", "small", "span", "strong", "sub", "sup", "u",
];

/// Browsers read these without their semicolon too, and cleaning scripts often strip it.
const BARE_ENTITIES: &[&str] = &[
    "amp", "gt", "lt", "nbsp", "quot", "#34", "#38", "#39", "#8217",
];

/// No longer stretch between angle brackets is taken for a tag.
const LONGEST_TAG: usize = 2048;

/// The review as its writer saw it: entities and `_x000D_` decoded, `<br>` and its like turned into
/// line breaks, and formatting tags dropped. Anything else between angle brackets stays.
///
/// ```
/// let text = tagtone_engine::markup::clean("Mac &amp; cheese was <b>cold</b>.<br>Still &lt;3 it");
/// assert_eq!(text, "Mac & cheese was cold.\nStill <3 it");
/// ```
pub fn clean(text: &str) -> Cow<'_, str> {
    if !text.contains(['<', '&', '_']) {
        return text.into();
    }
    // Scrapers often escape text that was escaped already.
    let decoded = decoded(&decoded(text));
    // A spreadsheet writes CRLF as `_x000D_` and a line feed.
    let decoded = decoded
        .replace("_x000D_\n", "\n")
        .replace("_x000D_", "\n")
        .replace("_x000A_", "\n")
        .replace("_x0009_", "\t");
    let (mut cleaned, mut copied) = (String::with_capacity(decoded.len()), 0);
    for (range, kind) in tags(&decoded).filter(|(_, kind)| *kind != Kind::Other) {
        cleaned += &decoded[copied..range.start];
        cleaned.extend((kind == Kind::Block).then_some('\n'));
        copied = range.end;
    }
    (cleaned + &decoded[copied..]).into()
}

/// [`clean`], for a text with places marked in it: each of the byte `offsets` is moved along.
///
/// ```
/// let (mut start, mut end) = (11, 16);
/// let text = tagtone_engine::markup::clean_marked("Fish &amp; chips", [&mut start, &mut end]);
/// assert_eq!((&*text, &text[start..end]), ("Fish & chips", "chips"));
/// ```
///
/// # Panics
/// If an offset is past the text's end, or inside a character.
pub fn clean_marked<'o>(text: &str, offsets: impl IntoIterator<Item = &'o mut usize>) -> String {
    let mut offsets = Vec::from_iter(offsets);
    offsets.sort_unstable();
    let (mut cleaned, mut copied) = (String::with_capacity(text.len()), 0);
    for offset in offsets {
        cleaned += &clean(&text[copied..*offset]);
        copied = std::mem::replace(offset, cleaned.len());
    }
    cleaned + &clean(&text[copied..])
}

fn decoded(text: &str) -> String {
    let (mut closed, mut copied) = (String::with_capacity(text.len()), 0);
    for entity in bare_entities(text) {
        closed += &text[copied..entity.end];
        closed.push(';');
        copied = entity.end;
    }
    decode_html_entities(&(closed + &text[copied..])).into_owned()
}

/// Such as `&amp` in "fish &amp chips", but not in "&ample" or an address's "&lt=5".
fn bare_entities(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.match_indices('&').filter_map(|(start, _)| {
        let rest = &text[start + 1..];
        let name = BARE_ENTITIES.iter().find(|name| rest.starts_with(**name))?;
        let goes_on = |next: char| match name.starts_with('#') {
            true => next.is_ascii_digit() || next == ';',
            false => next.is_alphanumeric() || ";=".contains(next),
        };
        (!rest[name.len()..].starts_with(goes_on)).then(|| start..start + 1 + name.len())
    })
}

/// The text with white space in place of every tag and entity, so that none is taken for an aspect.
/// Every other byte keeps its offset.
///
/// ```
/// assert_eq!(tagtone_engine::markup::blank("<i>Hot</i>&nbsp;tea"), "   Hot          tea");
/// ```
pub fn blank(text: &str) -> Cow<'_, str> {
    let tags =
        tags(text).map(|(range, kind)| (range, if kind == Kind::Inline { " " } else { "\n" }));
    let entities = text.match_indices('&').filter_map(|(start, _)| {
        let length = text[start..]
            .bytes()
            .take(12)
            .position(|byte| byte == b';')?
            + 1;
        let entity = &text[start..start + length];
        let is_entity = decode_html_entities(entity).chars().count() == 1;
        is_entity.then_some((start..start + length, " "))
    });
    let entities = entities.chain(bare_entities(text).map(|range| (range, " ")));
    let returns = text
        .match_indices("_x000D_")
        .map(|(start, escape)| (start..start + escape.len(), "\n"));
    let mut blanked = Cow::Borrowed(text);
    for (range, filler) in tags.chain(entities).chain(returns) {
        blanked
            .to_mut()
            .replace_range(range.clone(), &filler.repeat(range.len()));
    }
    blanked
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Block,
    Inline,
    Other,
}

fn tags(text: &str) -> impl Iterator<Item = (Range<usize>, Kind)> {
    text.match_indices('<').filter_map(|(start, _)| {
        let rest = &text[start + 1..];
        let length = rest
            .bytes()
            .take(LONGEST_TAG)
            .position(|byte| matches!(byte, b'<' | b'>'))?;
        let inside = rest[..=length].strip_suffix('>')?;
        Some((start..start + length + 2, kind(inside)?))
    })
}

/// `None` for what only looks like a tag, as in "cost <a dollar and >50 sold".
fn kind(inside: &str) -> Option<Kind> {
    let inside = inside
        .strip_prefix('/')
        .unwrap_or(inside)
        .trim_end_matches(['/', ' ']);
    let (name, attributes) = inside
        .split_once(char::is_whitespace)
        .unwrap_or((inside, ""));
    let is_name = name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let is_among = |names: &[&str]| names.iter().any(|known| known.eq_ignore_ascii_case(name));
    match () {
        _ if !is_name || !(attributes.is_empty() || attributes.contains('=')) => None,
        _ if is_among(BLOCK_TAGS) => Some(Kind::Block),
        _ if is_among(INLINE_TAGS) => Some(Kind::Inline),
        _ => Some(Kind::Other),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_is_cleaned_however_it_is_written() {
        for (written, meant) in [
            ("one<BR />two<br/>three</p>", "one\ntwo\nthree\n"),
            (
                "didn&#39;t &amp;quot;fit&amp;quot; caf&eacute;",
                "didn't \"fit\" café",
            ),
            (
                "ham &amp eggs&nbsp, didn&#39t &amp;amp",
                "ham & eggs\u{A0}, didn't &",
            ),
            ("one&lt;br&gt;two", "one\ntwo"),
            ("one_x000D_\ntwo_x000D_three", "one\ntwo\nthree"),
            ("see <a href=\"x\">this</a>", "see this"),
        ] {
            assert_eq!(clean(written), meant);
        }
    }

    #[test]
    fn what_only_looks_like_markup_stays() {
        for text in [
            "<3 it",
            "a < b > c",
            "cost <a dollar and >50 sold",
            "AT&T; R&D",
            "<",
            "<é>",
            "&é;",
            "x_y",
            "big &ample, x?a=1&lt=5 &#390",
        ] {
            assert_eq!((&*clean(text), &*blank(text)), (text, text));
        }
    }

    #[test]
    fn an_entity_with_no_semicolon_is_not_read() {
        assert_eq!(blank("ham &amp eggs"), "ham      eggs");
    }

    #[test]
    fn an_unknown_tag_is_kept_but_not_read() {
        let text = "é<img alt=\"é\">tea";
        assert_eq!(clean(text), text);
        assert_eq!(blank(text), format!("é{}tea", "\n".repeat(14)));
    }
}
