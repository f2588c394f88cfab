//! Three ways to score opinions, from the strictest to the one that a report rests on.

use crate::{Labelled, LabelledOpinion, Measures};
use std::collections::{BTreeSet, HashSet};
use std::hash::Hash;
use std::ops::Range;
use tagtone_core::Polarity;

/// Counts of right and wrong opinions, summed over texts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct OpinionScore {
    /// Texts whose opinions are labelled.
    pub texts: usize,
    /// Labelled opinions that have words, once for each aspect.
    pub gold: usize,
    /// Answers, likewise, less any that the file's kind of labels cannot judge.
    pub predicted: usize,
    /// Labelled opinions that have no words. They count for topics alone.
    pub wordless: usize,
    triplets: Counts,
    overlap: Counts,
    topics: Counts,
    gold_topics: BTreeSet<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Counts {
    gold: usize,
    found: usize,
    predicted: usize,
    right: usize,
}

impl Counts {
    fn add<T>(
        &mut self,
        gold: &HashSet<T>,
        predicted: &HashSet<T>,
        is_among: fn(&T, &HashSet<T>) -> bool,
    ) {
        self.gold += gold.len();
        self.found += gold.iter().filter(|one| is_among(one, predicted)).count();
        self.predicted += predicted.len();
        self.right += predicted.iter().filter(|one| is_among(one, gold)).count();
    }

    fn measures(self) -> Measures {
        let share = |part: usize, whole: usize| part as f64 / whole.max(1) as f64;
        let (precision, recall) = (
            share(self.right, self.predicted),
            share(self.found, self.gold),
        );
        let f1 = 2.0 * precision * recall / (precision + recall).max(f64::MIN_POSITIVE);
        Measures {
            precision,
            recall,
            f1,
        }
    }
}

fn is_in<T: Eq + Hash>(one: &T, all: &HashSet<T>) -> bool {
    all.contains(one)
}

type Words = (Range<usize>, Polarity);

fn touches((words, polarity): &Words, all: &HashSet<Words>) -> bool {
    all.iter().any(|(other, verdict)| {
        verdict == polarity && other.start < words.end && words.start < other.end
    })
}

impl OpinionScore {
    /// Counts one text's answers against its labels, if it has labels for opinions.
    pub fn add(&mut self, record: &Labelled, answers: &[LabelledOpinion]) {
        let Some(gold) = &record.opinions else { return };
        let judged = answers
            .iter()
            .filter(|answer| answer.aspect.is_some() || !record.lacks_implicit_aspects);
        let both = [Vec::from_iter(gold), judged.collect()];

        let [gold_triplets, triplets] = both.each_ref().map(|opinions| {
            let triplet = |one: &&LabelledOpinion| {
                Some((one.words.clone()?, one.polarity, one.aspect.clone()))
            };
            HashSet::from_iter(opinions.iter().filter_map(triplet))
        });
        self.triplets.add(&gold_triplets, &triplets, is_in);
        let [gold_words, words] = [gold_triplets, triplets].map(|triplets| {
            HashSet::from_iter(
                triplets
                    .into_iter()
                    .map(|(words, polarity, _)| (words, polarity)),
            )
        });
        self.overlap.add(&gold_words, &words, touches);

        if gold.iter().all(|opinion| opinion.topic.is_some()) {
            let [gold_topics, topics] = both.map(|opinions| {
                HashSet::from_iter(
                    opinions
                        .into_iter()
                        .filter_map(|one| Some((one.topic.as_ref()?, one.polarity))),
                )
            });
            self.topics.add(&gold_topics, &topics, is_in);
            self.gold_topics
                .extend(gold_topics.into_iter().map(|(topic, _)| topic.clone()));
        }
        self.texts += 1;
        self.wordless += gold
            .iter()
            .filter(|opinion| opinion.words.is_none())
            .count();
        (self.gold, self.predicted) = (self.triplets.gold, self.triplets.predicted);
    }

    /// The measures when the words, the aspect and the polarity must all be exact. No aspect matches
    /// only no aspect.
    pub fn triplets(&self) -> Measures {
        self.triplets.measures()
    }

    /// The measures when an opinion need only share a character with one of its polarity.
    pub fn overlap(&self) -> Measures {
        self.overlap.measures()
    }

    /// The measures over each text's set of topics with polarities. There are none if the file has
    /// no topics, or a scheme of its own: one of which the model `knows` no name.
    pub fn topics(&self, knows: impl Fn(&str) -> bool) -> Option<Measures> {
        self.gold_topics
            .iter()
            .any(|topic| knows(topic))
            .then(|| self.topics.measures())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Polarity::*;

    fn opinion(
        words: Range<usize>,
        aspect: Option<Range<usize>>,
        polarity: Polarity,
        topic: &str,
    ) -> LabelledOpinion {
        LabelledOpinion::new(Some(words), aspect, polarity, Some(topic))
    }

    fn labelled(opinions: Vec<LabelledOpinion>) -> Labelled {
        Labelled::of_opinions(1, String::new(), opinions)
    }

    #[test]
    fn each_way_forgives_more_than_the_last() {
        let gold = labelled(vec![
            opinion(5..9, Some(0..4), Positive, "food"),
            opinion(12..20, None, Negative, "price"),
            LabelledOpinion::new(None, None, Negative, Some("staff")),
        ]);
        let answers = [
            opinion(5..9, Some(0..4), Positive, "food"),
            opinion(12..15, None, Negative, "price"),
            opinion(16..20, None, Negative, "price"),
            opinion(30..34, None, Negative, "staff"),
        ];
        let mut score = OpinionScore::default();
        score.add(&gold, &answers);
        let both = |measures: Measures| (measures.precision, measures.recall);
        assert_eq!(both(score.triplets()), (0.25, 0.5));
        assert_eq!(both(score.overlap()), (0.75, 1.0));
        assert_eq!(
            score.topics(|topic| topic == "food").map(both),
            Some((1.0, 1.0))
        );
        assert_eq!(score.topics(|_| false), None);
        assert_eq!((score.gold, score.predicted, score.wordless), (2, 4, 1));
    }

    #[test]
    fn a_file_without_implicit_aspects_does_not_judge_them() {
        let named = opinion(5..9, Some(0..4), Positive, "food");
        let answers = [named.clone(), opinion(12..20, None, Negative, "price")];
        let gold = Labelled {
            lacks_implicit_aspects: true,
            ..labelled(vec![named])
        };
        let mut score = OpinionScore::default();
        score.add(&gold, &answers);
        score.add(&Labelled::default(), &answers);
        assert_eq!((score.triplets().f1, score.texts), (1.0, 1));
    }
}
