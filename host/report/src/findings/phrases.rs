//! The different things that opinions say, and what each means.

use std::collections::HashSet;
use std::sync::LazyLock;

use indexmap::IndexSet;
use tagtone_meanings::{Meaning, Table};

use super::english::{DENIALS, FILLERS, STRESSES, TURNS, VERDICTS, WHOLES};
use super::lookup::Lookup;
use crate::analysis::FoundOpinion;
use crate::renumbering::sorted;
use crate::review::Review;
use crate::spelling::Merges;

static TABLE: LazyLock<Table<'static>> = LazyLock::new(|| {
    Table::parse(include_bytes!("../../meanings.bin")).expect("the built-in table is whole")
});

/// The topic of verdicts on the whole, which give nothing to fix.
const OVERALL: &str = "overall";

/// How much a word that only judges counts in a meaning.
const VERDICT_WEIGHT: f32 = 0.3;

/// The same for an aspect that stands for the whole.
const WHOLE_WEIGHT: f32 = 0.2;

/// An opinion's polarity, topic, aspect and words, however they were spelled.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Phrase {
    pub polarity: u8,
    pub topic: u16,
    /// Indices into the terms. Either may be empty.
    pub aspect: u32,
    pub words: u32,
    pub lookup: Lookup,
    pub is_sure: bool,
    pub finding: Option<u16>,
    pub kind: Option<u8>,
}

#[derive(Default)]
pub struct PhraseRegister {
    topics: IndexSet<String>,
    terms: IndexSet<Box<str>>,
    phrases: IndexSet<Phrase>,
}

/// Every phrase, in an order that does not depend on that of the rows.
pub struct Phrases {
    /// In alphabetical order.
    pub topics: Vec<String>,
    pub items: Vec<Phrase>,
    terms: Vec<Box<str>>,
    /// The aspects that stand for the whole of what is reviewed, such as its name.
    wholes: HashSet<Box<str>>,
}

/// What a term's words mean, by what they do.
struct Parts {
    /// Of those that say something, if any does.
    telling: Option<Meaning>,
    /// Of verdicts and names for the whole, which count for little.
    slight: Meaning,
    /// Whether it has a verdict or a denial, and so says something of a thing.
    judges: bool,
}

impl Parts {
    fn of(term: &str, wholes: &HashSet<Box<str>>) -> Self {
        let (mut slight, mut rest, mut judges) = (Meaning::NONE, Vec::new(), false);
        for word in term.split_whitespace() {
            judges |= VERDICTS.contains(word) || DENIALS.contains(word);
            if VERDICTS.contains(word) {
                slight.add(&TABLE.sum(&[word]), VERDICT_WEIGHT);
            } else if WHOLES.contains(word) || wholes.contains(word) {
                slight.add(&TABLE.sum(&[word]), WHOLE_WEIGHT);
            } else {
                rest.push(word);
            }
        }
        let is_telling = rest.iter().any(|word| tells(word, wholes)) && !wholes.contains(term);
        Self {
            telling: is_telling.then(|| TABLE.sum(&rest)),
            slight,
            judges,
        }
    }
}

fn tells(word: &str, wholes: &HashSet<Box<str>>) -> bool {
    let says_little = [&VERDICTS, &DENIALS, &TURNS, &WHOLES];
    !wholes.contains(word) && !says_little.iter().any(|words| words.contains(word))
}

fn plain_words(text: &str, lookup: Lookup) -> Box<str> {
    let mut words = lookup.words(text);
    words.retain(|word| !FILLERS.contains(&**word) && !STRESSES.contains(&**word));
    words.join(" ").into()
}

/// What a phrase of the user's means, to compare with [`Phrases::meaning`].
pub fn meaning_of(text: &str, lookup: Lookup) -> Meaning {
    let parts = Parts::of(&plain_words(text, lookup), &HashSet::new());
    let mut meaning = parts.telling.unwrap_or(Meaning::NONE);
    meaning.add(&parts.slight, 1.0);
    meaning.unit()
}

/// Whether an aspect is a model's name, as "Charge" is in "Charge 5", and so no part of it.
fn is_model_name(aspect: &str, after: &str) -> bool {
    let precedes_number = after
        .strip_prefix(' ')
        .is_some_and(|next| next.starts_with(|first: char| first.is_ascii_digit()));
    aspect.ends_with(|last: char| last.is_ascii_digit())
        || precedes_number && aspect.starts_with(char::is_uppercase)
}

impl PhraseRegister {
    pub fn index(
        &mut self,
        text: &str,
        lookup: Lookup,
        is_sure: bool,
        opinion: FoundOpinion,
        merges: &mut Merges,
    ) -> u32 {
        let words = &text[opinion.words.range()];
        let aspect = opinion
            .aspect
            .filter(|aspect| !is_model_name(&text[aspect.range()], &text[aspect.range().end..]));
        let aspect = aspect.map_or(Box::default(), |aspect| {
            let aspect = &text[aspect.range()];
            plain_words(merges.rename(aspect).unwrap_or(aspect), lookup)
        });
        let phrase = Phrase {
            polarity: opinion.polarity,
            topic: self.topics.insert_full(opinion.topic).0 as u16,
            aspect: self.terms.insert_full(aspect).0 as u32,
            words: self.terms.insert_full(plain_words(words, lookup)).0 as u32,
            lookup,
            is_sure,
            finding: None,
            kind: None,
        };
        self.phrases.insert_full(phrase).0 as u32
    }

    /// Renumbers the phrases as these reviews first use them.
    pub fn finish(self, reviews: &mut [Review]) -> Phrases {
        let (topics, topic_places) = sorted(self.topics, String::clone);
        let (terms, seen) = (Vec::from_iter(self.terms), self.phrases);
        let (mut items, mut places) = (Vec::new(), vec![None; seen.len()]);
        // For each aspect: its opinions, and those among them that are overall verdicts.
        let mut uses = vec![(0_u32, 0_u32); terms.len()];
        for opinion in reviews.iter_mut().flat_map(|review| &mut review.opinions) {
            let mut phrase = seen[opinion.phrase as usize];
            phrase.topic = topic_places[usize::from(phrase.topic)] as u16;
            let (all, overall) = &mut uses[phrase.aspect as usize];
            *all += 1;
            *overall += u32::from(topics[usize::from(phrase.topic)] == OVERALL);
            opinion.phrase = *places[opinion.phrase as usize].get_or_insert_with(|| {
                items.push(phrase);
                items.len() as u32 - 1
            });
        }
        Phrases {
            topics,
            items,
            wholes: wholes(&terms, &uses),
            terms,
        }
    }
}

/// The aspects that often get an overall verdict, given each term's opinions and those verdicts.
/// So "Acme" is known to be the business, and "watch" to be the product.
fn wholes(terms: &[Box<str>], uses: &[(u32, u32)]) -> HashSet<Box<str>> {
    let named = || terms.iter().zip(uses).filter(|(term, _)| !term.is_empty());
    let counts = || named().map(|(_, &(all, _))| all);
    let (total, most) = (counts().sum::<u32>(), counts().max());
    let is_whole = |&(all, overall): &(u32, u32)| {
        // The more that is said of a thing, the likelier it is to be what is reviewed.
        let least_share = match all {
            _ if Some(all) == most => 0.2,
            _ if all >= total / 50 => 0.25,
            _ => 0.6,
        };
        overall >= 3 && overall as f32 >= least_share * all as f32
    };
    named()
        .filter(|(_, uses)| is_whole(uses))
        .map(|(term, _)| term.clone())
        .collect()
}

impl Phrases {
    pub fn is_overall(&self, topic: u16) -> bool {
        self.topics[usize::from(topic)] == OVERALL
    }

    pub fn has_aspect(&self, phrase: usize) -> bool {
        !self.terms[self.items[phrase].aspect as usize].is_empty()
    }

    fn words_of(&self, term: u32) -> impl Iterator<Item = &str> {
        self.terms[term as usize].split_whitespace()
    }

    pub fn aspect_words(&self, phrase: usize) -> impl Iterator<Item = &str> {
        self.words_of(self.items[phrase].aspect)
    }

    /// Those of its aspect, then its own.
    pub fn words(&self, phrase: usize) -> impl Iterator<Item = &str> {
        self.aspect_words(phrase)
            .chain(self.words_of(self.items[phrase].words))
    }

    /// The same, without those that only judge, deny or name the whole.
    pub fn telling_words(&self, phrase: usize) -> impl Iterator<Item = &str> {
        self.words(phrase).filter(|word| tells(word, &self.wholes))
    }

    /// What its aspect means, if that is less than the whole.
    pub fn thing(&self, phrase: usize) -> Option<Meaning> {
        self.parts(self.items[phrase].aspect).telling
    }

    /// What its own telling words mean, at length 1, if any is left.
    pub fn event(&self, phrase: usize, is_left_out: impl Fn(&str) -> bool) -> Option<Meaning> {
        let mut words = Vec::from_iter(self.words_of(self.items[phrase].words));
        words.retain(|word| tells(word, &self.wholes) && !is_left_out(word));
        (!words.is_empty()).then(|| TABLE.sum(&words).unit())
    }

    /// What a phrase means, at length 1, unless it is a scrap or a bare verdict on the whole.
    pub fn meaning(&self, phrase: usize) -> Option<Meaning> {
        let Phrase {
            aspect,
            words,
            is_sure,
            ..
        } = self.items[phrase];
        let [aspect, words] = is_sure.then(|| [aspect, words].map(|term| self.parts(term)))?;
        if words.telling.is_none() && !(aspect.telling.is_some() && words.judges) {
            return None;
        }
        let mut meaning = Meaning::NONE;
        for parts in [aspect, words] {
            meaning.add(&parts.telling.unwrap_or(Meaning::NONE), 1.0);
            meaning.add(&parts.slight, 1.0);
        }
        Some(meaning.unit())
    }

    fn parts(&self, term: u32) -> Parts {
        Parts::of(&self.terms[term as usize], &self.wholes)
    }
}
