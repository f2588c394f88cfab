//! A text and its labels, whatever format they came in.

use std::collections::BTreeMap;
use std::ops::Range;
use tagtone_core::{Aspect, Opinion, Polarity};

/// A text, its aspects and its opinions.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Labelled {
    /// The line of its file on which it starts, counted from 1.
    pub line: usize,
    /// A sentence or a whole review.
    pub text: String,
    /// Its aspects, in order.
    pub spans: Vec<Span>,
    /// Its tokens' CCG categories, if the file has them.
    pub supertags: Vec<Supertag>,
    /// Its opinions in order, or `None` if the file does not say which it has.
    pub opinions: Option<Vec<LabelledOpinion>>,
    /// Whether the file labels only opinions, so that an empty `spans` says nothing.
    pub lacks_aspects: bool,
    /// Whether the file, like ASTE-V2, leaves out every opinion that names no aspect.
    pub lacks_implicit_aspects: bool,
}

impl Labelled {
    pub(crate) fn new(line: usize, text: String, mut spans: Vec<Span>) -> Self {
        spans.sort();
        spans.dedup();
        Self {
            line,
            text,
            spans,
            ..Self::default()
        }
    }

    pub(crate) fn with_opinions(self, mut opinions: Vec<LabelledOpinion>) -> Self {
        let place =
            |range: &Option<Range<usize>>| range.as_ref().map(|range| (range.start, range.end));
        opinions.sort_by_cached_key(|opinion| {
            (
                place(&opinion.words),
                place(&opinion.aspect),
                opinion.polarity,
                opinion.topic.clone(),
            )
        });
        opinions.dedup();
        Self {
            opinions: Some(opinions),
            ..self
        }
    }

    /// Its aspects are those of its opinions, each with its commonest polarity.
    pub(crate) fn of_opinions(line: usize, text: String, opinions: Vec<LabelledOpinion>) -> Self {
        let mut verdicts = BTreeMap::<_, Vec<Polarity>>::new();
        for opinion in &opinions {
            if let Some(aspect) = &opinion.aspect {
                verdicts
                    .entry((aspect.start, aspect.end))
                    .or_default()
                    .push(opinion.polarity);
            }
        }
        let spans = verdicts
            .into_iter()
            .filter_map(|((start, end), votes)| Some(Span::new(start..end, commonest(&votes)?)));
        Self::new(line, text, spans.collect()).with_opinions(opinions)
    }

    /// The same, with what its opinions are about as its aspects, if its file labels none.
    pub fn with_aspects_of_opinions(self) -> Self {
        match self.opinions {
            Some(opinions) if self.lacks_aspects => {
                Self::of_opinions(self.line, self.text, opinions)
            }
            _ => self,
        }
    }

    /// The text of one of its spans.
    pub fn term(&self, span: &Span) -> &str {
        &self.text[span.range()]
    }
}

/// The earliest wins a tie.
fn commonest(votes: &[Polarity]) -> Option<Polarity> {
    let counts =
        Polarity::ALL.map(|polarity| votes.iter().filter(|&&vote| vote == polarity).count());
    votes
        .iter()
        .rev()
        .copied()
        .max_by_key(|&vote| counts[vote as usize])
}

/// One praise or complaint, as a file labels it or as a model answers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct LabelledOpinion {
    /// The bytes of its words, or `None` if it is only implied.
    pub words: Option<Range<usize>>,
    /// The bytes of what it is about, or `None` if that is only implied.
    pub aspect: Option<Range<usize>>,
    /// The verdict.
    pub polarity: Polarity,
    /// Its topic or category, if the file has them.
    pub topic: Option<String>,
    /// The name that an analyst would count it under, such as `flight delayed`, if the file has them.
    pub theme: Option<String>,
}

fn name(text: Option<&str>) -> Option<String> {
    text.map(str::trim)
        .filter(|name| !name.is_empty())
        .map(String::from)
}

impl LabelledOpinion {
    /// An opinion of these parts.
    pub fn new(
        words: Option<Range<usize>>,
        aspect: Option<Range<usize>>,
        polarity: Polarity,
        topic: Option<&str>,
    ) -> Self {
        Self {
            words,
            aspect,
            polarity,
            topic: name(topic),
            theme: None,
        }
    }

    /// The same with this theme, or none.
    pub fn with_theme(self, theme: Option<&str>) -> Self {
        Self {
            theme: name(theme),
            ..self
        }
    }

    /// A model's answer, given the name of its topic.
    pub fn answered(opinion: &Opinion, topic: &str) -> Self {
        let aspect = opinion.aspect.map(|target| target.range());
        Self::new(Some(opinion.range()), aspect, opinion.polarity, Some(topic))
    }
}

/// An aspect's place, in bytes, and its polarity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// Its first byte.
    pub start: usize,
    /// The byte after its last.
    pub end: usize,
    /// The verdict.
    pub polarity: Polarity,
}

impl Span {
    pub(crate) fn new(range: Range<usize>, polarity: Polarity) -> Self {
        Self {
            start: range.start,
            end: range.end,
            polarity,
        }
    }

    /// Its bytes.
    pub fn range(&self) -> Range<usize> {
        self.start..self.end
    }
}

impl From<Aspect> for Span {
    fn from(aspect: Aspect) -> Self {
        Self::new(aspect.range(), aspect.polarity)
    }
}

/// A token's CCG category.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Supertag {
    /// The token's bytes.
    pub token: Range<usize>,
    /// The category, as the file spells it.
    pub category: String,
}
