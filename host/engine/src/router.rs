//! Sends each review to the model for its language.

use std::sync::OnceLock;

use crate::language::{self, Language, Usual};
use crate::{Analysis, Answer, Error, Model, Query, markup};

/// The model that a user chose, or the built-in ones, which share the languages between them.
#[derive(Debug)]
pub struct Router {
    first: Model,
    second: Option<Second>,
    is_automatic: bool,
}

/// A model that is not loaded until a review needs it.
struct Second {
    bytes: &'static [u8],
    languages: &'static [&'static str],
    loaded: OnceLock<Model>,
}

impl std::fmt::Debug for Second {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.languages.fmt(formatter)
    }
}

impl From<Model> for Router {
    /// The user's choice, which reads every review as best it can.
    fn from(first: Model) -> Self {
        Self {
            first,
            second: None,
            is_automatic: false,
        }
    }
}

impl Router {
    /// For a user who chose no model. A report then leaves out the languages that it does not read.
    pub fn automatic(first: Model) -> Self {
        Self {
            is_automatic: true,
            ..first.into()
        }
    }

    /// The blob `bytes` takes those of its `languages` that the first model does not read.
    ///
    /// # Panics
    /// At the first such review, if it is no model.
    #[must_use]
    pub fn or(mut self, bytes: &'static [u8], languages: &'static [&'static str]) -> Self {
        self.second = Some(Second {
            bytes,
            languages,
            loaded: OnceLock::new(),
        });
        self
    }

    /// Whether the user chose no model.
    pub fn is_automatic(&self) -> bool {
        self.is_automatic
    }

    /// The model for English, and for whatever no other reads.
    pub fn first(&self) -> &Model {
        &self.first
    }

    /// Refuses a language that the user named, if they chose no model and none reads it.
    pub fn check(&self, named: Option<Language>) -> Result<(), Error> {
        match named.filter(|&language| self.is_automatic && !self.reads(language)) {
            Some(language) => Err(Error::Language(language.name())),
            None => Ok(()),
        }
    }

    /// Whether any of its models reads a language. One that names none reads English.
    fn reads(&self, language: Language) -> bool {
        self.first_reads(language) || self.second_for(language).is_some()
    }

    fn first_reads(&self, language: Language) -> bool {
        let mut tags = self.first.blob().languages().peekable();
        match tags.peek() {
            None => language == Language::ENGLISH,
            Some(_) => tags.any(|tag| tag == language.tag()),
        }
    }

    fn second_for(&self, language: Language) -> Option<&Second> {
        let second = self.second.as_ref()?;
        (!self.first_reads(language) && second.languages.contains(&language.tag()))
            .then_some(second)
    }

    /// The model for a language.
    pub fn model(&self, language: Language) -> &Model {
        self.second_for(language).map_or(&self.first, |second| {
            let load = || Model::from_bytes(second.bytes, self.first.settings());
            second
                .loaded
                .get_or_init(|| load().expect("the second model is whole"))
        })
    }

    /// A review's language and model, with nothing found in it yet. `usual` is
    /// [that of its file](Usual), and `named` the one that the user gave for all.
    pub fn route<'a>(
        &'a self,
        text: &'a str,
        usual: Language,
        named: Option<Language>,
    ) -> Analysis<'a> {
        let language = named.unwrap_or_else(|| language::identify(&markup::blank(text), usual));
        Analysis {
            text,
            language,
            is_read: named.is_some() || self.reads(language),
            model: self.model(language),
            answer: Answer::default(),
            inspection: None,
        }
    }

    /// What each review says, given with [its file's usual language](Usual). Every front end gets its
    /// answers from here.
    pub fn analyze<'a>(
        &'a self,
        reviews: impl IntoIterator<Item = (&'a str, Language)>,
        query: &Query,
    ) -> Vec<Analysis<'a>> {
        let route = |(text, usual)| self.route(text, usual, query.language);
        let mut analyses = Vec::from_iter(reviews.into_iter().map(route));
        let wanted =
            (analyses.iter_mut()).filter(|analysis| analysis.is_read || !query.skips_unread);
        let (first, second) =
            wanted.partition(|analysis| std::ptr::eq(analysis.model, &self.first));
        for share in [first, second] {
            query.answer(share);
        }
        analyses
    }

    /// Each review's language, and the answer of [that language's model](Router::model).
    pub fn answer_batch(&self, texts: &[impl AsRef<str>]) -> Vec<(Language, Answer)> {
        let texts = || texts.iter().map(AsRef::as_ref);
        let usual = Usual::of(texts());
        let analyses = self.analyze(texts().map(|text| (text, usual)), &Query::default());
        Vec::from_iter(
            analyses
                .into_iter()
                .map(|found| (found.language, found.answer)),
        )
    }
}
