//! What a word is to a span that would start or end at it.

use core::ops::Range;

/// How a word bears on the ends of a span, under [`Rules::V2`](super::Rules::V2).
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

impl Form {
    /// The form of the word at these bytes of `text`.
    pub fn of(text: &str, word: Range<usize>) -> Self {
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
                && !precedes_s =>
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
