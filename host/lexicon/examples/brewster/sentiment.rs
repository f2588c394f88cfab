//! §4.2: do supertags help to tell good reviews from bad? Tables 5 to 11.

use std::path::Path;

use anyhow::{Context, ensure};
use tagtone_lexicon::TaggedWord;
use tagtone_lexicon::evaluate::Share;
use tagtone_lexicon::study::{Confusion, Example, FeatureIndex, Features, Hmm, cross_validate};

use crate::corpora::Corpora;
use crate::reviews::{self, Corpus, Review};
use crate::table::{self, percent, row};

/// How many reviews choose the prior. No reported figure includes them.
const DEVELOPMENT: usize = 2000;
const SIGMAS: [f64; 7] = [0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0];

const TAGGERS: [&str; 3] = ["DepEngCCG", "CCGbank", "POS"];

/// Each feature set, and the tagger that it reads.
const RUNS: [(Features, usize); 7] = [
    (Features::Words, 0),
    (Features::WordsWithTags, 0),
    (Features::WordsWithTags, 1),
    (Features::WordsWithTags, 2),
    (Features::Tags, 0),
    (Features::Tags, 1),
    (Features::Tags, 2),
];

/// Each table's corpus, and the thesis's accuracies in the order of [`RUNS`].
const TABLES: [(&str, Option<Corpus>, &[f64]); 4] = [
    (
        "Tables 5 to 8: all reviews",
        None,
        &[78.9, 78.7, 78.4, 78.2, 56.3, 57.7, 56.6],
    ),
    (
        "Table 9: movie reviews",
        Some(Corpus::Movies),
        &[84.2, 83.8, 83.7, 83.4],
    ),
    (
        "Table 10: sentences",
        Some(Corpus::Sentences),
        &[72.5, 70.2, 70.6, 71.5],
    ),
    (
        "Table 11: DVD and video reviews",
        Some(Corpus::Amazon),
        &[82.5, 83.3, 82.9, 82.9],
    ),
];

/// A review with a tag from each tagger for each word.
struct Tagged<'a> {
    review: &'a Review,
    tags: [Vec<&'a str>; 3],
}

pub fn print(corpora: &Corpora, data: &Path) -> anyhow::Result<()> {
    let taggers = train_taggers(corpora)?;
    let reviews = reviews::read(&data.join("polarity"))?;
    ensure!(
        reviews.len() > DEVELOPMENT,
        "there are only {} reviews",
        reviews.len()
    );
    let tagged: Vec<_> = (reviews.iter())
        .map(|review| Tagged {
            review,
            tags: taggers.each_ref().map(|hmm| {
                review
                    .sentences
                    .iter()
                    .flat_map(|words| hmm.tag(words))
                    .collect()
            }),
        })
        .collect();
    let (development, test) = tagged.split_at(DEVELOPMENT);
    let sigma = choose_sigma(development)?;
    for (title, corpus, thesis) in TABLES {
        let chosen: Vec<_> = test
            .iter()
            .filter(|it| corpus.is_none_or(|corpus| it.review.corpus == corpus))
            .collect();
        let mut rows = Vec::new();
        for (index, run) in RUNS.into_iter().enumerate() {
            let confusion = cross_validate(&examples(chosen.iter().copied(), run), sigma)?;
            rows.push(describe(run, confusion, thesis.get(index)));
        }
        table::print(
            &format!("{title} ({}, ten folds, σ = {sigma})", chosen.len()),
            "Features | Accuracy | Thesis | Positive P / R / F | Negative P / R / F | Errors on negatives (%)",
            rows,
        );
    }
    Ok(())
}

fn train_taggers(corpora: &Corpora) -> anyhow::Result<[Hmm; 3]> {
    let derived = || {
        corpora
            .masc
            .iter()
            .chain(&corpora.ewt)
            .map(Vec::as_slice)
            .collect()
    };
    let gold = corpora.ccgbank.iter().map(Vec::as_slice).collect();
    let (dep, dep_accuracy) = train(derived(), |word| &word.category)?;
    let (ccgbank, ccgbank_accuracy) = train(gold, |word| &word.category)?;
    let (pos, pos_accuracy) = train(derived(), |word| &word.pos)?;
    let accuracies = TAGGERS
        .iter()
        .zip([dep_accuracy, ccgbank_accuracy, pos_accuracy]);
    let rows = accuracies.map(|(name, accuracy)| row![name, accuracy]);
    table::print("The HMM taggers", "Tags | Right on a held-out tenth", rows);
    Ok([dep, ccgbank, pos])
}

/// A tagger trained on nine sentences in ten, and its accuracy on the tenth.
fn train(
    sentences: Vec<&[TaggedWord]>,
    tag_of: fn(&TaggedWord) -> &str,
) -> anyhow::Result<(Hmm, Share)> {
    let training = sentences
        .iter()
        .enumerate()
        .filter(|(index, _)| index % 10 != 0);
    let pairs = training.map(|(_, words)| {
        words
            .iter()
            .map(move |word| (word.form.as_str(), tag_of(word)))
    });
    let hmm = Hmm::train(pairs).context("there is no text to train a tagger on")?;
    let mut accuracy = Share::default();
    for words in sentences.iter().step_by(10) {
        let forms: Vec<_> = words.iter().map(|word| &word.form).collect();
        hmm.tag(&forms)
            .iter()
            .zip(*words)
            .for_each(|(tag, word)| accuracy.add(*tag == tag_of(word)));
    }
    Ok((hmm, accuracy))
}

fn choose_sigma(development: &[Tagged]) -> anyhow::Result<f64> {
    let examples = examples(development.iter(), RUNS[0]);
    let mut scored = Vec::new();
    for sigma in SIGMAS {
        scored.push((sigma, cross_validate(&examples, sigma)?.accuracy()));
    }
    table::print(
        &format!("The prior, chosen on {DEVELOPMENT} development reviews with words only"),
        "σ | Accuracy",
        scored
            .iter()
            .map(|&(sigma, accuracy)| row![sigma, percent(accuracy)]),
    );
    Ok(scored
        .iter()
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .context("no σ was tried")?
        .0)
}

fn examples<'a>(
    reviews: impl Iterator<Item = &'a Tagged<'a>>,
    (features, tagger): (Features, usize),
) -> Vec<Example> {
    let mut index = FeatureIndex::new(features);
    let example = |Tagged { review, tags }: &'a Tagged<'a>| {
        let words = review.sentences.iter().flatten().map(String::as_str);
        Example {
            features: index.encode(words.zip(tags[tagger].iter().copied())),
            is_positive: review.is_positive,
        }
    };
    reviews.map(example).collect()
}

fn describe(
    (features, tagger): (Features, usize),
    confusion: Confusion,
    thesis: Option<&f64>,
) -> Vec<String> {
    let name = match features {
        Features::Words => "words".into(),
        Features::WordsWithTags => format!("words with {}", TAGGERS[tagger]),
        Features::Tags => format!("{} alone", TAGGERS[tagger]),
    };
    let scores = |is_positive| {
        let class = confusion.class(is_positive);
        format!(
            "{:.3} / {:.3} / {:.3}",
            class.precision, class.recall, class.f_score
        )
    };
    let thesis = thesis
        .map(|accuracy| format!("{accuracy:.1}"))
        .unwrap_or_default();
    row![
        name,
        percent(confusion.accuracy()),
        thesis,
        scores(true),
        scores(false),
        percent(confusion.class(false).errors)
    ]
}
