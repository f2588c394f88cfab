//! Whole opinions, and their passage to and from the stances of a sentence's words.

use super::sentence::{RULES, Sentence};
use super::stance::{FAINT, Stance, label};
use super::themes::Theme;
use std::ops::Range;
use std::sync::Arc;
use tagtone_core::Polarity;
use tagtone_core::decode::{self, Calibration, Kind, Marked, Probabilities, Stances};
use tagtone_core::text::Form;
use tagtone_corpus::{Labelled, LabelledOpinion};

/// An opinion that has words, with its topic as a model counts it.
#[derive(Clone, Debug, PartialEq)]
pub struct KnownOpinion {
    pub words: Range<usize>,
    pub aspect: Option<Range<usize>>,
    pub polarity: Polarity,
    pub topic: Option<u16>,
    pub theme: Option<Arc<str>>,
}

/// A longer name might not fit a model's window.
const MOST_NAME_WORDS: usize = 16;

fn is_name(name: &&str) -> bool {
    (1..=MOST_NAME_WORDS).contains(&RULES.words(name).count())
}

impl KnownOpinion {
    /// A record's opinions, unless they are unknown or one has no words: its clause would teach that
    /// nothing is said there. A topic that is not among `topics` is unknown.
    pub fn all(record: &Labelled, topics: &[String]) -> Option<Vec<Self>> {
        let known = |opinion: &LabelledOpinion| {
            let topic = topics
                .iter()
                .position(|topic| Some(topic) == opinion.topic.as_ref());
            Some(Self {
                words: opinion.words.clone()?,
                aspect: opinion.aspect.clone(),
                polarity: opinion.polarity,
                topic: topic.map(|topic| topic as u16),
                theme: opinion.theme.as_deref().filter(is_name).map(Arc::from),
            })
        };
        record.opinions.as_ref()?.iter().map(known).collect()
    }

    /// The same, `shift` bytes later, as a score takes it.
    pub fn answer(&self, shift: usize, topics: &[String]) -> LabelledOpinion {
        let moved = |range: &Range<usize>| range.start + shift..range.end + shift;
        let topic = self.topic.map(|topic| topics[usize::from(topic)].as_str());
        LabelledOpinion::new(
            Some(moved(&self.words)),
            self.aspect.as_ref().map(moved),
            self.polarity,
            topic,
        )
    }
}

impl Sentence {
    pub fn with_opinions(mut self, opinions: &[KnownOpinion]) -> Self {
        let mut stances = vec![Stance::NONE; self.words.len()];
        for opinion in opinions {
            let words = self.words_touching(&opinion.words);
            let target = opinion
                .aspect
                .as_ref()
                .map_or(0..0, |aspect| self.words_touching(aspect));
            if opinion.theme.is_some() && !words.is_empty() {
                self.themes.push(Theme {
                    name: opinion.theme.clone(),
                    ..self.theme_of(opinion)
                });
            }
            for word in target.clone() {
                stances[word].target = label(opinion.polarity, word == target.start);
            }
            for word in words.clone() {
                let stance = &mut stances[word];
                stance.opinion = label(opinion.polarity, word == words.start);
                stance.links.extend(
                    target
                        .clone()
                        .map(|about| (about as i32 - word as i32, 1.0)),
                );
                stance
                    .topics
                    .extend(opinion.topic.map(|topic| (topic, 1.0)));
            }
        }
        // Words that judge two things may have two topics.
        for stance in &mut stances {
            let count = stance.topics.len() as f32;
            stance
                .topics
                .iter_mut()
                .for_each(|(_, share)| *share /= count);
        }
        self.stances = stances;
        self
    }

    /// An opinion's words, with nothing yet known of their theme.
    pub fn theme_of(&self, opinion: &KnownOpinion) -> Theme {
        Theme {
            words: self.words_touching(&opinion.words),
            aspect: (opinion.aspect.as_ref()).map_or(0..0, |aspect| self.words_touching(aspect)),
            name: None,
            vector: None,
        }
    }

    /// The opinions that its stances decode to, as `core` decodes them.
    pub fn opinions(&self) -> Vec<KnownOpinion> {
        let words = self.words.iter().take(self.stances.len());
        let mut marked = Vec::from_iter(
            words.map(|word| Marked::new(Form::of(RULES, &self.text, word.clone()))),
        );
        decode::mark(&mut marked, |kind, word| match kind {
            Kind::Aspect => None,
            Kind::Opinion => Some(&self.stances[word].opinion),
            Kind::Target => Some(&self.stances[word].target),
        });
        let mut all = Vec::new();
        let found = |opinion: tagtone_core::Opinion| {
            let mut stances = self.stances[self.words_touching(&opinion.range())].iter();
            all.push(KnownOpinion {
                words: opinion.range(),
                aspect: opinion.aspect.map(|target| target.range()),
                polarity: opinion.polarity,
                topic: stances
                    .any(|stance| !stance.topics.is_empty())
                    .then_some(opinion.topic as u16),
                theme: None,
            });
        };
        decode::opinions(self, &marked, Calibration::IDENTITY, |_| true, found);
        all
    }
}

fn chance<K: PartialEq>(chances: &[(K, f32)], key: K) -> f32 {
    chances
        .iter()
        .find(|(known, _)| *known == key)
        .map_or(0.0, |&(_, chance)| chance)
}

impl Stances for Sentence {
    fn topics(&self) -> usize {
        let known = self.stances.iter().flat_map(|stance| &stance.topics);
        known
            .map(|&(topic, _)| usize::from(topic) + 1)
            .max()
            .unwrap_or(0)
    }

    fn bytes(&self, word: usize) -> Range<usize> {
        self.words[word].clone()
    }

    fn opinion(&self, word: usize) -> &Probabilities {
        &self.stances[word].opinion
    }

    fn topic(&self, word: usize, topic: usize) -> f32 {
        chance(&self.stances[word].topics, topic as u16)
            .max(FAINT / 2.0)
            .ln()
    }

    fn link(&self, word: usize, about: usize) -> f32 {
        chance(&self.stances[word].links, about as i32 - word as i32)
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;

    /// A sentence with the opinions of one of ASQP's lines, and the topics `food` and `price`.
    pub fn quoted(line: &str) -> Sentence {
        let record = &tagtone_corpus::parse(line).unwrap()[0];
        Sentence::new(&record.text)
            .with_opinions(&KnownOpinion::all(record, &["food".into(), "price".into()]).unwrap())
    }

    pub fn spelled(sentence: &Sentence) -> Vec<String> {
        let spell = |opinion: KnownOpinion| {
            let aspect = opinion.aspect.map_or("", |aspect| &sentence.text[aspect]);
            format!(
                "{aspect}|{}|{}|{:?}",
                &sentence.text[opinion.words], opinion.polarity, opinion.topic
            )
        };
        sentence.opinions().into_iter().map(spell).collect()
    }

    #[test]
    fn opinions_follow_their_words_into_sentences_and_back() {
        let text = quoted(
            "Too dear . Tea and ice cream are n't bad####[['NULL', 'price', 'negative', 'Too dear'], \
             ['Tea', 'drinks', 'positive', \"are n't bad\"], ['ice cream', 'drinks', 'positive', \"are n't bad\"]]",
        );
        let parts = text.split();
        assert_eq!(spelled(&parts[0]), ["|Too dear|negative|Some(1)"]);
        assert_eq!(
            spelled(&parts[1]),
            [
                "Tea|aren't bad|positive|None",
                "ice cream|aren't bad|positive|None"
            ]
        );
    }

    #[test]
    fn a_part_has_no_links_that_leave_it() {
        let sentence = quoted("Good tea####[['tea', 'food', 'positive', 'Good']]");
        assert_eq!(sentence.part(0..1).stances[0].links, []);
    }
}
