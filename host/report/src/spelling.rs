//! Which terms are spellings of one aspect.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::io::Read;

use rust_stemmers::{Algorithm, Stemmer};
use tagtone_exports::{SinkError, read_settings};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::Error;

const DETERMINERS: &[&str] = &[
    "a", "an", "her", "his", "its", "my", "our", "that", "the", "their", "these", "this", "those",
    "your",
];

/// Plurals that the rules would get wrong, and words that only look like plurals.
#[rustfmt::skip]
const SINGULARS: &[(&str, &str)] = &[
    ("buses", "bus"), ("children", "child"), ("feet", "foot"), ("glasses", "glasses"), ("goods", "goods"),
    ("knives", "knife"), ("leaves", "leaf"), ("lens", "lens"), ("lenses", "lens"), ("loaves", "loaf"), ("mice", "mouse"),
    ("news", "news"), ("shelves", "shelf"), ("shorts", "shorts"), ("teeth", "tooth"),
];

/// A term in lower case, with single spaces, and without "the" or "my" before it.
pub fn tidy(term: &str) -> String {
    let lower = term
        .nfc()
        .collect::<String>()
        .to_lowercase()
        .replace('’', "'");
    let words: Vec<_> = lower.split_whitespace().collect();
    let first = words.iter().position(|word| !DETERMINERS.contains(word));
    words[first.unwrap_or(0)..].join(" ")
}

/// What all spellings of a [`tidy`] term share. It need not be a word.
pub fn key(term: &str) -> String {
    let plain: String = term
        .nfd()
        .filter(|&letter| !is_combining_mark(letter))
        .collect();
    let plain = plain
        .strip_suffix("'s")
        .unwrap_or(&plain)
        .replace('&', " and ");
    let words = plain.split(|letter: char| !letter.is_alphanumeric() && !"+#".contains(letter));
    let mut words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    let Some(last) = words.pop() else {
        return plain;
    };
    words.push(singular(last));
    let mut joined = String::new();
    for word in words {
        // Two numbers stay two: "1.5 lens" is no "15 lens".
        if joined.ends_with(char::is_numeric) && word.starts_with(char::is_numeric) {
            joined.push('.');
        }
        joined += word;
    }
    // "Cookies" may come from "cookie" and "batteries" from "battery", so both endings become one.
    let endings = [
        ("ie", "y"),
        ("che", "ch"),
        ("she", "sh"),
        ("sse", "ss"),
        ("xe", "x"),
        ("oe", "o"),
    ];
    let shared = endings
        .iter()
        .find_map(|(ending, shared)| Some(format!("{}{shared}", joined.strip_suffix(ending)?)));
    shared.unwrap_or(joined)
}

fn singular(word: &str) -> &str {
    match (
        SINGULARS.iter().find(|(plural, _)| *plural == word),
        word.strip_suffix('s'),
    ) {
        (Some((_, singular)), _) => singular,
        (_, Some(stem))
            if (stem.len() > 2 || ["tv", "pc", "cd"].contains(&stem)) && !stem.ends_with('s') =>
        {
            stem
        }
        _ => word,
    }
}

/// The same for "charge", "charges", "charged" and "charging", given in lower case.
pub fn stem(word: &str) -> Cow<'_, str> {
    Stemmer::create(Algorithm::English).stem(word)
}

/// A line of the user's: a name, then its terms. A comment has none.
pub fn terms_of_rule(line: &str) -> Vec<&str> {
    let terms = line.split([':', '=', ',', ';', '\t']);
    let terms = terms.map(|term| term.trim().trim_matches(['"', '“', '”']));
    let terms = Vec::from_iter(terms.filter(|term| !term.is_empty()));
    match terms.first() {
        Some(first) if first.starts_with('#') => Vec::new(),
        _ => terms,
    }
}

/// The user's own names for aspects.
#[derive(Default)]
pub struct Merges {
    /// By the key of each term.
    names: HashMap<String, String>,
    /// Each line's name and other terms.
    rules: Vec<(String, Vec<String>)>,
    /// The keys of the terms that reviews have used.
    used: HashSet<String>,
}

impl Merges {
    /// Each line is a name, then the terms that it stands for. Messages call the file by `name`.
    pub fn read(name: &str, source: &mut dyn Read) -> Result<Self, Error> {
        let mut merges = Self::default();
        read_settings(name, source, |line| merges.add_line(line))?;
        Ok(merges)
    }

    fn add_line(&mut self, line: &str) -> Result<(), SinkError> {
        let terms = terms_of_rule(line);
        let Some(&name) = terms.first() else {
            return Ok(());
        };
        if terms.len() == 1 {
            let example = "battery: battery life, charge";
            Err(format!(
                "{name:?} stands alone; write a name and its other terms, as in {example:?}"
            ))?;
        }
        let others = terms[1..].iter().map(|&term| term.into());
        self.rules.push((name.into(), others.collect()));
        for term in terms {
            let known = self
                .names
                .entry(key(&tidy(term)))
                .or_insert_with(|| name.into());
            if key(&tidy(known)) != key(&tidy(name)) {
                Err(format!("{term:?} is already merged into {known:?}"))?;
            }
        }
        Ok(())
    }

    /// The key of a [`tidy`] term's aspect, and the aspect's name if the user gave it one.
    pub fn resolve(&mut self, term: &str) -> (String, Option<&str>) {
        let own = key(term);
        match self.names.get(&own) {
            Some(name) => {
                self.used.insert(own);
                (key(&tidy(name)), Some(name))
            }
            None => (own, None),
        }
    }

    /// The name that the user gave a term's aspect.
    pub fn name(&self, term: &str) -> Option<&str> {
        (!self.names.is_empty()).then(|| self.names.get(&key(&tidy(term))).map(String::as_str))?
    }

    /// The same, noting that a review has used the term.
    pub fn rename(&mut self, term: &str) -> Option<&str> {
        (!self.names.is_empty()).then(|| self.resolve(&tidy(term)).1)?
    }

    /// A warning for each rule that merged nothing.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let is_used = |term: &String| self.used.contains(&key(&tidy(term)));
        let idle = self
            .rules
            .iter()
            .filter(move |(_, terms)| !terms.iter().any(is_used));
        idle.map(|(name, terms)| {
            format!(
                "the rule for {name:?} merges nothing: no review has the aspect {}",
                terms.join(" or ")
            )
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn spellings_of_one_aspect_share_a_key_and_others_do_not() {
        let aspects = [
            "Battery|batteries|the battery|My  BATTERY's",
            "battery life|Battery-Life",
            "Wi-Fi|wifi|wi fi",
            "cookie|cookies",
            "sandwich|sandwiches",
            "quiche|quiches",
            "tomato|tomatoes",
            "shoe|shoes",
            "menu|menus",
            "waitress|waitresses",
            "price|prices",
            "café|cafe|cafe\u{301}s",
            "mac & cheese|mac and cheese",
            "lens|lenses",
            "1.5 lens|1,5 lenses",
            "15 lens|15-lens",
            "TV|TVs",
            "glass",
            "glasses",
            "GPS",
            "GP",
            "C++",
            "C",
            "the",
            "👍",
            "🔥",
        ];
        let mut seen = HashSet::new();
        for spellings in aspects {
            let keys: HashSet<_> = spellings.split('|').map(|term| key(&tidy(term))).collect();
            assert_eq!(keys.len(), 1, "{spellings}");
            assert!(keys.into_iter().all(|key| seen.insert(key)), "{spellings}");
        }
    }
}
