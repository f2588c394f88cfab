//! The unit of training: text in `core`'s words, with whatever is known about each.

use super::stance::{OUTSIDE, Stance, label};
use super::themes::{Names, Theme, Vector};
use serde::Serialize;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;
use tagtone_core::decode::{self, Calibration, Decoder, Kind, Marked, Probabilities};
use tagtone_core::text::{Form, Rules};
use tagtone_corpus::{Labelled, Span};

/// How every model that is trained here has its text split.
pub const RULES: Rules = Rules::V3;

/// What is known of a word's CCG category.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Supertag {
    /// The word only continues a token, such as the `fi` of `wi-fi`.
    None,
    /// Its category is not in the inventory: never trained on, and always a miss.
    Rare,
    Known(u16),
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Sentence {
    pub text: String,
    pub words: Vec<Range<usize>>,
    /// One for each word, or none at all.
    pub labels: Vec<Probabilities>,
    /// One for each word, or none at all.
    pub supertags: Vec<Supertag>,
    /// One for each word, or none at all.
    pub stances: Vec<Stance>,
    /// Of those of its opinions whose themes are known.
    pub themes: Vec<Theme>,
}

impl Sentence {
    pub fn new(text: &str) -> Self {
        Self {
            text: text.into(),
            words: RULES.words(text).collect(),
            labels: Vec::new(),
            supertags: Vec::new(),
            stances: Vec::new(),
            themes: Vec::new(),
        }
    }

    pub fn labelled(record: &Labelled) -> Self {
        match record.lacks_aspects {
            true => Self::new(&record.text),
            false => Self::new(&record.text).with_spans(&record.spans),
        }
    }

    /// A name as a model reads it: one theme of all its words.
    pub fn phrase(name: &str, vector: Option<Vector>) -> Self {
        let mut sentence = Self::new(name);
        sentence.themes.push(Theme {
            words: 0..sentence.words.len(),
            aspect: 0..0,
            name: None,
            vector,
        });
        sentence
    }

    /// Phrases that teach each name's own vector.
    pub fn phrases(names: &Names) -> Vec<Self> {
        Vec::from_iter(
            (names.iter()).map(|(name, vector)| Self::phrase(name, Some(vector.clone()))),
        )
    }

    /// Each name that these sentences' themes have, once.
    pub fn theme_names<'a>(sentences: impl IntoIterator<Item = &'a Self>) -> Vec<Arc<str>> {
        let themes = sentences.into_iter().flat_map(|sentence| &sentence.themes);
        Vec::from_iter(BTreeSet::from_iter(
            themes.filter_map(|theme| theme.name.clone()),
        ))
    }

    /// Gives each named theme its name's vector.
    pub fn point_at(&mut self, names: &Names) {
        for theme in &mut self.themes {
            if let Some(name) = &theme.name {
                theme.vector = names.get(name).cloned();
            }
        }
    }

    pub fn words_touching(&self, bytes: &Range<usize>) -> Range<usize> {
        let first = self.words.partition_point(|word| word.end <= bytes.start);
        first
            ..self
                .words
                .partition_point(|word| word.start < bytes.end)
                .max(first)
    }

    /// Labels each word that a span touches, and the others as outside.
    pub fn with_spans(mut self, spans: &[Span]) -> Self {
        self.labels = vec![OUTSIDE; self.words.len()];
        for span in spans {
            let words = self.words_touching(&span.range());
            for index in words.clone() {
                self.labels[index] = label(span.polarity, index == words.start);
            }
        }
        self
    }

    /// Gives each token's category to the first word that starts in it.
    pub fn with_supertags<'a>(
        mut self,
        tokens: impl Iterator<Item = (Range<usize>, &'a str)>,
        inventory: &[String],
    ) -> Self {
        self.supertags = vec![Supertag::None; self.words.len()];
        for (token, category) in tokens {
            let first = self.words.partition_point(|word| word.start < token.start);
            if self
                .words
                .get(first)
                .is_some_and(|word| word.start < token.end)
            {
                let index = inventory.iter().position(|known| known == category);
                self.supertags[first] =
                    index.map_or(Supertag::Rare, |index| Supertag::Known(index as u16));
            }
        }
        self
    }

    /// The aspects that its labels decode to.
    pub fn spans(&self) -> Vec<Span> {
        let mut marked = vec![Marked::new(Form::Plain); self.labels.len()];
        decode::mark(&mut marked, |kind, word| {
            (kind == Kind::Aspect).then(|| &self.labels[word])
        });
        let mut decoder = Decoder::new(Calibration::IDENTITY);
        let labelled = self.words.iter().zip(&self.labels).zip(marked);
        let mut aspects: Vec<_> = labelled
            .filter_map(|((word, label), marked)| decoder.push_marked(word.clone(), label, marked))
            .collect();
        aspects.extend(decoder.finish());
        aspects.into_iter().map(Span::from).collect()
    }

    /// Some of its words, at least one, as a sentence of their own.
    pub fn part(&self, words: Range<usize>) -> Self {
        let start = self.words[words.start].start;
        let mut stances = self.stances.get(words.clone()).unwrap_or_default().to_vec();
        for (index, stance) in (0..).zip(&mut stances) {
            stance
                .links
                .retain(|(offset, _)| (0..words.len() as i32).contains(&(index + offset)));
        }
        Self {
            text: self.text[start..self.words[words.end - 1].end].into(),
            words: self.words[words.clone()]
                .iter()
                .map(|word| word.start - start..word.end - start)
                .collect(),
            labels: self.labels.get(words.clone()).unwrap_or_default().into(),
            themes: Vec::from_iter(
                self.themes
                    .iter()
                    .filter_map(|theme| theme.moved(&words, 0)),
            ),
            supertags: self.supertags.get(words).unwrap_or_default().into(),
            stances,
        }
    }

    /// Splits a text of several sentences as `core` will when it runs the model.
    pub fn split(&self) -> Vec<Self> {
        let words_before = |byte| self.words.partition_point(|word| word.start < byte);
        RULES
            .sentences(&self.text)
            .map(|range| words_before(range.start)..words_before(range.end))
            .filter(|words| !words.is_empty())
            .map(|words| self.part(words))
            .collect()
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;
    use tagtone_core::Polarity;

    pub fn tagged(line: &str) -> Sentence {
        Sentence::labelled(&tagtone_corpus::parse(line).unwrap()[0])
    }

    #[test]
    fn labels_follow_their_words_into_sentences() {
        let parts = tagged("Fine. The wi-fi fails####Fine=O .=O The=O wi-fi=T-NEG fails=O").split();
        assert_eq!(parts.len(), 2);
        assert_eq!(parts[0].spans(), []);
        assert_eq!(parts[1].text, "The wi-fi fails");
        assert_eq!(
            parts[1].spans(),
            [Span {
                start: 4,
                end: 9,
                polarity: Polarity::Negative
            }]
        );
    }

    #[test]
    fn a_clitic_keeps_its_category() {
        let tokens = [(0..3, "A"), (3..6, "B"), (7..9, "C")];
        let sentence = Sentence::new("didn't go")
            .with_supertags(tokens.into_iter(), &["B".into(), "A".into()]);
        assert_eq!(
            sentence.supertags,
            [
                Supertag::Known(1),
                Supertag::Known(0),
                Supertag::None,
                Supertag::Rare
            ]
        );
    }
}
