//! Copies of labelled sentences with other aspects in place of theirs, so that a model learns the
//! contexts of aspects and not only their names.

use super::sentence::Sentence;
use tagtone_corpus::Span;

/// `copies` of each sentence that has an aspect, with terms drawn from the same sentences.
pub fn swap_aspects(sentences: &[Sentence], copies: usize, seed: u64) -> Vec<Sentence> {
    let with_spans: Vec<_> = sentences
        .iter()
        .map(|sentence| (sentence.text.as_str(), sentence.spans()))
        .filter(|(_, spans)| !spans.is_empty())
        .collect();
    let mut terms: Vec<_> = with_spans
        .iter()
        .flat_map(|(text, spans)| spans.iter().map(|span| &text[span.range()]))
        .collect();
    // Each term counts once, since the rare ones have the most to teach.
    terms.sort_unstable();
    terms.dedup();

    let mut random = fastrand::Rng::with_seed(seed);
    let mut swap = |(text, spans): &(&str, Vec<Span>)| {
        let (mut copy, mut copied) = (String::new(), 0);
        let mut moved = spans.clone();
        for span in &mut moved {
            copy.push_str(&text[copied..span.start]);
            copied = span.end;
            span.start = copy.len();
            copy.push_str(terms[random.u32(..terms.len() as u32) as usize]);
            span.end = copy.len();
        }
        Sentence::new(&(copy + &text[copied..])).with_spans(&moved)
    };
    (0..copies)
        .flat_map(|_| &with_spans)
        .map(&mut swap)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::sentence::tests::tagged;
    use tagtone_core::Polarity::*;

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
