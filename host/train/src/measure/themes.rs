//! How well a model's theme vectors tell one named theme from another.

use crate::data::opinions::KnownOpinion;
use crate::data::sentence::Sentence;
use crate::data::themes::dot;
use crate::learning::predict::{name_vectors, theme_vectors};
use crate::network::Model;
use anyhow::Result;
use tagtone_corpus::Labelled;

/// With fewer named opinions than this, a cut would be chance.
const FEWEST_FOR_A_CUT: usize = 50;

/// The cut is the cosine that all but this share of opinions reach with their own names.
const SHARE_UNDER_CUT: f64 = 0.25;

/// Each labelled opinion, at its labelled words, against all the names of its file.
pub struct ThemeScore {
    /// Of each with its own name, lowest first.
    cosines: Vec<f32>,
    nearest_is_own: usize,
    names: usize,
}

impl ThemeScore {
    /// `None` unless the model has themes and the texts name some.
    pub fn of<'a>(
        model: &dyn Model,
        gold: impl IntoIterator<Item = &'a Labelled>,
    ) -> Result<Option<Self>> {
        let sentence = |record: &Labelled| {
            Some(
                Sentence::new(&record.text)
                    .with_opinions(&KnownOpinion::all(record, &[])?)
                    .split(),
            )
        };
        let mut sentences = Vec::from_iter(gold.into_iter().filter_map(sentence).flatten());
        sentences.retain(|sentence| !sentence.themes.is_empty());
        if sentences.is_empty() || model.theme_lesson().is_none() {
            return Ok(None);
        }
        let names = name_vectors(model, &Sentence::theme_names(&sentences))?;
        let themes = sentences.iter().flat_map(|sentence| &sentence.themes);
        let (mut cosines, mut nearest_is_own) = (Vec::new(), 0);
        for (name, vector) in themes
            .flat_map(|theme| &theme.name)
            .zip(theme_vectors(model, &sentences)?)
        {
            let own = dot(&vector, &names[name]);
            nearest_is_own += usize::from(names.values().all(|other| dot(&vector, other) <= own));
            cosines.push(own);
        }
        cosines.sort_by(f32::total_cmp);
        Ok(Some(Self {
            cosines,
            nearest_is_own,
            names: names.len(),
        }))
    }

    /// The cosine from which two opinions count as one theme.
    pub fn cut(&self) -> Option<f32> {
        let count = self.cosines.len();
        (count >= FEWEST_FOR_A_CUT)
            .then(|| self.cosines[(count as f64 * SHARE_UNDER_CUT) as usize].clamp(-1.0, 1.0))
    }
}

impl std::fmt::Display for ThemeScore {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let count = self.cosines.len();
        write!(
            f,
            "{:.1}% of {count} opinions are nearest their own among {} names, at a median cosine of {:.2}",
            100.0 * self.nearest_is_own as f64 / count as f64,
            self.names,
            self.cosines[count / 2]
        )
    }
}
