//! The three review corpora of §4.2.1.

use std::collections::HashSet;
use std::path::Path;

use serde::Deserialize;
use tagtone_lexicon::Source;
use tagtone_lexicon::study::tokenize;

/// How many reviews of each class the thesis takes from each Amazon domain.
const PER_CLASS: usize = 1000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Corpus {
    Movies,
    Sentences,
    Amazon,
}

pub struct Review {
    pub corpus: Corpus,
    pub is_positive: bool,
    pub sentences: Vec<Vec<String>>,
}

#[derive(Deserialize)]
struct MovieReview {
    label: String,
    text: String,
}

/// Every review once, in a fixed random order. A repeat could be in both training and test.
pub fn read(folder: &Path) -> anyhow::Result<Vec<Review>> {
    let mut seen = HashSet::new();
    let mut review = |corpus, is_positive, text: &str| {
        let sentences = tokenize(text);
        seen.insert(sentences.concat().concat()).then_some(Review {
            corpus,
            is_positive,
            sentences,
        })
    };
    let mut reviews = Vec::new();
    let movies = Source::open(folder.join("movie-reviews-v2.0.jsonl.gz"))?;
    for (line, text) in movies.content_lines() {
        let MovieReview { label, text } =
            serde_json::from_str(text).map_err(|error| movies.error_at(line, error.to_string()))?;
        reviews.extend(review(Corpus::Movies, label.starts_with("pos"), &text));
    }
    for (file, corpus, is_positive, most) in [
        (
            "rt-polarity/rt-polarity.pos",
            Corpus::Sentences,
            true,
            usize::MAX,
        ),
        (
            "rt-polarity/rt-polarity.neg",
            Corpus::Sentences,
            false,
            usize::MAX,
        ),
        (
            "blitzer/dvd/review_positive.gz",
            Corpus::Amazon,
            true,
            PER_CLASS,
        ),
        (
            "blitzer/dvd/review_negative.gz",
            Corpus::Amazon,
            false,
            PER_CLASS,
        ),
        (
            "blitzer/video/review_positive.gz",
            Corpus::Amazon,
            true,
            PER_CLASS,
        ),
        (
            "blitzer/video/review_negative.gz",
            Corpus::Amazon,
            false,
            PER_CLASS,
        ),
    ] {
        let source = Source::open(folder.join(file))?;
        let lines = source.lines().filter(|(_, text)| !text.is_empty());
        reviews.extend(
            lines
                .filter_map(|(_, text)| review(corpus, is_positive, text))
                .take(most),
        );
    }
    fastrand::Rng::with_seed(2010).shuffle(&mut reviews);
    Ok(reviews)
}
