//! The polarity of aspects that the caller names, whether or not the model would have found them.

use std::ops::Range;

use tagtone_core::decode::{Probabilities, label_index};
use tagtone_core::{Aspect, Event, Input, Options, Polarity};

use crate::{Answer, Model, markup};

/// A word's bytes, and its chance of being an aspect of each polarity.
type Votes = (Range<usize>, [f32; 3]);

impl Model {
    /// The verdict on a term's first mention, or `None` if the review does not mention it. A
    /// mention has the term's words, in any letter case. Its confidence is its polarity's share
    /// among the three.
    ///
    /// ```
    /// # use tagtone_engine::{Model, Polarity, Settings};
    /// # let model = Model::open("../../models/small.tagtone", Settings::default())?;
    /// let staff = model.polarity("Great pizza, rude staff.", "staff");
    /// assert_eq!(staff.unwrap().polarity, Polarity::Negative);
    /// # Ok::<(), tagtone_engine::Error>(())
    /// ```
    pub fn polarity(&self, text: &str, term: &str) -> Option<Aspect> {
        let answer = self.answer_about([(text, &[term][..])]).pop()?;
        answer.aspects.first().copied()
    }

    /// For each review and its terms: every mention of them as an aspect, judged as by
    /// [`Model::polarity`], and the opinions about those.
    pub fn answer_about<'t, T: AsRef<str> + 't>(
        &self,
        reviews: impl IntoIterator<Item = (&'t str, &'t [T])>,
    ) -> Vec<Answer> {
        let reviews = Vec::from_iter(reviews);
        let texts = reviews.iter().map(|(text, _)| *text);
        self.answer_at(texts, |index, words| {
            let (text, terms) = reviews[index];
            let spelled =
                Vec::from_iter(words.iter().map(|(range, _)| folded(&text[range.clone()])));
            let mentions = |term: &T| {
                let term = term.as_ref();
                let term = self
                    .blob()
                    .text_rules()
                    .words(term)
                    .map(|word| folded(&term[word]));
                places(&spelled, &Vec::from_iter(term))
            };
            let in_bytes =
                |place: Range<usize>| words[place.start].0.start..words[place.end - 1].0.end;
            terms.iter().flat_map(mentions).map(in_bytes).collect()
        })
    }

    /// The same for aspects that are given by their bytes. One that holds no word is left out.
    pub fn answer_about_spans<'t>(
        &self,
        reviews: impl IntoIterator<Item = (&'t str, &'t [Range<usize>])>,
    ) -> Vec<Answer> {
        let (texts, spans): (Vec<_>, Vec<_>) = reviews.into_iter().unzip();
        // A text with nothing to judge need not be run.
        let texts = texts.into_iter().zip(&spans);
        let texts = texts.map(|(text, spans)| if spans.is_empty() { "" } else { text });
        self.answer_at(texts, |index, _| spans[index].into())
    }

    fn answer_at<'t>(
        &self,
        texts: impl IntoIterator<Item = &'t str>,
        spans: impl Fn(usize, &[Votes]) -> Vec<Range<usize>>,
    ) -> Vec<Answer> {
        let blanked = Vec::from_iter(texts.into_iter().map(markup::blank));
        let inputs = blanked.iter().map(|text| Input::Text(text)).collect();
        let mut words = vec![Vec::new(); blanked.len()];
        let mut answers = self.find(inputs, Options::default(), |index, event| {
            if let Event::Word(word) = event {
                words[index].push((word.range(), votes(word.probabilities())));
            }
        });
        for (index, (answer, words)) in answers.iter_mut().zip(words).enumerate() {
            let mut spans = spans(index, &words);
            spans.sort_by_key(|span| (span.start, span.end));
            spans.dedup();
            answer.aspects =
                Vec::from_iter(spans.into_iter().filter_map(|span| judged(span, &words)));
            answer.keep_opinions_on_aspects();
        }
        answers
    }
}

impl Answer {
    fn keep_opinions_on_aspects(&mut self) {
        // For the aspects up to each, the furthest that one reaches.
        let reaches = self.aspects.iter().scan(0, |reach, aspect| {
            *reach = aspect.end.max(*reach);
            Some(*reach)
        });
        let reaches = Vec::from_iter(reaches);
        let starts = Vec::from_iter(self.aspects.iter().map(|aspect| aspect.start));
        self.retain_opinions(|opinion| {
            opinion.aspect.is_some_and(|target| {
                let before = starts.partition_point(|&start| start < target.end);
                reaches[..before]
                    .last()
                    .is_some_and(|&reach| reach > target.start)
            })
        });
    }
}

fn folded(word: &str) -> String {
    word.to_lowercase().replace('’', "'")
}

fn places(words: &[String], term: &[String]) -> Vec<Range<usize>> {
    let windows = words.windows(term.len().max(1)).enumerate();
    let found = windows.filter(|(_, window)| *window == term);
    found.map(|(start, _)| start..start + term.len()).collect()
}

fn votes(probabilities: &Probabilities) -> [f32; 3] {
    let chance = |polarity, begins| probabilities[label_index(polarity, begins)];
    Polarity::ALL.map(|polarity| chance(polarity, true) + chance(polarity, false))
}

fn judged(span: Range<usize>, words: &[Votes]) -> Option<Aspect> {
    let first = words.partition_point(|(word, _)| word.end <= span.start);
    let inside = words[first..]
        .iter()
        .take_while(|(word, _)| word.start < span.end);
    let sums = inside
        .map(|(_, votes)| votes.map(|vote| vote.max(f32::MIN_POSITIVE)))
        .reduce(|sums, votes| std::array::from_fn(|index| sums[index] + votes[index]))?;
    Some(Aspect::voted(span, sums))
}
