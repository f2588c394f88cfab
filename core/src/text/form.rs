//! What a word is to a span that would start or end at it.

use super::Rules;
use super::fold::fold;
use core::ops::Range;

/// How a word bears on the ends of a span.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum Form {
    /// Letters, digits, an emoji or a symbol such as `$`: a span may start or end here.
    Plain = 0,
    /// Punctuation, or either half of `'s`.
    Filler = 1,
    /// The hyphen of `check-in`, which people also type between clauses.
    Hyphen = 2,
    /// The middle of `don't`, `4.5` or `2/10`.
    Bond = 3,
}

const APOSTROPHES: [char; 3] = ['\'', '’', '´'];

/// French and Italian words that lose their last vowel before another, and are no part of what
/// follows. The `n` of `n'arrive` is not here, since an opinion must keep its negation.
const ELIDED: &str =
    "c d j l m s t qu jusqu lorsqu puisqu un all coll dall dell nell sull quell quest";

/// Whether an apostrophe between these two is that of `l'hôtel` or `dell'app`.
fn is_elision(before: &str, after: &str) -> bool {
    let word = &before[before.trim_end_matches(char::is_alphanumeric).len()..];
    let next = after.chars().next().and_then(fold);
    next.is_some_and(|next| "aehiouyœ".contains(next))
        && (ELIDED.split(' ')).any(|elided| elided.eq_ignore_ascii_case(word))
}

impl Form {
    /// The form of the word at these bytes of `text`.
    pub fn of(rules: Rules, text: &str, word: Range<usize>) -> Self {
        if rules == Rules::V1 {
            return Self::Plain;
        }
        let part = |range| text.get(range).unwrap_or_default();
        let [before, own, after] = [0..word.start, word.clone(), word.end..text.len()].map(part);
        if own.starts_with(char::is_alphanumeric) {
            let owner = before.strip_suffix(APOSTROPHES).unwrap_or_default();
            let is_clitic = own.eq_ignore_ascii_case("s") && owner.ends_with(char::is_alphanumeric);
            return if is_clitic { Self::Filler } else { Self::Plain };
        }
        let is_between = |is: fn(char) -> bool| before.ends_with(is) && after.starts_with(is);
        let precedes_s = (after.strip_prefix(['s', 'S']))
            .is_some_and(|rest| !rest.starts_with(char::is_alphanumeric));
        match own.chars().next().unwrap_or(' ') {
            '-' | '‐' | '‑' if is_between(char::is_alphanumeric) => Self::Hyphen,
            '/' | '.' | ',' if is_between(char::is_numeric) => Self::Bond,
            mark if APOSTROPHES.contains(&mark)
                && is_between(char::is_alphanumeric)
                && !precedes_s
                && !(rules >= Rules::V3 && is_elision(before, after)) =>
            {
                Self::Bond
            }
            '$' | '%' | '+' | '*' | '#' | '@' => Self::Plain,
            '!'..='~' | '¡' | '«' | '´' | '·' | '»' | '¿' | '‐'..='…' | '、' | '。' => {
                Self::Filler
            }
            _ => Self::Plain,
        }
    }

    /// The form that `form as u8` stands for.
    pub(crate) fn from_byte(byte: u8) -> Self {
        [Self::Plain, Self::Filler, Self::Hyphen, Self::Bond][usize::from(byte % 4)]
    }
}
