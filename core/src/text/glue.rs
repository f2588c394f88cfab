//! Finds where a lost line break has glued two words together, as in `locationThe`.

/// These start a new word after any other: `GreatThe`.
const OPENERS: &[&str] = &[
    "I", "It", "Our", "The", "There", "They", "This", "Very", "We", "Would",
];

/// Names that are spelled with a small first word, or often typed so.
const NAMES: &[&str] = &[
    "airpods", "easyjet", "jetblue", "macbook", "paypal", "thinkpad", "tiktok", "whatsapp",
    "youtube",
];

/// Whether a word that is `before` so far ends there, though `rest` goes on with a capital.
pub(super) fn is_glued(before: &str, rest: &str) -> bool {
    if !before.ends_with(char::is_lowercase) {
        return false;
    }
    let tail = rest.chars().skip(1).take_while(|next| next.is_lowercase());
    let next = rest
        .char_indices()
        .nth(1 + tail.count())
        .map_or(rest, |(end, _)| &rest[..end]);
    let letters = before.chars().rev().take(3).count();
    if OPENERS.contains(&next) {
        // Parting `SetItThe` would leave `SetIt`, which would be parted again when read alone.
        let follows_opener = OPENERS
            .iter()
            .any(|opener| before.len() > opener.len() && before.ends_with(opener));
        return letters >= 2
            && !follows_opener
            && !rest[next.len()..].starts_with(char::is_alphanumeric);
    }
    let is_name = NAMES.iter().any(|name| {
        let ending = name.strip_prefix(before);
        ending.is_some_and(|ending| ending.eq_ignore_ascii_case(next))
    });
    letters == 3
        && next.chars().nth(1).is_some()
        && before.chars().rev().all(char::is_lowercase)
        && !is_name
}
