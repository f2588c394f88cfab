//! Weighs the signs that a sentence is over.

use super::Rules;
use super::characters::is_emoji;

/// A full stop after one of these never ends a sentence.
const LEADING_ABBREVIATIONS: &[&str] = &[
    "approx", "apt", "capt", "cf", "dr", "esp", "incl", "mr", "mrs", "ms", "mt", "prof", "rev",
    "sgt", "st", "vs",
];

/// A full stop after one of these ends a sentence only before a capital.
const TRAILING_ABBREVIATIONS: &[&str] = &[
    "appt", "aug", "ave", "avg", "blvd", "co", "corp", "dec", "dept", "etc", "feb", "ft", "gen",
    "hr", "hrs", "inc", "jan", "jr", "lb", "lbs", "ltd", "max", "min", "mins", "misc", "no", "nov",
    "oct", "oz", "pkg", "qt", "rd", "sec", "sep", "sept", "sq", "sr", "ver", "vol", "yr", "yrs",
];

/// The same two kinds in the other languages, from [`Rules::V3`] on. One string takes a third of a list's flash.
const OTHER_LEADING: &str =
    "aprox av bspw bzw dott dra ej evtl ggf inkl mlle mme nr sig sog sra srta vgl zb zzgl";
const OTHER_TRAILING: &str = "ca ecc env es ex mind mio std tel usw";

/// After one of these, a German number with a full stop is an ordinal: `am 3. Mai`.
const BEFORE_ORDINALS: &str = "am beim das dem den der des die im vom zum zur";

/// How strongly the words so far suggest that the sentence is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ending {
    None,
    /// An ellipsis, an emoji or a closing bracket: over only if a capital follows.
    Weak,
    /// Over if a space or a capitalised word follows.
    Strong,
}

impl Ending {
    /// The ending once the word that opens `rest` has been read.
    pub(super) fn after(self, rules: Rules, before: &str, rest: &str) -> Self {
        match rest.chars().next() {
            Some('!' | '?' | '。' | '！' | '？') => Self::Strong,
            Some('.') => Self::of_full_stop(rules, before),
            Some('…') => Self::Weak,
            Some(closer) if is_closer(closer) && self != Self::None => Self::Weak,
            // German closes a quotation with the marks that open one in English and French.
            Some('“' | '«') if rules >= Rules::V3 && self != Self::None => Self::Weak,
            Some(emoji) if is_emoji(emoji) && self == Self::None => Self::Weak,
            Some(emoji) if is_emoji(emoji) => self,
            _ => Self::None,
        }
    }

    fn of_full_stop(rules: Rules, before: &str) -> Self {
        let (earlier, word) = before.split_at(before.trim_end_matches(char::is_alphanumeric).len());
        let is_among = |list: &[&str]| list.iter().any(|entry| entry.eq_ignore_ascii_case(word));
        let is_letter = word.len() == 1 && word.starts_with(char::is_alphabetic);
        let is_dotted = is_letter && earlier.ends_with('.');
        let is_initial = is_letter && (earlier.is_empty() || earlier.ends_with(' ')) && word != "I";
        let is_latin = ["e.g", "i.e"].iter().any(|latin| before.ends_with(latin));
        let knows_others = rules >= Rules::V3;
        if is_latin
            || is_initial
            || is_among(LEADING_ABBREVIATIONS)
            || (knows_others && leads_in_another_language(before, earlier, word))
        {
            Self::None
        } else if is_dotted
            || before.ends_with('.')
            || is_among(TRAILING_ABBREVIATIONS)
            || (knows_others && is_listed(OTHER_TRAILING, word))
        {
            Self::Weak
        } else {
            Self::Strong
        }
    }

    /// Whether the sentence ends at `gap`, which `rest` follows.
    pub(super) fn holds_before(self, rules: Rules, gap: &str, rest: &str) -> bool {
        let mut next = rest.chars();
        let (Some(first), false) = (next.next(), self == Self::None) else {
            return false;
        };
        if rules >= Rules::V3 {
            match first {
                '¿' | '¡' => return true,
                // French puts a space before its closing quote.
                '»' if !next.as_str().starts_with(char::is_alphanumeric) => return false,
                _ => {}
            }
        }
        if gap.is_empty() {
            // "late.The" and "late.I", but not "4.50", "shop.com" or "ASP.NET".
            return first.is_uppercase()
                && next
                    .next()
                    .is_some_and(|second| second.is_lowercase() || " '’".contains(second));
        }
        match self {
            Self::Strong => !is_emoji(first) && !".!?,;:)]".contains(first),
            _ => first.is_uppercase(),
        }
    }
}

/// `before` a full stop stands `earlier`, and then `word`.
fn leads_in_another_language(before: &str, earlier: &str, word: &str) -> bool {
    let is_ordinal = matches!(word.as_bytes(), [b'1'..=b'9'] | [b'1'..=b'9', b'0'..=b'9'])
        && (earlier.rsplit(' ').nth(1)).is_some_and(|article| is_listed(BEFORE_ORDINALS, article));
    is_ordinal
        || is_listed(OTHER_LEADING, word)
        || ["z.B", "z.b", "d.h", "u.a"]
            .iter()
            .any(|dotted| before.ends_with(dotted))
}

fn is_listed(list: &str, word: &str) -> bool {
    list.split(' ')
        .any(|entry| entry.eq_ignore_ascii_case(word))
}

fn is_closer(character: char) -> bool {
    matches!(character, ')' | ']' | '"' | '\'' | '”' | '’' | '»')
}
