//! Praise and blame joined in one sentence. Real sentences mostly hold one or the other, so a student
//! would otherwise learn to give every aspect the tone of the whole.

use super::sentence::Sentence;
use super::stance::{OUTSIDE, Stance};
use fastrand::Rng;
use std::collections::BTreeMap;
use tagtone_core::Polarity;

const LONGEST_CLAUSE: usize = 12;

/// Half of these give no sign of a contrast, so that the clauses' own words must decide.
const LINKS: [&str; 10] = [
    ", ",
    ", ",
    " and ",
    ", and ",
    "; ",
    " but ",
    ", but ",
    ", though ",
    ", yet ",
    " while ",
];

/// The share of joined sentences that run on with no link or punctuation at all, as some people type.
const RUN_ON_SHARE: f64 = 0.3;

/// `count` sentences, or none if no topic has both kinds. Both halves of each are on one topic.
pub fn join_opposites<'a>(
    by_topic: impl IntoIterator<Item = (usize, &'a Sentence)>,
    count: usize,
    random: &mut Rng,
) -> Vec<Sentence> {
    let mut topics = BTreeMap::<_, [Vec<Sentence>; 2]>::new();
    for (topic, sentence) in by_topic {
        if let Some((is_praise, clause)) = clause(sentence) {
            topics.entry(topic).or_default()[usize::from(is_praise)].push(clause);
        }
    }
    // Each complaint is as likely as any other, since they are the rarer kind.
    let complaints: Vec<_> = topics
        .values()
        .filter(|[_, praises]| !praises.is_empty())
        .flat_map(|[complaints, praises]| complaints.iter().map(move |one| (one, praises)))
        .collect();
    let join = |_| {
        let &(complaint, praises) = random.choice(&complaints)?;
        let mut clauses = vec![complaint, random.choice(praises)?];
        let runs_on = random.f64() < RUN_ON_SHARE;
        if runs_on && random.bool() {
            clauses.push(random.choice(praises)?);
        }
        random.shuffle(&mut clauses);
        let mut joined = clauses[0].clone();
        for clause in &clauses[1..] {
            append_plain(
                &mut joined,
                if runs_on { " " } else { random.choice(LINKS)? },
            );
            append(&mut joined, &uncapitalized(clause));
        }
        if runs_on && random.bool() {
            joined.text.make_ascii_lowercase();
        } else if random.u8(..4) > 0 {
            append_plain(&mut joined, ".");
        }
        Some(joined)
    };
    (0..count).filter_map(join).collect()
}

/// A short sentence without its closing punctuation, if it only praises or only faults.
fn clause(sentence: &Sentence) -> Option<(bool, Sentence)> {
    let last = sentence
        .words
        .iter()
        .rposition(|word| sentence.text[word.clone()].contains(char::is_alphanumeric))
        .filter(|&last| last < LONGEST_CLAUSE)?;
    let clause = sentence.part(0..last + 1);
    let polarities: Vec<_> = match clause.stances.is_empty() {
        true => clause.spans().iter().map(|span| span.polarity).collect(),
        false => clause
            .opinions()
            .iter()
            .map(|opinion| opinion.polarity)
            .collect(),
    };
    let &polarity = polarities.first()?;
    (polarity != Polarity::Neutral && polarities.iter().all(|&other| other == polarity))
        .then_some((polarity == Polarity::Positive, clause))
}

fn append_plain(sentence: &mut Sentence, text: &str) {
    let mut plain = Sentence::new(text);
    plain.labels = vec![OUTSIDE; plain.words.len()];
    plain.stances = vec![Stance::NONE; plain.words.len()];
    append(sentence, &plain);
}

/// "I" and words in capitals stay as they are.
fn uncapitalized(sentence: &Sentence) -> Sentence {
    let mut sentence = sentence.clone();
    if let [b'A'..=b'Z', b'a'..=b'z', ..] = sentence.text.as_bytes() {
        sentence.text[..1].make_ascii_lowercase();
    }
    sentence
}

fn append(sentence: &mut Sentence, more: &Sentence) {
    let shift = sentence.text.len();
    let (all, count) = (0..more.words.len(), sentence.words.len());
    let themes = more
        .themes
        .iter()
        .filter_map(|theme| theme.moved(&all, count));
    sentence.themes.extend(themes);
    let moved = more.words.iter();
    sentence
        .words
        .extend(moved.map(|word| word.start + shift..word.end + shift));
    sentence.text += &more.text;
    sentence.labels.extend(&more.labels);
    sentence.stances.extend_from_slice(&more.stances);
    // What is not known of every part is not known of the whole.
    if sentence.labels.len() < sentence.words.len() {
        sentence.labels.clear();
    }
    if sentence.stances.len() < sentence.words.len() {
        sentence.stances.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::sentence::tests::tagged;

    #[test]
    fn each_half_keeps_its_polarity_and_topics_stay_apart() {
        let sentences = [
            "Good tea!####Good=O tea=T-POS !=O",
            "Bad ice cream.####Bad=O ice=T-NEG cream=T-NEG .=O",
            "A cup####A=O cup=T-NEU",
            "Dim screen####Dim=O screen=T-NEG",
        ]
        .map(tagged);
        let by_topic = [0, 0, 0, 1].into_iter().zip(&sentences);
        let joined = join_opposites(by_topic, 200, &mut Rng::with_seed(1));
        assert_eq!(joined.len(), 200);
        for sentence in &joined {
            assert_eq!(sentence.words, Sentence::new(&sentence.text).words);
            let spans = sentence.spans().into_iter();
            let mut terms =
                Vec::from_iter(spans.map(|span| (&sentence.text[span.range()], span.polarity)));
            terms.sort_by_key(|&(term, _)| term);
            terms.dedup();
            assert_eq!(
                terms,
                [
                    ("ice cream", Polarity::Negative),
                    ("tea", Polarity::Positive)
                ]
            );
        }
        for text in [
            "Good tea, bad ice cream.",
            "Bad ice cream but good tea.",
            "good tea bad ice cream",
        ] {
            assert!(joined.iter().any(|sentence| sentence.text == text));
        }
    }

    #[test]
    fn praise_alone_gives_nothing() {
        let praise = tagged("Good tea####Good=O tea=T-POS");
        assert_eq!(
            join_opposites([(0, &praise)], 5, &mut Rng::with_seed(1)),
            []
        );
    }
}
