//! The reviews that the page holds: all of them if they fit, or else a sample.

use std::cmp::Reverse;
use std::io;

use tagtone_engine::offsets::{Cursor, Unit};

use super::embedding::embedded;
use super::figures::Shown;
use crate::report::Report;
use crate::review::Review;
use crate::subjects::ANY;

/// The page's room for reviews, in bytes.
const ROOM: usize = 16_000_000;

/// A sample starts with up to this many reviews of each subject, in up to half of the room.
const RESERVED: usize = 20;

/// Beside its text, a review takes no less.
const LEAST_OVERHEAD: usize = 30;

/// A JSON list, the latest review first, and its length.
pub fn embedded_list(report: &Report, shown: &Shown) -> io::Result<(String, usize)> {
    within(report, shown, ROOM)
}

fn within(report: &Report, shown: &Shown, room: usize) -> io::Result<(String, usize)> {
    let tallies = &report.subjects.tallies;
    let turn = |rank| {
        tallies
            .iter()
            .filter_map(move |tallies| tallies[ANY].members.get(rank))
    };
    let reserved = (0..RESERVED)
        .flat_map(turn)
        .map(|&index| (index as usize, room / 2));
    // The reviews are in the order of their hashes, so the first ones are a fair sample.
    let rest = (0..report.reviews.len()).map(|index| (index, room));

    let (mut entries, mut is_held, mut used) = (Vec::new(), vec![false; report.reviews.len()], 0);
    for (index, limit) in reserved.chain(rest) {
        let review = &report.reviews[index];
        if is_held[index] || used + review.text.len as usize + LEAST_OVERHEAD > limit {
            continue;
        }
        let entry = entry(report, shown, review)?;
        (is_held[index], used) = (true, used + entry.len() + 1);
        entries.push((Reverse(review.day), index, entry));
    }
    entries.sort_unstable();
    let list = Vec::from_iter(entries.iter().map(|(.., entry)| &**entry)).join(",");
    Ok((format!("[{list}]"), entries.len()))
}

/// As `StoredReview` in `script/data.js`.
fn entry(report: &Report, shown: &Shown, review: &Review) -> io::Result<String> {
    let text = report.texts.whole(review.text)?;
    let mut cursor = Cursor::new(&text, Unit::Utf16);
    let marks = report
        .subjects
        .marks(review, &report.phrases)
        .into_iter()
        .map(|mark| {
            let (_, start, end) = cursor.locate(mark.words.range());
            let (_, from, to) = mark
                .aspect
                .map_or(("", 0, 0), |aspect| cursor.locate(aspect.range()));
            let place = [start, end - start, from, to - from, mark.polarity];
            Vec::from_iter(place.into_iter().chain(mark.subjects.into_iter().flatten()))
        });
    let marks = Vec::from_iter(marks);
    let [group, period] = shown.places(review);
    Ok(embedded(&(
        &text,
        marks,
        group,
        period,
        review.day,
        review.stars,
        review.file,
        review.row,
    )))
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;
    use crate::made_up::{made_up, report_of};

    #[test]
    fn a_sample_fills_its_room_and_holds_some_of_every_subject() {
        let report = report_of(made_up(2000, 1), Default::default());
        let sample = |room| within(&report, &Shown::of(&report), room).unwrap();
        let (all, count) = sample(ROOM);
        assert_eq!(count, report.reviews.len());
        // A little less room costs only a few reviews.
        assert!((count * 85 / 100..count).contains(&sample(all.len() * 9 / 10).1));

        let reviews: Vec<Value> = serde_json::from_str(&sample(all.len() / 10).0).unwrap();
        let marks = reviews
            .iter()
            .flat_map(|review| review[1].as_array().unwrap());
        let held = Vec::from_iter(marks.flat_map(|mark| &mark.as_array().unwrap()[5..]));
        let mut said = (0..report.subjects.tallies.len())
            .filter(|&subject| report.tally(subject, ANY).count() > 0);
        assert!(said.all(|subject| held.contains(&&subject.into())));
    }
}
