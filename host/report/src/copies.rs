//! Counts once the reviews that are plainly repeats.

use crate::fingerprint::{Fingerprint, Repeat};
use crate::review::Review;

/// How many repeats were left out.
#[derive(Clone, Copy, Default)]
pub struct Repeats {
    pub copies: u64,
    pub placeholders: u64,
}

/// Puts the reviews in an order of their own, and keeps the earliest of each set of repeats.
pub fn count_once(reviews: &mut Vec<Review>) -> Repeats {
    reviews.sort_unstable_by_key(|review| {
        let (Fingerprint { words, exact, .. }, day) = (review.fingerprint, review.day);
        let stars = review.stars.map(f32::to_bits);
        (
            words,
            day.is_none(),
            day,
            exact,
            review.group,
            stars,
            review.file,
            review.row,
        )
    });
    let mut repeats = Repeats::default();
    reviews.dedup_by(|later, first| {
        let count = match later.fingerprint.repeat {
            _ if later.fingerprint.words != first.fingerprint.words => return false,
            Repeat::Chance => return false,
            Repeat::Copy => &mut repeats.copies,
            Repeat::Placeholder => &mut repeats.placeholders,
        };
        *count += 1;
        true
    });
    repeats
}
