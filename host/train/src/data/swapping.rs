//! Copies of labelled sentences with other aspects in place of theirs, so that a model learns the
//! contexts of aspects and not only their names.

use super::opinions::KnownOpinion;
use super::sentence::Sentence;
use std::collections::BTreeMap;
use std::ops::Range;
use tagtone_corpus::Span;

/// A term that may be swapped, and the topic that its stand-in must share.
type Place = (Range<usize>, Option<u16>);

/// `copies` of each sentence that has an aspect, with terms drawn from the same sentences.
pub fn swap_aspects(sentences: &[Sentence], copies: usize, seed: u64) -> Vec<Sentence> {
    let originals = sentences.iter().map(Original::new);
    let originals = Vec::from_iter(originals.filter(|original| !original.places.is_empty()));
    let mut terms = BTreeMap::<_, Vec<_>>::new();
    for Original {
        sentence, places, ..
    } in &originals
    {
        for (place, topic) in places {
            terms
                .entry(*topic)
                .or_default()
                .push(&sentence.text[place.clone()]);
        }
    }
    // Each term counts once, since the rare ones have the most to teach.
    for terms in terms.values_mut() {
        terms.sort_unstable();
        terms.dedup();
    }
    let mut random = fastrand::Rng::with_seed(seed);
    let mut draw = |topic| {
        let terms = &terms[&topic];
        terms[random.u32(..terms.len() as u32) as usize]
    };
    (0..copies)
        .flat_map(|_| &originals)
        .map(|original| original.swapped(&mut draw))
        .collect()
}

struct Original<'a> {
    sentence: &'a Sentence,
    spans: Vec<Span>,
    opinions: Vec<KnownOpinion>,
    places: Vec<Place>,
}

impl<'a> Original<'a> {
    /// Where opinions are known their targets are swapped, and otherwise the aspects.
    fn new(sentence: &'a Sentence) -> Self {
        let (spans, opinions) = (sentence.spans(), sentence.opinions());
        let mut places: Vec<Place> = match sentence.stances.is_empty() {
            true => spans.iter().map(|span| (span.range(), None)).collect(),
            false => opinions
                .iter()
                .filter_map(|opinion| Some((opinion.aspect.clone()?, opinion.topic)))
                .collect(),
        };
        places.sort_by_key(|(place, _)| place.start);
        places.dedup_by_key(|(place, _)| place.start);
        Self {
            sentence,
            spans,
            opinions,
            places,
        }
    }

    fn swapped<'t>(&self, draw: &mut impl FnMut(Option<u16>) -> &'t str) -> Sentence {
        let (mut text, mut copied, mut moves) = (String::new(), 0, Vec::new());
        for (place, topic) in &self.places {
            text.push_str(&self.sentence.text[copied..place.start]);
            let start = text.len();
            text.push_str(draw(*topic));
            moves.push((place, start..text.len()));
            copied = place.end;
        }
        text.push_str(&self.sentence.text[copied..]);

        // A span that ends inside a swapped term takes in the whole of the new one.
        let moved = |range: &Range<usize>| {
            let start = moves.iter().rfind(|(old, _)| old.start <= range.start);
            let end = moves.iter().rfind(|(old, _)| old.start < range.end);
            let start = start.map_or(range.start, |(old, new)| {
                range
                    .start
                    .checked_sub(old.end)
                    .map_or(new.start, |after| new.end + after)
            });
            start..end.map_or(range.end, |(old, new)| {
                new.end + range.end.saturating_sub(old.end)
            })
        };
        let mut copy = Sentence::new(&text);
        if !self.sentence.labels.is_empty() {
            let span = |span: &Span| {
                let Range { start, end } = moved(&span.range());
                Span {
                    start,
                    end,
                    ..*span
                }
            };
            copy = copy.with_spans(&Vec::from_iter(self.spans.iter().map(span)));
        }
        if !self.sentence.stances.is_empty() {
            let known = |opinion: &KnownOpinion| KnownOpinion {
                words: moved(&opinion.words),
                aspect: opinion.aspect.as_ref().map(moved),
                theme: None,
                ..*opinion
            };
            copy = copy.with_opinions(&Vec::from_iter(self.opinions.iter().map(known)));
        }
        copy
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::sentence::tests::tagged;
    use tagtone_core::Polarity::*;

    #[test]
    fn an_opinion_s_new_aspect_is_of_its_topic() {
        use crate::data::opinions::tests::{quoted, spelled};
        let sentences = [
            "Tea is cold####[['Tea', 'food', 'negative', 'cold']]",
            "Good ice cream####[['ice cream', 'food', 'positive', 'Good']]",
            "Low prices####[['prices', 'price', 'positive', 'Low']]",
        ];
        let copies = swap_aspects(&sentences.map(quoted), 20, 1);
        let cold = copies
            .iter()
            .filter(|copy| copy.text.ends_with("cold"))
            .flat_map(spelled);
        assert_eq!(
            Vec::from_iter(std::collections::BTreeSet::from_iter(cold)),
            [
                "Tea|cold|negative|Some(0)",
                "ice cream|cold|negative|Some(0)"
            ]
        );
    }

    #[test]
    fn a_new_term_takes_the_polarity_of_its_place() {
        let source = "good tea, bad ice cream####good=O tea=T-POS ,=O bad=O ice=T-NEG cream=T-NEG";
        let copies = swap_aspects(&[tagged(source), tagged("Hi####Hi=O")], 20, 1);
        assert_eq!(copies.len(), 20);
        let swapped = copies
            .iter()
            .find(|copy| copy.text == "good ice cream, bad tea")
            .unwrap();
        assert_eq!(
            swapped.spans(),
            [
                Span {
                    start: 5,
                    end: 14,
                    polarity: Positive
                },
                Span {
                    start: 20,
                    end: 23,
                    polarity: Negative
                }
            ]
        );
    }
}
