//! What names and quotes are drawn from.

use super::phrases::Phrases;
use crate::review::{Opinion, Review};
use crate::spelling::Merges;
use crate::texts::Texts;

pub struct Evidence<'a> {
    pub reviews: &'a [Review],
    pub phrases: &'a Phrases,
    pub texts: &'a Texts,
    pub merges: &'a Merges,
    /// For each phrase, the index of each review that uses it and of the first opinion that does.
    pub places: Vec<Vec<(u32, u32)>>,
}

impl<'a> Evidence<'a> {
    pub fn new(
        reviews: &'a [Review],
        phrases: &'a Phrases,
        texts: &'a Texts,
        merges: &'a Merges,
    ) -> Self {
        let mut places = vec![Vec::<(u32, u32)>::new(); phrases.items.len()];
        for (review, index) in reviews.iter().zip(0..) {
            for (opinion, place) in review.opinions.iter().zip(0..) {
                let places = &mut places[opinion.phrase as usize];
                if places.last().is_none_or(|&(last, _)| last != index) {
                    places.push((index, place));
                }
            }
        }
        Self {
            reviews,
            phrases,
            texts,
            merges,
            places,
        }
    }

    pub fn uses(&self, phrase: usize) -> impl Iterator<Item = (&Review, &Opinion)> {
        self.places[phrase].iter().map(|&(review, opinion)| {
            let review = &self.reviews[review as usize];
            (review, &review.opinions[opinion as usize])
        })
    }
}
