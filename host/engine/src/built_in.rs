//! The models that `tagtone-models` holds.

use std::path::Path;

use tagtone_models::{ALL, DEFAULT, MULTI, MULTI_LANGUAGES};

use crate::{Error, Model, Router, Settings};

impl Model {
    /// Loads a built-in model by its name, such as `small`, or else the file at that path.
    pub fn load(model: impl AsRef<Path>, settings: Settings) -> Result<Self, Error> {
        let model = model.as_ref();
        match ALL.iter().find(|(name, _)| model == *name) {
            Some(&(_, bytes)) => Self::from_bytes(bytes, settings),
            None if !model.try_exists()? => Err(Error::NotFound),
            None => Self::open(model, settings),
        }
    }
}

/// The built-in models' names, with commas between.
pub fn built_in_names() -> String {
    Vec::from_iter(ALL.iter().map(|&(name, _)| name)).join(", ")
}

/// The built-in models together: the default for English, and `multi` for its other languages once
/// a review needs it.
pub fn router(settings: Settings) -> Result<Router, Error> {
    let english = Model::load(DEFAULT, settings)?;
    Ok(Router::automatic(english).or(MULTI, MULTI_LANGUAGES))
}
