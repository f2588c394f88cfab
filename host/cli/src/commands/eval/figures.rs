//! A file's scores as they are printed. The JSON fields are these structs' own.

use std::io::{self, Write};

use serde::Serialize;
use tagtone_corpus::Measures;
use tagtone_engine::Blob;

use super::scores::Scores;
use crate::output::for_terminal;

#[derive(Serialize)]
pub struct Figures {
    file: String,
    texts: usize,
    #[serde(flatten)]
    aspects: Option<Aspects>,
    #[serde(skip_serializing_if = "Option::is_none")]
    opinions: Option<Opinions>,
    model_labelled: bool,
    #[serde(skip)]
    lacks_opinion_head: bool,
}

#[derive(Serialize)]
struct Aspects {
    gold: usize,
    predicted: usize,
    exact: Percentages,
    spans: Percentages,
    given: Given,
}

#[derive(Serialize)]
struct Given {
    accuracy: f64,
    macro_f1: f64,
}

#[derive(Serialize)]
struct Opinions {
    texts: usize,
    gold: usize,
    predicted: usize,
    wordless: usize,
    /// None if no label has words, as in files of targets and categories.
    triplets: Option<Percentages>,
    overlap: Option<Percentages>,
    topics: Option<Percentages>,
}

#[derive(Clone, Copy, Serialize)]
struct Percentages {
    precision: f64,
    recall: f64,
    f1: f64,
}

fn percent(share: f64) -> f64 {
    (share * 10_000.0).round() / 100.0
}

impl From<Measures> for Percentages {
    fn from(measures: Measures) -> Self {
        Self {
            precision: percent(measures.precision),
            recall: percent(measures.recall),
            f1: percent(measures.f1),
        }
    }
}

impl Figures {
    pub fn new(file: String, model_labelled: bool, scores: &Scores, blob: &Blob<'_>) -> Self {
        let aspects = scores.aspects.map(|score| Aspects {
            gold: score.gold,
            predicted: score.predicted,
            exact: score.exact().into(),
            spans: score.spans().into(),
            given: Given {
                accuracy: percent(scores.given.accuracy()),
                macro_f1: percent(scores.given.macro_f1()),
            },
        });
        let score = &scores.opinions;
        let has_words = score.gold > 0 || score.wordless == 0;
        let knows = |name: &str| blob.topics().iter().any(|topic| topic == name);
        let opinions = (score.texts > 0 && blob.has_opinions()).then(|| Opinions {
            texts: score.texts,
            gold: score.gold,
            predicted: score.predicted,
            wordless: score.wordless,
            triplets: has_words.then(|| score.triplets().into()),
            overlap: has_words.then(|| score.overlap().into()),
            topics: score.topics(knows).map(Into::into),
        });
        Self {
            file,
            texts: scores.texts,
            aspects,
            opinions,
            model_labelled,
            lacks_opinion_head: score.texts > 0 && !blob.has_opinions(),
        }
    }

    pub fn write_table(&self, out: &mut impl Write) -> io::Result<()> {
        write!(out, "{}: {} texts", for_terminal(&self.file), self.texts)?;
        if let Some(Aspects {
            gold, predicted, ..
        }) = self.aspects
        {
            write!(out, ", {gold} aspects labelled, {predicted} found")?;
        }
        writeln!(out)?;
        if self.model_labelled {
            writeln!(
                out,
                "  model-labelled: these scores are agreement with a model, not accuracy"
            )?;
        }
        if let Some(aspects) = &self.aspects {
            aspects.write(out)?;
        }
        if let Some(opinions) = &self.opinions {
            opinions.write(self.texts, out)?;
        }
        if self.lacks_opinion_head {
            writeln!(
                out,
                "  its opinions are not scored, since this model finds none"
            )?;
        }
        Ok(())
    }
}

impl Aspects {
    fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let rows = [
            ("span and polarity", Ok(self.exact)),
            ("span alone", Ok(self.spans)),
        ];
        write_rows(&rows, out)?;
        let Given { accuracy, macro_f1 } = self.given;
        writeln!(
            out,
            "  polarity, given the span: {accuracy:.2}% right, macro F1 {macro_f1:.2}"
        )
    }
}

impl Opinions {
    fn write(&self, all_texts: usize, out: &mut impl Write) -> io::Result<()> {
        write!(
            out,
            "  {} opinions labelled, {} found",
            self.gold, self.predicted
        )?;
        if self.texts < all_texts {
            write!(out, ", in the {} texts that label them", self.texts)?;
        }
        if self.wordless > 0 {
            write!(
                out,
                "; {} more have no words, and count for topics alone",
                self.wordless
            )?;
        }
        writeln!(out)?;
        let no_words = "no label has words";
        let no_topics = "the file has none of the model's topics";
        let rows = [
            ("exact triplets", self.triplets.ok_or(no_words)),
            ("by overlap", self.overlap.ok_or(no_words)),
            ("topic and polarity", self.topics.ok_or(no_topics)),
        ];
        write_rows(&rows, out)
    }
}

/// A row has its measures, or the reason that there are none.
fn write_rows(rows: &[(&str, Result<Percentages, &str>)], out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "                     precision  recall      F1")?;
    for (name, measures) in rows {
        match measures {
            Ok(Percentages {
                precision,
                recall,
                f1,
            }) => {
                writeln!(out, "  {name:18} {precision:9.2} {recall:7.2} {f1:7.2}")?;
            }
            Err(reason) => writeln!(out, "  {name:18} not scored: {reason}")?,
        }
    }
    Ok(())
}
