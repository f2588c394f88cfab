//! What a review says, found the way that every front end finds it.

use tagtone_core::{Aspect, Event, Input, Opinion, Options};

use crate::{Model, markup};

/// All that a model finds in one review.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Answer {
    /// Its aspects, in order.
    pub aspects: Vec<Aspect>,
    /// Its opinions, in order, with one for each thing that the same words judge. There are none
    /// unless [`Blob::has_opinions`](crate::Blob::has_opinions).
    pub opinions: Vec<Opinion>,
}

impl Answer {
    /// Leaves out whatever has a lower confidence, once that is [`rounded`].
    #[must_use]
    pub fn confident(mut self, least: f32) -> Self {
        self.aspects
            .retain(|aspect| rounded(aspect.confidence) >= least);
        self.opinions
            .retain(|opinion| rounded(opinion.confidence) >= least);
        self
    }
}

/// A confidence or a weight as it is printed. More digits would be noise.
pub fn rounded(share: f32) -> f32 {
    (share * 1000.0).round() / 1000.0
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
        let blanked: Vec<_> = texts.into_iter().map(markup::blank).collect();
        let inputs = blanked.iter().map(|text| Input::Text(text)).collect();
        let mut answers = vec![Answer::default(); blanked.len()];
        self.read(inputs, Options::default(), |index, event| match event {
            Event::Aspect(aspect) => answers[index].aspects.push(aspect),
            Event::Opinion(opinion) => answers[index].opinions.push(opinion),
            _ => {}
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
