//! What a front end asks about reviews, and all that is then known of each.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use tagtone_core::Options;

use crate::language::Language;
use crate::{Answer, Input, Inspection, MinConfidence, Model, markup};

/// What [`Router::analyze`](crate::Router::analyze) is to find. By default, all aspects and opinions.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Query {
    /// That of every review. Without it each review's is found.
    pub language: Option<Language>,
    /// What is less confident is left out.
    pub min_confidence: MinConfidence,
    /// Whether a review in a language that no model reads gets an empty answer, and not a guess.
    pub skips_unread: bool,
    /// With any, the aspects are [their mentions](Model::answer_about), and nothing is inspected.
    pub terms: Vec<String>,
    /// Whether to give the reasons for each aspect.
    pub explain: bool,
    /// Whether each review is [one sentence of given words](Input::Words), each to be labelled.
    pub words: bool,
    /// Whether to give [`Answer::themes`], from a model that [has them](Model::check_themes). They do
    /// not come with `terms`, `explain` or `words`.
    pub themes: bool,
}

/// One review, and all that is known of it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Analysis<'a> {
    /// The text that every offset counts in.
    pub text: &'a str,
    /// Its language.
    pub language: Language,
    /// Whether the model reads that, or the user named it.
    pub is_read: bool,
    /// The model for that language.
    pub model: &'a Model,
    /// What the model found.
    pub answer: Answer,
    /// With [`Query::explain`] or [`Query::words`]. Its aspects are the answer's.
    pub inspection: Option<Inspection<'a>>,
}

impl Analysis<'_> {
    /// The bytes of each sentence, as the model read them.
    pub fn sentences(&self) -> Vec<Range<usize>> {
        let rules = self.model.blob().text_rules();
        rules.sentences(&markup::blank(self.text)).collect()
    }
}

impl Query {
    /// Runs reviews that share a model.
    pub(crate) fn answer(&self, mut share: Vec<&mut Analysis<'_>>) {
        let Some(model) = share.first().map(|analysis| analysis.model) else {
            return;
        };
        let texts = Vec::from_iter(share.iter().map(|analysis| analysis.text));
        let answers = if !self.terms.is_empty() {
            model.answer_about(texts.iter().map(|&text| (text, &*self.terms)))
        } else if self.explain || self.words {
            let found = share.iter_mut().zip(self.inspect(model, &texts));
            let answers = found.map(|(analysis, found)| {
                let found = analysis.inspection.insert(found);
                (found.aspects).retain(|found| self.min_confidence.admits(found.aspect.confidence));
                Answer {
                    aspects: found.aspects.iter().map(|found| found.aspect).collect(),
                    opinions: found.opinions.clone(),
                    ..Answer::default()
                }
            });
            answers.collect()
        } else {
            model.answer_each(texts, Options::default().themes(self.themes))
        };
        for (analysis, answer) in share.into_iter().zip(answers) {
            analysis.answer = answer.confident(self.min_confidence);
        }
    }

    fn inspect<'m>(&self, model: &'m Model, texts: &[&str]) -> Vec<Inspection<'m>> {
        if self.words {
            return model.inspect(texts.iter().map(|text| Input::Words(text)));
        }
        let blanked = Vec::from_iter(texts.iter().map(|text| markup::blank(text)));
        model.inspect(blanked.iter().map(|text| Input::Text(text)))
    }
}
