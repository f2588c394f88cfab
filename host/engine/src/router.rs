//! Sends each review to the model for its language.

use std::sync::OnceLock;

use crate::language::{self, Language};
use crate::{Answer, Error, Model, markup, usual_language};

/// One model for every review, or two that share the languages between them.
#[derive(Debug)]
pub struct Router {
    first: Model,
    second: Option<Second>,
    /// That of every review, if the user named one.
    language: Option<Language>,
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
    fn from(first: Model) -> Self {
        Self {
            first,
            second: None,
            language: None,
        }
    }
}

impl Router {
    /// The blob `second` takes those of its `languages` that `first` does not read.
    ///
    /// # Panics
    /// At the first such review, if `second` is no model.
    pub fn between(
        first: Model,
        second: &'static [u8],
        languages: &'static [&'static str],
    ) -> Self {
        let second = Second {
            bytes: second,
            languages,
            loaded: OnceLock::new(),
        };
        Self {
            second: Some(second),
            ..first.into()
        }
    }

    /// Takes every review to be in this language.
    ///
    /// # Errors
    /// If it has two models and neither reads that. One alone is taken to be the user's choice.
    pub fn in_language(self, language: Option<Language>) -> Result<Self, Error> {
        match language {
            Some(language) if self.is_automatic() && !self.reads(language) => {
                Err(Error::Language(language.name()))
            }
            _ => Ok(Self { language, ..self }),
        }
    }

    /// Whether it chooses among models.
    pub fn is_automatic(&self) -> bool {
        self.second.is_some()
    }

    /// The model for English, and for whatever no other reads.
    pub fn first(&self) -> &Model {
        &self.first
    }

    /// A review's language, given its file's [usual one](usual_language).
    pub fn language(&self, text: &str, usual: Language) -> Language {
        (self.language).unwrap_or_else(|| language::identify(&markup::blank(text), usual))
    }

    /// Whether any of its models reads a language. One that names none reads English.
    pub fn reads(&self, language: Language) -> bool {
        self.language.is_some() || self.first_reads(language) || self.second_for(language).is_some()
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

    /// Has `work` answer each model's share of the items, and gives the results in the items' order.
    pub fn share<'a, T, A>(
        &'a self,
        items: impl IntoIterator<Item = (T, Language)>,
        work: impl Fn(&'a Model, Vec<T>) -> Vec<A>,
    ) -> Vec<A> {
        let (mut shares, mut order) = ([const { (Vec::new(), Language::ENGLISH) }; 2], Vec::new());
        for (item, language) in items {
            let index = usize::from(self.second_for(language).is_some());
            shares[index].0.push(item);
            shares[index].1 = language;
            order.push(index);
        }
        let mut results = shares.map(|(items, language)| match items.is_empty() {
            true => Vec::new().into_iter(),
            false => work(self.model(language), items).into_iter(),
        });
        (order.into_iter())
            .filter_map(|index| results[index].next())
            .collect()
    }

    /// Each review's language, and the answer of [that language's model](Router::model).
    pub fn answer_batch(&self, texts: &[impl AsRef<str>]) -> Vec<(Language, Answer)> {
        let texts = || texts.iter().map(AsRef::as_ref);
        let usual = usual_language(texts());
        let languages = Vec::from_iter(texts().map(|text| self.language(text, usual)));
        let routed = texts().zip(languages.iter().copied());
        let answers = self.share(routed, |model, texts| model.answer_batch(texts));
        languages.into_iter().zip(answers).collect()
    }
}
