//! Theme vectors, which point the same way for opinions that say the same.

use tagtone_core::Options;

use crate::{Answer, Error, Model};

impl Model {
    /// Fails unless it has a theme head.
    pub fn check_themes(&self) -> Result<(), Error> {
        match self.blob().has_themes() {
            true => Ok(()),
            false => Err(Error::NoThemes(self.blob().metadata().name.into())),
        }
    }

    /// [`Model::answer_batch`], with a vector for each opinion in [`Answer::themes`]. Each has length
    /// 1, so the dot product of two is their cosine. Those of different models do not compare.
    pub fn answer_with_themes<'t>(
        &self,
        texts: impl IntoIterator<Item = &'t str>,
    ) -> Result<Vec<Answer>, Error> {
        self.check_themes()?;
        Ok(self.answer_each(texts, Options::default().themes(true)))
    }

    /// The vector of each phrase, such as `refund never came`, to compare with an opinion's. One with
    /// no words gives zeros.
    pub fn phrase_themes<'t>(
        &self,
        phrases: impl IntoIterator<Item = &'t str>,
    ) -> Result<Vec<Vec<f32>>, Error> {
        self.check_themes()?;
        let mut themes = Vec::new();
        self.with_analyzer(Options::default().themes(true), |analyzer| {
            analyzer.phrase_themes(phrases, |_, theme| themes.push(theme.into()));
        });
        Ok(themes)
    }
}
