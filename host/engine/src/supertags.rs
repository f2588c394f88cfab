//! Each word's likeliest CCG categories, for a parser.

use std::ops::Range;

use tagtone_core::{Event, Input, Options};

use crate::{Model, treebank_words};

/// A category that a word may have.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Supertag {
    /// Its place in [`Blob::supertags`](crate::Blob::supertags).
    pub index: usize,
    /// From 0 to 1.
    pub probability: f32,
}

/// A word as treebanks have it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SupertaggedWord {
    /// Its bytes.
    pub range: Range<usize>,
    /// The likeliest first.
    pub supertags: Vec<Supertag>,
}

impl Model {
    /// The sentences of an input, with the `best` likeliest supertags of each word. Text is split as
    /// English treebanks split it: `John 's`, `does n't`, `Mr.`
    pub fn supertag(&self, input: Input<'_>, best: usize) -> Vec<Vec<SupertaggedWord>> {
        let (text, sentences) = match input {
            Input::Words(text) => {
                let start = |word: &str| word.as_ptr().addr() - text.as_ptr().addr();
                let words = text
                    .split_whitespace()
                    .map(|word| start(word)..start(word) + word.len());
                (text, vec![words.collect()])
            }
            Input::Text(text) => (
                text,
                treebank_words::sentences(self.blob().text_rules(), text),
            ),
            _ => return Vec::new(),
        };
        let spelled = Vec::from_iter(sentences.iter().map(|words| as_trained(text, words)));
        let mut ranges = sentences.iter().flatten();
        let mut tagged = vec![Vec::new(); sentences.len()];
        let inputs = spelled.iter().map(|words| Input::Words(words)).collect();
        self.read(
            inputs,
            Options::default().explain(true),
            |sentence, event| {
                if let Event::Word(word) = event {
                    let explanation = word.explanation().expect("explanations were asked for");
                    tagged[sentence].push(SupertaggedWord {
                        range: ranges.next().expect("each word is answered once").clone(),
                        supertags: likeliest(explanation.supertag_logits(), best),
                    });
                }
            },
        );
        tagged.retain(|words| !words.is_empty());
        tagged
    }
}

/// The same number of words. The models learn from typed text, so they know `does n't` as `doesn 't`.
fn as_trained(text: &str, words: &[Range<usize>]) -> String {
    let mut spelled = String::new();
    for word in words.iter().map(|word| &text[word.clone()]) {
        let is_negation = !spelled.is_empty() && word.replace('’', "'").eq_ignore_ascii_case("n't");
        let (end_of_last, own) = word.split_at(usize::from(is_negation));
        spelled.extend([end_of_last, " ", own]);
    }
    spelled
}

fn likeliest(logits: &[f32], count: usize) -> Vec<Supertag> {
    let largest = logits.iter().copied().fold(f32::MIN, f32::max);
    let powers = logits.iter().map(|logit| (logit - largest).exp());
    let mut all = Vec::from_iter(
        (0..)
            .zip(powers)
            .map(|(index, probability)| Supertag { index, probability }),
    );
    let total: f32 = all.iter().map(|supertag| supertag.probability).sum();
    let order = |a: &Supertag, b: &Supertag| {
        b.probability
            .total_cmp(&a.probability)
            .then(a.index.cmp(&b.index))
    };
    if count < all.len() {
        all.select_nth_unstable_by(count, order);
    }
    let kept = all.iter().take(count).map(|&supertag| Supertag {
        probability: supertag.probability / total,
        ..supertag
    });
    let mut kept = Vec::from_iter(kept);
    kept.sort_by(order);
    kept
}
