//! The user's own topics, found by their plain words and by what their examples mean.

use std::collections::HashMap;
use std::io::{self, Read};

use tagtone_core::text::Rules;
use tagtone_exports::{SinkError, read_settings};
use tagtone_meanings::Meaning;

use crate::Error;
use crate::findings::{Lookup, Phrase, Phrases, meaning_of};
use crate::review::{Mention, NEUTRAL, Review, Span};
use crate::spelling::{key, stem, terms_of_rule};
use crate::texts::Texts;

/// The cosine at which an opinion means what an example does.
const ALIKE: f32 = 0.7;

const BULLETS: [char; 4] = ['-', '*', '•', '–'];

const CLAUSE_OPENERS: &[&str] = &[
    ",", ":", ";", "although", "and", "but", "however", "though", "whereas", "while",
];

/// The user's own topics.
#[derive(Default)]
pub struct OwnTopics {
    pub names: Vec<String>,
    /// By the stem of its first word: each term's stems, and its topic.
    terms: HashMap<String, Vec<(Vec<String>, u32)>>,
    examples: Vec<(String, u32)>,
}

/// A word of a review.
struct Word {
    stem: String,
    span: Span,
    /// Counted through the review.
    clause: usize,
}

impl OwnTopics {
    /// Each line is a name, then words or example phrases. Messages call the file by `name`.
    pub fn read(name: &str, source: &mut dyn Read) -> Result<Self, Error> {
        let mut topics = Self::default();
        let mut heading = None;
        read_settings(name, source, |line| topics.add_line(line, &mut heading))?;
        match topics.names.is_empty() {
            true => Err(Error::NoTopics(name.into())),
            false => Ok(topics),
        }
    }

    /// `heading` is a name that stood alone before a colon, whose terms may follow as a list.
    fn add_line(&mut self, line: &str, heading: &mut Option<String>) -> Result<(), SinkError> {
        let item = line.trim_start().trim_start_matches(BULLETS).trim();
        let has_name = item.contains([':', '=']);
        let is_listed = !has_name && !line.starts_with(item);
        // "luggage - bag, suitcase" has a dash for its colon.
        let dash = [" - ", " – ", " — "]
            .into_iter()
            .find(|dash| !has_name && item.contains(dash));
        let item = dash.map_or(item.into(), |dash| item.replacen(dash, ":", 1));
        let mut terms = terms_of_rule(&item);
        let Some(&first) = terms.first() else {
            return Ok(());
        };
        if !is_listed {
            *heading = item.ends_with(':').then(|| first.into());
        } else if let Some(heading) = heading {
            terms.insert(0, heading);
        }
        let name = terms[0];
        let known = self
            .names
            .iter()
            .position(|known| known.to_lowercase() == name.to_lowercase());
        let topic = known.unwrap_or_else(|| {
            self.names.push(name.to_string());
            self.names.len() - 1
        }) as u32;
        // The name is a term too, and often the best.
        for term in &terms {
            let stems = Vec::from_iter(words_of(term).into_iter().map(|word| word.stem));
            let first = stems
                .first()
                .ok_or_else(|| format!("{term:?} has no word to look for"))?;
            self.terms
                .entry(first.clone())
                .or_default()
                .push((stems, topic));
            self.examples.push((term.to_string(), topic));
        }
        Ok(())
    }

    /// Gives each review its mentions of the topics, and gives a warning for each that has none.
    pub fn mark(
        &self,
        reviews: &mut [Review],
        phrases: &Phrases,
        texts: &Texts,
    ) -> io::Result<Vec<String>> {
        if self.names.is_empty() {
            return Ok(Vec::new());
        }
        // A term may be in English or in the reviews' own language.
        let mut examples = Vec::new();
        let is_translated = |phrase: &Phrase| phrase.lookup == Lookup::Translated;
        let others = phrases
            .items
            .iter()
            .any(is_translated)
            .then_some(Lookup::Translated);
        for lookup in [Lookup::Direct].into_iter().chain(others) {
            let meanings = self
                .examples
                .iter()
                .map(|(term, topic)| (meaning_of(term, lookup), lookup, *topic));
            examples.extend(meanings);
        }
        let alike = Vec::from_iter((0..phrases.items.len()).map(|phrase| {
            let meaning = phrases.meaning(phrase).unwrap_or(Meaning::NONE);
            let lookups = [Lookup::Direct, phrases.items[phrase].lookup];
            let examples = (examples.iter()).filter(|(example, lookup, _)| {
                lookups.contains(lookup) && example.dot(&meaning) >= ALIKE
            });
            Box::from_iter(examples.map(|&(.., topic)| topic))
        }));
        let mut is_used = vec![false; self.names.len()];
        for review in reviews {
            let mut mentions =
                self.by_words(review, &words_of(&texts.whole(review.text)?), phrases);
            for opinion in &review.opinions {
                let polarity = phrases.items[opinion.phrase as usize].polarity;
                for &of in &alike[opinion.phrase as usize] {
                    let spans = [opinion.words].into_iter().chain(opinion.aspect);
                    mentions.extend(spans.map(|span| Mention { span, of, polarity }));
                }
            }
            mentions.sort_unstable();
            mentions.dedup();
            mentions
                .iter()
                .for_each(|mention| is_used[mention.of as usize] = true);
            review.own_topics = mentions.into();
        }
        let idle = self
            .names
            .iter()
            .zip(is_used)
            .filter(|(_, is_used)| !is_used);
        Ok(idle
            .map(|(name, _)| format!("the topic {name:?} matches no review"))
            .collect())
    }

    /// A term takes the polarity of the opinions that hold it, or else of those in its clause.
    fn by_words(&self, review: &Review, words: &[Word], phrases: &Phrases) -> Vec<Mention> {
        let clause_at = |span: Span| {
            words
                .get(words.partition_point(|word| word.span.1 <= span.0))
                .map(|word| word.clause)
        };
        let mut mentions = Vec::new();
        for (at, word) in words.iter().enumerate() {
            for (stems, of) in self.terms.get(&word.stem).into_iter().flatten() {
                let Some(run) = words.get(at..at + stems.len()) else {
                    continue;
                };
                if !run.iter().map(|word| &word.stem).eq(stems) {
                    continue;
                }
                let span = word.span.joined(run[run.len() - 1].span);
                let first = review
                    .opinions
                    .partition_point(|opinion| opinion.sentence.1 <= span.0);
                let near = review.opinions[first..]
                    .iter()
                    .take_while(|opinion| opinion.sentence.0 < span.1);
                let mut about = Vec::from_iter(near.clone().filter(|opinion| {
                    opinion.words.overlaps(span)
                        || opinion.aspect.is_some_and(|aspect| aspect.overlaps(span))
                }));
                if about.is_empty() {
                    about.extend(
                        near.filter(|opinion| clause_at(opinion.words) == Some(word.clause)),
                    );
                }
                if about.is_empty() {
                    mentions.push(Mention {
                        span,
                        of: *of,
                        polarity: NEUTRAL as u8,
                    });
                }
                for opinion in about {
                    let polarity = phrases.items[opinion.phrase as usize].polarity;
                    mentions.extend([span, opinion.words].map(|span| Mention {
                        span,
                        of: *of,
                        polarity,
                    }));
                }
            }
        }
        mentions
    }
}

/// The user's terms and the reviews are split alike, whatever the model.
fn words_of(text: &str) -> Vec<Word> {
    let (mut words, mut clause) = (Vec::new(), 0);
    for word in Rules::V3.words(text) {
        let lower = text[word.clone()].to_lowercase();
        clause += usize::from(CLAUSE_OPENERS.contains(&&*lower));
        if !lower
            .starts_with(|first: char| first.is_ascii_punctuation() || "’‘“”–—".contains(first))
        {
            words.push(Word {
                stem: stem(&key(&lower)).into(),
                span: Span::new(word),
                clause,
            });
        }
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn topics_are_read_as_people_type_them() {
        let read = |text: &str| {
            let topics = OwnTopics::read("topics", &mut text.as_bytes()).unwrap();
            (topics.names, topics.terms)
        };
        for text in [
            "Hold - bag, lost case\nPets – dog",
            "- Hold: bag; lost case\n• Pets: dog",
            "Hold,bag,\"lost case\"\nPets,dog,",
            "Hold: [bag, lost case]\nPets = dog",
        ] {
            assert_eq!(
                read(text),
                read("Hold: bag, lost case\nPets: dog"),
                "{text}"
            );
        }
        let (names, terms) = read("Hold:\n  - bag\n\n  lost case\nPets\n- Seats");
        assert_eq!(names, ["Hold", "Pets", "Seats"]);
        assert_eq!(["bag", "lost"].map(|stem| terms[stem][0].1), [0, 0]);
    }

    #[test]
    fn forms_of_a_word_share_a_stem_and_other_words_do_not() {
        let stem = |word| words_of(word).remove(0).stem;
        for forms in [
            "charge charges charged charging",
            "cancel cancelled canceled",
            "ship shipping",
            "bag bags",
        ] {
            assert!(
                forms
                    .split(' ')
                    .all(|form| stem(form) == stem(&forms[..forms.find(' ').unwrap()])),
                "{forms}"
            );
        }
        for (one, other) in [
            ("car", "care"),
            ("fee", "feed"),
            ("rat", "rating"),
            ("app", "ape"),
        ] {
            assert_ne!(stem(one), stem(other));
        }
    }
}
