//! How the number of categories grows as text is read (Figures 13 to 16).

use std::collections::HashMap;

use crate::tagged::TaggedWord;

/// One curve for each of [`Growth::THRESHOLDS`].
#[derive(Clone, Debug, Default)]
pub struct Growth {
    counts: HashMap<String, usize>,
    tokens: usize,
    /// For each threshold, the tokens read when each category reached it.
    reached: [Vec<usize>; 3],
}

impl Growth {
    /// How often a category must have been seen to count.
    pub const THRESHOLDS: [usize; 3] = [1, 2, 6];

    /// Reads on by one sentence.
    pub fn add_sentence(&mut self, sentence: &[TaggedWord]) {
        for word in sentence {
            self.tokens += 1;
            let count = self.counts.entry(word.category.clone()).or_default();
            *count += 1;
            if let Some(curve) = Self::THRESHOLDS
                .iter()
                .position(|threshold| threshold == count)
            {
                self.reached[curve].push(self.tokens);
            }
        }
    }

    /// How many tokens were read.
    pub fn tokens(&self) -> usize {
        self.tokens
    }

    /// For each threshold, how many categories had reached it after so many tokens.
    pub fn categories_after(&self, tokens: usize) -> [usize; 3] {
        self.reached
            .each_ref()
            .map(|curve| curve.partition_point(|&at| at <= tokens))
    }

    /// The curves at `steps` even steps from the start of the text, the last at its end.
    pub fn sample(&self, steps: usize) -> impl Iterator<Item = (usize, [usize; 3])> {
        let steps = steps.min(self.tokens);
        let positions = (1..=steps).map(move |step| step * self.tokens / steps);
        positions.map(|tokens| (tokens, self.categories_after(tokens)))
    }
}
