//! A review's answer as every format presents it. The JSON fields are these structs' own.

use serde::{Serialize, Serializer};
use serde_json::Value;
use tagtone_engine::language::Language;
use tagtone_engine::offsets::{Cursor, Unit};
use tagtone_engine::{Aspect, Inspection, Model, Opinion, rounded};
use tagtone_exports::Record;
use tagtone_report::Row;

/// What to present, and how.
#[derive(Clone, Copy)]
pub struct Detail {
    pub offsets: Unit,
    pub names_files: bool,
    pub explain: bool,
    pub words: bool,
    pub bom: bool,
    pub rows: Rows,
    /// Whether the user named the aspects.
    pub given: bool,
    /// Whether CSV has a column for the language: only if that chose the model.
    pub language: bool,
}

/// What each row of CSV holds.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Rows {
    /// An aspect and its polarity.
    Aspects,
    /// An opinion: its words, polarity and topic, and the aspect that it is about.
    Opinions,
}

#[derive(Serialize)]
pub struct Review<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) file: Option<&'a str>,
    pub(super) row: usize,
    pub(super) text: &'a str,
    pub(super) language: Language,
    pub(super) aspects: Vec<Term<'a>>,
    /// An empty list would say that a model which cannot find any had found none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) opinions: Option<Vec<Verdict<'a>>>,
    #[serde(flatten)]
    pub(super) words: Option<Words<'a>>,
    #[serde(skip_serializing_if = "Columns::is_empty")]
    pub(super) columns: Columns<'a>,
}

/// The input's columns that are carried along.
pub(super) struct Columns<'a> {
    pub(super) names: &'a [String],
    pub(super) values: &'a [Value],
}

impl Columns<'_> {
    fn is_empty(&self) -> bool {
        self.names.is_empty()
    }
}

impl Serialize for Columns<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.names.iter().zip(self.values))
    }
}

#[derive(Serialize)]
pub(super) struct Term<'a> {
    pub(super) term: &'a str,
    pub(super) start: usize,
    pub(super) end: usize,
    pub(super) polarity: &'static str,
    pub(super) confidence: f32,
    #[serde(flatten)]
    pub(super) reasons: Option<Reasons<'a>>,
}

/// An opinion.
#[derive(Serialize)]
pub(super) struct Verdict<'a> {
    #[serde(flatten)]
    pub(super) words: Stretch<'a>,
    pub(super) polarity: &'static str,
    pub(super) confidence: f32,
    pub(super) topic: &'a str,
    pub(super) aspect: Option<Stretch<'a>>,
}

#[derive(Clone, Copy, Serialize)]
pub(super) struct Stretch<'a> {
    pub(super) term: &'a str,
    pub(super) start: usize,
    pub(super) end: usize,
}

#[derive(Serialize)]
pub(super) struct Reasons<'a> {
    pub(super) gate: f32,
    pub(super) attends: Vec<Attended<'a>>,
}

#[derive(Serialize)]
pub(super) struct Attended<'a> {
    word: &'a str,
    start: usize,
    end: usize,
    supertag: Option<&'a str>,
    weight: f32,
}

#[derive(Serialize)]
pub(super) struct Words<'a> {
    pub(super) words: Vec<&'a str>,
    pub(super) labels: Vec<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    supertags: Option<Vec<Option<&'a str>>>,
}

impl<'a> Review<'a> {
    pub fn new((record, language): &'a Row, aspects: &[Aspect], detail: Detail) -> Self {
        let Record {
            file,
            row,
            text,
            names,
            values,
            ..
        } = record;
        let mut cursor = Cursor::new(text, detail.offsets);
        let term = |aspect: &Aspect| {
            let (term, start, end) = cursor.locate(aspect.range());
            let (polarity, confidence) = (aspect.polarity.as_str(), rounded(aspect.confidence));
            Term {
                term,
                start,
                end,
                polarity,
                confidence,
                reasons: None,
            }
        };
        let aspects = aspects.iter().map(term).collect();
        Self {
            file: detail.names_files.then_some(file),
            row: *row,
            text,
            language: *language,
            aspects,
            opinions: None,
            words: None,
            columns: Columns { names, values },
        }
    }

    pub fn with_opinions(mut self, model: &'a Model, opinions: &[Opinion], detail: Detail) -> Self {
        let mut cursor = Cursor::new(self.text, detail.offsets);
        let mut stretch = |bytes| {
            let (term, start, end) = cursor.locate(bytes);
            Stretch { term, start, end }
        };
        let verdict = |opinion: &Opinion| Verdict {
            words: stretch(opinion.range()),
            polarity: opinion.polarity.as_str(),
            confidence: rounded(opinion.confidence),
            topic: model.topic(opinion),
            aspect: opinion.aspect.map(|target| stretch(target.range())),
        };
        let verdicts = opinions.iter().map(verdict);
        self.opinions = model.blob().has_opinions().then(|| verdicts.collect());
        self
    }

    pub fn detailed(row: &'a Row, found: &Inspection<'a>, detail: Detail) -> Self {
        let aspects: Vec<_> = found
            .aspects
            .iter()
            .map(|explained| explained.aspect)
            .collect();
        let mut review = Self::new(row, &aspects, detail);
        let mut cursor = Cursor::new(review.text, detail.offsets);
        for (term, explained) in review.aspects.iter_mut().zip(&found.aspects) {
            let attends = explained.attends.iter().map(|attended| {
                let (word, start, end) = cursor.locate(attended.range.clone());
                Attended {
                    word,
                    start,
                    end,
                    supertag: attended.supertag,
                    weight: rounded(attended.weight),
                }
            });
            term.reasons = detail.explain.then(|| Reasons {
                gate: rounded(explained.gate),
                attends: attends.collect(),
            });
        }
        let words = || found.words.iter();
        review.words = detail.words.then(|| Words {
            words: words()
                .map(|word| &review.text[word.range.clone()])
                .collect(),
            labels: words().map(|word| word.label).collect(),
            supertags: detail
                .explain
                .then(|| words().map(|word| word.supertag).collect()),
        });
        review
    }
}

impl Reasons<'_> {
    /// Such as `rude|N/N 0.62, but|conj 0.10`.
    pub(super) fn attends_in_words(&self) -> String {
        let describe = |Attended {
                            word,
                            supertag,
                            weight,
                            ..
                        }: &Attended<'_>| match supertag {
            Some(supertag) => format!("{word}|{supertag} {weight:.2}"),
            None => format!("{word} {weight:.2}"),
        };
        self.attends
            .iter()
            .map(describe)
            .collect::<Vec<_>>()
            .join(", ")
    }
}
