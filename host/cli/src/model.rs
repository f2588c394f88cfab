//! The engine's model, with the built-in weights.

use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;
use std::path::Path;

use tagtone_engine::{self as engine, Aspect, Blob, Input, Inspection, Router, Settings};
use tagtone_models::{MULTI, MULTI_LANGUAGES, SMALL};

use crate::Error;

/// A model that is ready to run. Any number of threads can use one at once, and share its weights.
///
/// It also has every method of [the engine's model](engine::Model), such as `answer_parallel`.
pub struct Model(engine::Model);

impl Model {
    /// Loads a built-in model by its name, such as `small`, or else the file at that path.
    pub fn load(model: impl AsRef<Path>, settings: Settings) -> Result<Self, Error> {
        Ok(Self(engine::Model::load_among(
            tagtone_models::ALL,
            model,
            settings,
        )?))
    }

    /// Loads a `.tagtone` file.
    pub fn open(path: impl AsRef<Path>, settings: Settings) -> Result<Self, Error> {
        Ok(Self(engine::Model::open(path, settings)?))
    }

    /// Loads a model from a `Vec<u8>`, or from static bytes without copying them.
    pub fn from_bytes(
        bytes: impl Into<Cow<'static, [u8]>>,
        settings: Settings,
    ) -> Result<Self, Error> {
        Ok(Self(engine::Model::from_bytes(bytes, settings)?))
    }

    // Programs may call these by path, as `Model::analyze`, which `Deref` alone would not allow.

    /// The model's name, shape, provenance and tensors.
    pub fn blob(&self) -> &Blob<'_> {
        self.0.blob()
    }

    /// The bytes of the model's file, unless they are static, as a built-in model's are.
    pub fn own_bytes(&self) -> Option<&[u8]> {
        self.0.own_bytes()
    }

    /// How it runs. An int8 blob runs as it does on a microcontroller, whatever was asked for.
    pub fn settings(&self) -> Settings {
        self.0.settings()
    }

    /// The aspects of one review, in order.
    pub fn analyze(&self, text: &str) -> Vec<Aspect> {
        self.0.analyze(text)
    }

    /// The aspects of each review. The answers are [`Model::analyze`]'s, and come a little faster.
    pub fn analyze_batch<'t>(&self, texts: impl IntoIterator<Item = &'t str>) -> Vec<Vec<Aspect>> {
        self.0.analyze_batch(texts)
    }

    /// For each input, every word's label and supertag, and every aspect with the reasons for it.
    pub fn inspect<'t>(&self, inputs: impl IntoIterator<Item = Input<'t>>) -> Vec<Inspection<'_>> {
        self.0.inspect(inputs)
    }
}

impl From<Model> for Router {
    fn from(model: Model) -> Self {
        model.0.into()
    }
}

/// The built-in models together: `small` for English, and `multi` for its five other languages once
/// a review needs it.
///
/// ```
/// let router = tagtone::router(tagtone::Settings::default())?;
/// let answers = router.answer_batch(&["La entrega llegó tarde y nadie contestó."]);
/// let (language, answer) = &answers[0];
/// assert_eq!(language.tag(), "es");
/// assert_eq!(answer.opinions[0].polarity, tagtone::Polarity::Negative);
/// # Ok::<(), tagtone::Error>(())
/// ```
pub fn router(settings: Settings) -> Result<Router, Error> {
    let small = engine::Model::from_bytes(SMALL, settings)?;
    Ok(Router::between(small, MULTI, MULTI_LANGUAGES))
}

impl Deref for Model {
    type Target = engine::Model;

    fn deref(&self) -> &engine::Model {
        &self.0
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}
