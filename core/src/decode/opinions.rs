//! Gives each opinion's words their polarity, their topic and what they are about.

use core::ops::Range;

use super::marks::spans;
use super::{Calibration, Kind, Marked, Probabilities, best, votes};
use crate::{Opinion, Polarity, Target};

/// A link's bias depends on the distance between its words, up to this many either way.
pub const LINK_REACH: usize = 16;

/// An opinion is about the target whose words' mean link to its own is highest, if that is over this.
const LINKED_FROM: f32 = 0.4;

/// It is about any other target whose mean link is over this.
const ALSO_LINKED_FROM: f32 = 0.6;

/// What an opinion head makes of a sentence's words, which are counted from 0.
pub trait Stances {
    /// The number of topics.
    fn topics(&self) -> usize;
    /// A word's bytes in its input.
    fn bytes(&self, word: usize) -> Range<usize>;
    /// A word's labels as part of an opinion.
    fn opinion(&self, word: usize) -> &Probabilities;
    /// A word's logit for a topic.
    fn topic(&self, word: usize, topic: usize) -> f32;
    /// The chance that an opinion's word is about another word.
    fn link(&self, word: usize, about: usize) -> f32;
}

/// Gives the opinions whose words `is_wanted` to `found`, in the order of their words and then of
/// their aspects.
pub fn opinions(
    stances: &impl Stances,
    marked: &[Marked],
    calibration: Calibration,
    mut is_wanted: impl FnMut(&Range<usize>) -> bool,
    mut found: impl FnMut(Opinion),
) {
    let bytes =
        |words: &Range<usize>| stances.bytes(words.start).start..stances.bytes(words.end - 1).end;
    for words in spans(marked, Kind::Opinion).filter(|words| is_wanted(words)) {
        let votes_for = |polarity: Polarity| {
            words
                .clone()
                .map(move |word| votes(stances.opinion(word))[polarity as usize])
        };
        let polarities = Polarity::ALL
            .into_iter()
            .map(|polarity| (polarity, votes_for(polarity).sum()));
        let topics = (0..stances.topics()).map(|topic| {
            (
                topic,
                words.clone().map(|word| stances.topic(word, topic)).sum(),
            )
        });
        let polarity = best(polarities).map_or(Polarity::Neutral, |(polarity, _)| polarity);
        let Range { start, end } = bytes(&words);
        let opinion = Opinion {
            start,
            end,
            polarity,
            // Where a span ends is often a matter of taste, so its surest word speaks for it.
            confidence: calibration.apply(votes_for(polarity).fold(0.0, f32::max)),
            topic: best(topics).map_or(0, |(topic, _)| topic),
            aspect: None,
        };

        let about = |Range { start, end }| Opinion {
            aspect: Some(Target { start, end }),
            ..opinion
        };
        let (mut last_end, mut fallback, mut highest) = (None, opinion, LINKED_FROM);
        for target in spans(marked, Kind::Target) {
            let place = bytes(&target);
            let is_apart = place.end <= start || end <= place.start;
            if !is_apart || last_end.is_some_and(|last_end| place.start < last_end) {
                continue;
            }
            let link = mean_link(stances, &words, &target);
            if link > ALSO_LINKED_FROM {
                last_end = Some(place.end);
                found(about(place));
            } else if link > highest {
                (fallback, highest) = (about(place), link);
            }
        }
        // If any link was strong, the highest has been given with it.
        if last_end.is_none() {
            found(fallback);
        }
    }
}

fn mean_link(stances: &impl Stances, words: &Range<usize>, target: &Range<usize>) -> f32 {
    let links =
        (words.clone()).flat_map(|word| target.clone().map(move |about| stances.link(word, about)));
    links.sum::<f32>() / (words.len() * target.len()) as f32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::decode::mark;
    use crate::text::Form;
    use std::vec::Vec;

    const O: Probabilities = [1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0];
    const B: Probabilities = [0.1, 0.9, 0.0, 0.0, 0.0, 0.0, 0.0];

    /// "food staff great | too dear", a byte for each word.
    struct Made {
        /// From "great" to each of the first two.
        links: [f32; 2],
    }

    impl Stances for Made {
        fn topics(&self) -> usize {
            2
        }

        fn bytes(&self, word: usize) -> Range<usize> {
            word..word + 1
        }

        fn opinion(&self, word: usize) -> &Probabilities {
            const TOO: Probabilities = [0.3, 0.4, 0.0, 0.3, 0.0, 0.0, 0.0];
            const DEAR: Probabilities = [0.2, 0.0, 0.0, 0.0, 0.8, 0.0, 0.0];
            &[O, O, B, O, TOO, DEAR][word]
        }

        fn topic(&self, word: usize, topic: usize) -> f32 {
            [
                [0.0; 2],
                [0.0; 2],
                [1.0, 0.0],
                [0.0; 2],
                [1.0, 0.0],
                [0.0, 3.0],
            ][word][topic]
        }

        fn link(&self, word: usize, about: usize) -> f32 {
            [0.0, 0.0, self.links[about], 0.0, 0.7, 0.05][word]
        }
    }

    fn decoded(links: [f32; 2]) -> Vec<Opinion> {
        let made = Made { links };
        let mut marked = [Marked::new(Form::Plain); 6];
        mark(&mut marked, |kind, word| match kind {
            Kind::Aspect => None,
            Kind::Opinion => Some(made.opinion(word)),
            Kind::Target => Some(if word < 2 { &B } else { &O }),
        });
        let mut found = Vec::new();
        opinions(
            &made,
            &marked,
            Calibration::IDENTITY,
            |_| true,
            |opinion| found.push(opinion),
        );
        found
    }

    #[test]
    fn a_second_target_needs_a_stronger_link_than_the_first() {
        for (links, expected) in [
            ([0.45, 0.55], Some(1)),
            ([0.45, 0.3], Some(0)),
            ([0.35, 0.3], None),
        ] {
            let found = decoded(links);
            assert_eq!(found.len(), 2, "{links:?}");
            assert_eq!(found[0].aspect.map(|target| target.start), expected);
        }
    }

    #[test]
    fn words_vote_and_an_opinion_comes_once_for_each_target_or_once_for_none() {
        let found = decoded([0.65, 0.7]);
        let summary = found.iter().map(|opinion| {
            (
                opinion.range(),
                opinion.polarity,
                opinion.topic,
                opinion.aspect.map(|target| target.start),
            )
        });
        assert_eq!(
            Vec::from_iter(summary),
            [
                (2..3, Polarity::Positive, 0, Some(0)),
                (2..3, Polarity::Positive, 0, Some(1)),
                (4..6, Polarity::Negative, 1, None),
            ]
        );
        assert!((found[2].confidence - 0.8).abs() < 1e-3);
    }
}
