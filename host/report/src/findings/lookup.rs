//! Phrases in other languages are put into English word by word, so that one table groups them all.

use std::sync::LazyLock;

use tagtone_engine::language::Language;
use tagtone_meanings::{Dictionary, words};

/// The tags of the languages that the dictionary has.
const TRANSLATED: [&str; 5] = ["de", "es", "fr", "it", "pt"];

static DICTIONARY: LazyLock<Dictionary<'static>> = LazyLock::new(|| {
    Dictionary::parse(include_str!("../../dictionary.txt"))
        .expect("the built-in dictionary is whole")
});

/// How a review's words are looked up in the table. "Pain" is one thing in English and another in French.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lookup {
    Direct,
    Translated,
}

impl Lookup {
    pub fn of(language: Language) -> Self {
        match TRANSLATED.contains(&language.tag()) {
            true => Self::Translated,
            false => Self::Direct,
        }
    }

    /// The words of `text` in English, as the table lists them.
    pub fn words(self, text: &str) -> Vec<String> {
        match self {
            Self::Direct => words(text),
            Self::Translated => DICTIONARY.translate(text),
        }
    }

    /// Whether a test of English words holds of this one, which is in lower case.
    pub fn is(self, word: &str, test: impl Fn(&str) -> bool) -> bool {
        match self {
            Self::Direct => test(word),
            Self::Translated => matches!(&*self.words(word), [only] if test(only)),
        }
    }
}
