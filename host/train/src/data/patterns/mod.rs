//! Made-up sentences of kinds that are common in reviews and rare in labelled sets: scores, emoji,
//! breakdowns, and verdicts that a negation strengthens.

mod english;

use super::opinions::KnownOpinion;
use super::sentence::Sentence;
use english::{BAD_EMOJI, BREAKDOWNS, FRAMES, GOOD_EMOJI, SCALES, THINGS};
use fastrand::Rng;
use std::ops::Range;
use tagtone_core::Polarity::{self, Negative, Neutral, Positive};
use tagtone_corpus::Span;

/// The emoji that these sentences teach, which a vocabulary should spell.
pub fn emoji() -> impl Iterator<Item = &'static str> {
    GOOD_EMOJI.iter().chain(BAD_EMOJI).copied()
}

/// A word that means about what one of those emoji does.
pub fn gloss(emoji: &str) -> Option<&'static str> {
    let glosses = [(GOOD_EMOJI, "great"), (BAD_EMOJI, "awful")];
    glosses
        .into_iter()
        .find(|(list, _)| list.contains(&emoji))
        .map(|(_, word)| word)
}

/// `count` sentences, with their aspects and opinions.
pub fn make(count: usize, topics: &[String], seed: u64) -> Vec<Sentence> {
    let mut random = Rng::with_seed(seed);
    let one = |_| {
        let mut draft = Draft {
            random: &mut random,
            topics,
            text: String::new(),
            opinions: Vec::new(),
        };
        match draft.random.u8(..10) {
            0..3 => draft.verdicts(
                Draft::score,
                &[": ", ": ", " ", " - ", " = ", " was ", " is a ", " gets "],
            ),
            3..5 => draft.verdicts(Draft::emoji, &[" ", " ", ": ", "", " was "]),
            5 => draft.frame(BREAKDOWNS, "reliability"),
            _ => draft.frame(FRAMES, "overall"),
        }
        draft.finish()
    };
    (0..count).map(one).collect()
}

struct Draft<'a> {
    random: &'a mut Rng,
    topics: &'a [String],
    text: String,
    opinions: Vec<KnownOpinion>,
}

impl Draft<'_> {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.u32(..choices.len() as u32) as usize]
    }

    fn push(&mut self, text: &str) -> Range<usize> {
        self.text.push_str(text);
        self.text.len() - text.len()..self.text.len()
    }

    fn thing(&mut self) -> (&'static str, &'static str) {
        let (topic, things) = self.pick(THINGS);
        (topic, self.pick(things))
    }

    fn say(
        &mut self,
        words: Range<usize>,
        aspect: Option<Range<usize>>,
        polarity: Polarity,
        topic: &str,
    ) {
        let topic = self
            .topics
            .iter()
            .position(|known| known == topic)
            .map(|index| index as u16);
        self.opinions.push(KnownOpinion {
            words,
            aspect,
            polarity,
            topic,
            theme: None,
        });
    }

    fn score(&mut self) -> (String, Polarity) {
        let (scale, spelling) = self.pick(SCALES);
        let score = self.pick(&[0, 1, 1, 2, 3, scale / 2, scale - 2, scale - 1, scale, scale]);
        let polarity = match 10 * score / scale {
            ..=4 => Negative,
            5 | 6 => Neutral,
            _ => Positive,
        };
        (format!("{score}{spelling}"), polarity)
    }

    fn emoji(&mut self) -> (String, Polarity) {
        let (choices, polarity) = self.pick(&[(GOOD_EMOJI, Positive), (BAD_EMOJI, Negative)]);
        // The first of each list is by far the commonest.
        let choices = if self.random.u8(..3) == 0 {
            &choices[..1]
        } else {
            choices
        };
        (
            self.pick(choices).repeat(self.pick(&[1, 1, 1, 1, 2, 3])),
            polarity,
        )
    }

    /// A verdict alone, or a list of things with one each.
    fn verdicts(&mut self, verdict: fn(&mut Self) -> (String, Polarity), joints: &[&str]) {
        let count = self.pick(&[0, 1, 1, 2, 2, 2, 3, 4]);
        if count == 0 {
            let (words, polarity) = verdict(self);
            let opening = self.pick(&[
                "",
                "",
                "Overall ",
                "I give it ",
                "All in all, ",
                "Honestly ",
            ]);
            self.push(opening);
            let words = self.push(&words);
            return self.say(words, None, polarity, "overall");
        }
        let (joint, separator) = (
            self.pick(joints),
            self.pick(&[" ", " ", ", ", ", ", "; ", " | ", " but "]),
        );
        let has_capitals = self.random.bool();
        for index in 0..count {
            self.push(if index > 0 { separator } else { "" });
            let ((topic, thing), (words, polarity)) = (self.thing(), verdict(self));
            let aspect = self.push(thing);
            if has_capitals {
                self.text[aspect.start..=aspect.start].make_ascii_uppercase();
            }
            self.push(joint);
            let words = self.push(&words);
            self.say(words, Some(aspect), polarity, topic);
        }
    }

    /// One of `frames`, with one of each set of choices. A thing in it brings its own topic.
    fn frame(&mut self, frames: &[(Polarity, &str)], mut topic: &str) {
        let (polarity, mut rest) = self.pick(frames);
        let (mut aspect, mut words) = (None, 0..0);
        while let Some(at) = rest.find(['(', '[', ']', '@', '&']) {
            self.push(&rest[..at]);
            let mark = rest.as_bytes()[at];
            rest = &rest[at + 1..];
            match mark {
                b'[' => words.start = self.text.len(),
                b']' => words.end = self.text.len(),
                b'(' => {
                    let (choices, after) =
                        rest.split_once(')').expect("a frame closes its choices");
                    let choice = self.pick(&Vec::from_iter(choices.split('|')));
                    self.push(choice);
                    rest = after;
                }
                _ => {
                    let thing;
                    (topic, thing) = if mark == b'@' {
                        self.thing()
                    } else {
                        (THINGS[0].0, self.pick(THINGS[0].1))
                    };
                    aspect = Some(self.push(thing));
                }
            }
        }
        self.push(rest);
        self.say(words, aspect, polarity, topic);
    }

    fn finish(mut self) -> Sentence {
        let ending = self.pick(&["", "", ".", ".", "!"]);
        self.push(ending);
        if let Some(first) = self.text.get_mut(..1).filter(|_| self.random.u8(..5) > 0) {
            first.make_ascii_uppercase();
        }
        let spans = self.opinions.iter().filter_map(|opinion| {
            let Range { start, end } = opinion.aspect.clone()?;
            Some(Span {
                start,
                end,
                polarity: opinion.polarity,
            })
        });
        Sentence::new(&self.text)
            .with_spans(&Vec::from_iter(spans))
            .with_opinions(&self.opinions)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_sentence_has_an_opinion_and_a_score_has_the_polarity_of_its_size() {
        let mut scores = 0;
        for sentence in make(2000, &["overall".into()], 1) {
            assert!(
                !sentence.text.contains(['(', ')', '[', ']', '@', '&']),
                "{}",
                sentence.text
            );
            let opinions = sentence.opinions();
            assert!(!opinions.is_empty(), "{}", sentence.text);
            for opinion in opinions {
                let expected = match &sentence.text[opinion.words] {
                    "2/5" | "2/10" | "1 star" => Negative,
                    "3/5" | "5 out of 10" => Neutral,
                    "4/5" | "8/10" | "5 stars" => Positive,
                    _ => continue,
                };
                assert_eq!(opinion.polarity, expected, "{}", sentence.text);
                scores += 1;
            }
        }
        assert!(scores > 100);
    }
}
