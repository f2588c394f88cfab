//! A model, which works on the engine's threads while the caller's holds no lock and watches for Ctrl-C.

use std::io;
use std::num::NonZero;
use std::path::PathBuf;

use pyo3::prelude::*;
use serde_json::to_string;
use tagtone::language::Language;
use tagtone::offsets::{Cursor, Unit};
use tagtone::{Error, Model, Query, Router, Settings, threads};

use crate::failure::{of_file, watcher, wrong_value};

type Vectors = Vec<Vec<f32>>;
type Threads = Option<NonZero<usize>>;

/// A loaded model or the built-in ones together, and the language of every review if it was named.
#[pyclass(frozen, module = "tagtone._native")]
pub struct Engine {
    pub router: Router,
    pub language: Option<Language>,
}

#[derive(FromPyObject)]
enum Source<'py> {
    Blob(Bound<'py, pyo3::types::PyBytes>),
    Named(PathBuf),
}

#[pymethods]
impl Engine {
    #[new]
    fn new(
        py: Python<'_>,
        model: Option<Source<'_>>,
        precision: &str,
        kernel: Option<&str>,
        language: Option<&str>,
    ) -> PyResult<Self> {
        let settings = Settings::named(precision, kernel).map_err(wrong_value)?;
        let mut failure = String::from("cannot load the model");
        let loaded = match model {
            None => py.detach(|| tagtone::router(settings)),
            Some(Source::Blob(blob)) => {
                Model::from_bytes(blob.as_bytes().to_vec(), settings).map(Router::from)
            }
            Some(Source::Named(path)) => {
                failure = format!("cannot load {}", path.display());
                py.detach(|| Model::load(path, settings)).map(Router::from)
            }
        };
        let router = loaded.map_err(|error| match error {
            Error::NotFound => {
                of_file(&failure, io::Error::new(io::ErrorKind::NotFound, error)).into()
            }
            Error::Io(error) => of_file(&failure, error).into(),
            _ => wrong_value(format!("{failure}: {error}")),
        })?;
        let language = language.map(parse).transpose()?;
        router.check(language).map_err(wrong_value)?;
        Ok(Self { router, language })
    }

    /// The blob, unless it is built in.
    fn own_bytes(&self) -> Option<&[u8]> {
        self.router.first().own_bytes()
    }

    #[getter]
    fn name(&self) -> &str {
        self.router.first().blob().metadata().name
    }

    #[getter]
    fn kernel(&self) -> &'static str {
        self.router.first().settings().kernel.name()
    }

    #[getter]
    fn topics(&self) -> Vec<&str> {
        self.router.first().blob().topics().iter().collect()
    }

    /// Each text's answer as the command's JSON has it, and its opinions' vectors if it wants `themes`.
    fn answers(
        &self,
        py: Python<'_>,
        texts: Vec<String>,
        usual: &str,
        min_confidence: f32,
        themes: bool,
        threads: Threads,
    ) -> PyResult<Vec<(String, Vectors)>> {
        let usual = parse(usual)?;
        let query = Query {
            language: self.language,
            min_confidence: min_confidence.try_into().map_err(wrong_value)?,
            themes,
            ..Query::default()
        };
        let work = |texts: &[String]| {
            let found = self
                .router
                .analyze(texts.iter().map(|text| (&**text, usual)), &query);
            Vec::from_iter(found.into_iter().map(|found| {
                themes
                    .then(|| found.model.check_themes())
                    .transpose()
                    .map_err(wrong_value)?;
                let json = to_string(&found.present(&query, Unit::Chars)).expect(PLAIN);
                Ok((json, found.answer.themes))
            }))
        };
        let answers = py.detach(|| threads::map(threads, &texts, String::len, work, watcher()))?;
        answers.into_iter().collect()
    }

    /// By the model for the language that was named, or else for English.
    fn phrase_themes(&self, py: Python<'_>, phrases: Vec<String>) -> PyResult<Vectors> {
        let model = self
            .router
            .model(self.language.unwrap_or(Language::ENGLISH));
        py.detach(|| model.phrase_themes(phrases.iter().map(String::as_str)))
            .map_err(wrong_value)
    }

    /// For each text and term, the aspect at its first mention, or null.
    fn polarities(
        &self,
        py: Python<'_>,
        questions: Vec<(String, String)>,
        usual: &str,
        threads: Threads,
    ) -> PyResult<Vec<String>> {
        let usual = parse(usual)?;
        let answer = |(text, term): &(String, String)| {
            let found = self
                .router
                .route(text, usual, self.language)
                .model
                .polarity(text, term);
            to_string(&found.map(|aspect| Cursor::new(text, Unit::Chars).present(&aspect)))
                .expect(PLAIN)
        };
        let work = |questions: &[_]| questions.iter().map(answer).collect();
        py.detach(|| threads::map(threads, &questions, |(text, _)| text.len(), work, watcher()))
    }

    fn languages(
        &self,
        py: Python<'_>,
        texts: Vec<String>,
        usual: &str,
    ) -> PyResult<Vec<&'static str>> {
        let usual = parse(usual)?;
        let tag = |text: &String| self.router.route(text, usual, self.language).language.tag();
        Ok(py.detach(|| texts.iter().map(tag).collect()))
    }
}

const PLAIN: &str = "an answer has only plain keys";

fn parse(language: &str) -> PyResult<Language> {
    language.parse().map_err(wrong_value)
}
