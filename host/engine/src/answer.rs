//! What one model finds in a review.

use tagtone_core::{Aspect, Event, Input, Opinion, Options};

use crate::{MinConfidence, Model, markup};

/// All that a model finds in one review.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Answer {
    /// Its aspects, in order.
    pub aspects: Vec<Aspect>,
    /// Its opinions, in order, with one for each thing that the same words judge. There are none
    /// unless [`Blob::has_opinions`](crate::Blob::has_opinions).
    pub opinions: Vec<Opinion>,
    /// Each opinion's [theme vector](Model::answer_with_themes), if those were asked for.
    pub themes: Vec<Vec<f32>>,
}

impl Answer {
    /// Leaves out whatever has a lower confidence.
    #[must_use]
    pub fn confident(mut self, least: MinConfidence) -> Self {
        self.aspects.retain(|found| least.admits(found.confidence));
        self.retain_opinions(|found| least.admits(found.confidence));
        self
    }

    /// Their themes go with them.
    pub(crate) fn retain_opinions(&mut self, is_kept: impl Fn(&Opinion) -> bool) {
        let mut kept = self.opinions.iter().map(&is_kept);
        self.themes.retain(|_| kept.next() == Some(true));
        self.opinions.retain(is_kept);
    }
}

impl Model {
    /// What one review says. Its tags and entities are [read as white space](markup::blank), so
    /// offsets count in the text as it was given.
    pub fn answer(&self, text: &str) -> Answer {
        self.answer_batch([text]).pop().unwrap_or_default()
    }

    /// The name of the topic of one of this model's opinions, such as `refunds`.
    pub fn topic(&self, opinion: &Opinion) -> &str {
        self.blob().topics().get(opinion.topic).unwrap_or_default()
    }

    /// [`Model::answer`] for each review, a little faster.
    pub fn answer_batch<'t>(&self, texts: impl IntoIterator<Item = &'t str>) -> Vec<Answer> {
        self.answer_each(texts, Options::default())
    }

    pub(crate) fn answer_each<'t>(
        &self,
        texts: impl IntoIterator<Item = &'t str>,
        options: Options,
    ) -> Vec<Answer> {
        let blanked: Vec<_> = texts.into_iter().map(markup::blank).collect();
        let inputs = blanked.iter().map(|text| Input::Text(text)).collect();
        self.find(inputs, options, |_, _| ())
    }

    /// The aspects of one review, in order, with any markup read as text.
    pub fn analyze(&self, text: &str) -> Vec<Aspect> {
        self.analyze_batch([text]).pop().unwrap_or_default()
    }

    /// [`Model::analyze`] for each review, a little faster.
    pub fn analyze_batch<'t>(&self, texts: impl IntoIterator<Item = &'t str>) -> Vec<Vec<Aspect>> {
        let inputs = texts.into_iter().map(Input::Text).collect();
        let answers = self.find(inputs, Options::default(), |_, _| ());
        answers.into_iter().map(|answer| answer.aspects).collect()
    }

    /// An answer for each input. `listener` hears every event too.
    pub(crate) fn find(
        &self,
        inputs: Vec<Input<'_>>,
        options: Options,
        mut listener: impl FnMut(usize, Event<'_>),
    ) -> Vec<Answer> {
        let mut answers = vec![Answer::default(); inputs.len()];
        self.read(inputs, options, |index, event| {
            match event {
                Event::Aspect(aspect) => answers[index].aspects.push(aspect),
                Event::Opinion(opinion) => answers[index].opinions.push(opinion),
                Event::Theme(theme) => answers[index].themes.push(theme.into()),
                _ => {}
            }
            listener(index, event);
        });
        answers
    }

    /// [`Model::answer`] for each review, on this many threads or else on every core.
    ///
    /// # Errors
    /// If a thread cannot be started.
    #[cfg(feature = "threads")]
    pub fn answer_parallel<T: AsRef<str> + Sync>(
        &self,
        texts: &[T],
        threads: Option<std::num::NonZero<usize>>,
    ) -> std::io::Result<Vec<Answer>> {
        crate::threads::map(
            threads,
            texts,
            |text| text.as_ref().len(),
            |batch| self.answer_batch(batch.iter().map(AsRef::as_ref)),
            || Ok(()),
        )
    }
}
