//! The different things that opinions say, and what each means.

use std::sync::LazyLock;

use tagtone_meanings::{Meaning, Table, words};

use super::english::{FILLERS, STRESSES, TURNS, VERDICTS, WHOLES};
use crate::analysis::Said;
use crate::register::{Register, sorted};
use crate::review::Review;
use crate::spelling::{Merges, tidy};

static TABLE: LazyLock<Table<'static>> = LazyLock::new(|| {
    Table::parse(include_bytes!("../../meanings.bin")).expect("the built-in table is whole")
});

/// The topic of verdicts on the whole, which give nothing to fix.
const OVERALL: &str = "overall";

/// How much a word that only judges counts in a meaning.
const VERDICT_WEIGHT: f32 = 0.3;

/// The same for an aspect that stands for the whole.
const WHOLE_WEIGHT: f32 = 0.2;

/// An aspect stands for the whole if this share of its opinions are overall verdicts.
const WHOLE_SHARE: f32 = 0.25;

/// An opinion's polarity, topic, aspect and words, however they were spelled.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Phrase {
    pub polarity: u8,
    pub topic: Option<u16>,
    /// Indices into the terms. Either may be empty.
    pub aspect: u32,
    pub words: u32,
    pub finding: Option<u16>,
    pub kind: Option<u8>,
}

#[derive(Default)]
pub struct PhraseRegister {
    topics: Register<String, ()>,
    terms: Register<Box<str>, ()>,
    phrases: Register<Phrase, ()>,
}

/// Every phrase, in an order that does not depend on that of the rows.
pub struct Phrases {
    /// In alphabetical order. A model that finds no opinions has none.
    pub topics: Vec<String>,
    pub items: Vec<Phrase>,
    terms: Vec<Box<str>>,
    /// For each term, whether as an aspect it stands for the whole of what is reviewed.
    is_whole: Vec<bool>,
}

fn telling_words(text: &str) -> Box<str> {
    let mut words = words(text);
    words.retain(|word| !FILLERS.contains(&**word) && !STRESSES.contains(&**word));
    words.join(" ").into()
}

/// What a phrase of the user's means, to compare with [`Phrases::meaning`].
pub fn meaning_of(text: &str) -> Meaning {
    sum(&telling_words(text)).0.unit()
}

/// The sum of a term's words, and whether they say more than good or bad.
fn sum(term: &str) -> (Meaning, bool) {
    let (verdicts, rest): (Vec<_>, Vec<_>) = term
        .split_whitespace()
        .partition(|word| VERDICTS.contains(word));
    let is_telling =
        rest.iter().any(|word| !TURNS.contains(word)) || verdicts.is_empty() && !rest.is_empty();
    let mut sum = if is_telling {
        TABLE.sum(&rest)
    } else {
        Meaning::NONE
    };
    sum.add(&TABLE.sum(&verdicts), VERDICT_WEIGHT);
    (sum, is_telling)
}

impl PhraseRegister {
    pub fn index(&mut self, text: &str, said: Said, merges: &mut Merges) -> u32 {
        let words = &text[said.words.range()];
        let (aspect, words) = match (&said.topic, said.aspect) {
            (None, _) => (merges.resolve(&tidy(words)).0.into(), Box::default()),
            (_, None) => (Box::default(), telling_words(words)),
            (_, Some(aspect)) => {
                let aspect = &text[aspect.range()];
                (
                    telling_words(merges.rename(aspect).unwrap_or(aspect)),
                    telling_words(words),
                )
            }
        };
        let phrase = Phrase {
            polarity: said.polarity,
            topic: said
                .topic
                .map(|topic| self.topics.entry(topic, || ()).0 as u16),
            aspect: self.terms.entry(aspect, || ()).0,
            words: self.terms.entry(words, || ()).0,
            finding: None,
            kind: None,
        };
        self.phrases.entry(phrase, || ()).0
    }

    /// Renumbers the phrases as these reviews first use them.
    pub fn finish(self, reviews: &mut [Review]) -> Phrases {
        let (topics, topic_places) = sorted(self.topics.into_keys(), String::clone);
        let (terms, seen) = (self.terms.into_keys(), self.phrases.into_keys());
        let (mut items, mut places) = (Vec::new(), vec![None; seen.len()]);
        // For each aspect: its opinions, and those among them that are overall verdicts.
        let mut uses = vec![(0_u32, 0_u32); terms.len()];
        for opinion in reviews.iter_mut().flat_map(|review| &mut review.opinions) {
            let mut phrase = seen[opinion.phrase as usize];
            phrase.topic = phrase
                .topic
                .map(|topic| topic_places[usize::from(topic)] as u16);
            let (all, overall) = &mut uses[phrase.aspect as usize];
            *all += 1;
            *overall += u32::from(
                phrase
                    .topic
                    .is_some_and(|topic| topics[usize::from(topic)] == OVERALL),
            );
            opinion.phrase = *places[opinion.phrase as usize].get_or_insert_with(|| {
                items.push(phrase);
                items.len() as u32 - 1
            });
        }
        // So "Acme" is known to be the business, and "watch" to be the product.
        let is_whole = |(term, (all, overall)): (&str, (u32, u32))| {
            WHOLES.contains(term) || overall >= 3 && overall as f32 >= WHOLE_SHARE * all as f32
        };
        let is_whole = terms
            .iter()
            .map(|term| &**term)
            .zip(uses)
            .map(is_whole)
            .collect();
        Phrases {
            topics,
            items,
            terms,
            is_whole,
        }
    }
}

impl Phrases {
    pub fn is_overall(&self, topic: Option<u16>) -> bool {
        topic.is_some_and(|topic| self.topics[usize::from(topic)] == OVERALL)
    }

    /// Whether it has an aspect, and that is less than the whole.
    pub fn names_a_part(&self, phrase: usize) -> bool {
        let aspect = self.items[phrase].aspect as usize;
        !self.terms[aspect].is_empty() && !self.is_whole[aspect]
    }

    /// What a phrase means, at length 1, unless it says only that the whole is good or bad.
    pub fn meaning(&self, phrase: usize) -> Option<Meaning> {
        let Phrase { aspect, words, .. } = self.items[phrase];
        let (mut meaning, is_telling) = sum(&self.terms[words as usize]);
        let names_a_part = self.names_a_part(phrase);
        let weight = if names_a_part { 1.0 } else { WHOLE_WEIGHT };
        meaning.add(&sum(&self.terms[aspect as usize]).0, weight);
        (is_telling || names_a_part).then(|| meaning.unit())
    }
}
