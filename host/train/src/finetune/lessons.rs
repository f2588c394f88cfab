//! What a user's files teach. Whatever they leave unsaid, the model's own answers keep from drifting.

use crate::data::opinions::KnownOpinion;
use crate::data::sentence::Sentence;
use crate::data::themes::Theme;
use crate::learning::predict::{name_vectors, predict};
use crate::network::Model;
use crate::network::opinion_head::TOPIC_LAYER;
use crate::network::student::Student;
use crate::recipe::Labels;
use anyhow::{Context, Result, ensure};
use std::collections::BTreeSet;
use std::path::Path;
use tagtone_core::blob::MAX_TOPICS;
use tagtone_corpus::{Labelled, LabelledOpinion};

/// The topic of every opinion, for a model that learns opinions from files that name none.
const ONLY_TOPIC: &str = "other";

pub struct Lessons {
    pub sentences: Vec<Sentence>,
    /// The names of their themes, which are to keep the vectors that they have.
    pub names: Vec<Sentence>,
    pub has_new_topics: bool,
}

/// A file that has no opinion at all, as a model without them writes it, does not label them.
pub fn read(path: &Path) -> Result<Vec<Labelled>> {
    let mut records = tagtone_corpus::read(path)?;
    if opinions(&records).next().is_none() {
        records.iter_mut().for_each(|record| record.opinions = None);
    }
    Ok(records)
}

fn opinions(records: &[Labelled]) -> impl Iterator<Item = &LabelledOpinion> {
    records
        .iter()
        .flat_map(|record| record.opinions.iter().flatten())
}

/// The kinds of label that the records have.
pub fn labels(records: &[Labelled]) -> Vec<Labels> {
    let aspects = records
        .iter()
        .any(|record| !record.spans.is_empty())
        .then_some(Labels::Aspects);
    aspects
        .into_iter()
        .chain(opinions(records).next().map(|_| Labels::Opinions))
        .collect()
}

pub fn sentence(record: &Labelled, student: &Student) -> Sentence {
    let tokens = record
        .supertags
        .iter()
        .map(|supertag| (supertag.token.clone(), supertag.category.as_str()));
    let sentence = Sentence::labelled(record).with_supertags(tokens, &student.supertags);
    match KnownOpinion::all(record, &student.topics) {
        Some(opinions) => sentence.with_opinions(&opinions),
        None => sentence,
    }
}

impl Lessons {
    /// Also gives `student` the records' new supertags and topics.
    pub fn prepare(student: &mut Student, records: &[Labelled]) -> Result<Self> {
        let texts = records
            .iter()
            .flat_map(|record| Sentence::new(&record.text).split());
        let own = predict(student, &Vec::from_iter(texts), None)?;
        let keeps_supertags = records.iter().all(|record| record.supertags.is_empty());

        let categories = records
            .iter()
            .flat_map(|record| &record.supertags)
            .map(|supertag| &supertag.category);
        student.set_supertags(extended(&student.supertags, categories));
        student
            .dimensions
            .check()
            .context("the files have too many different supertags")?;
        let known = student.topics.len();
        let mut topics = extended(
            &student.topics,
            opinions(records).filter_map(|opinion| opinion.topic.as_ref()),
        );
        if topics.is_empty() && opinions(records).next().is_some() {
            topics.push(ONLY_TOPIC.into());
        }
        ensure!(
            topics.len() <= MAX_TOPICS,
            "the files and the model have {} topics, over the limit of {MAX_TOPICS}",
            topics.len()
        );
        if topics.len() > known {
            eprintln!("new topics: {}", topics[known..].join(", "));
        }
        student.set_topics(topics);

        let mut sentences = Vec::from_iter(
            records
                .iter()
                .flat_map(|record| sentence(record, student).split()),
        );
        if known > 0 {
            start_from_nearest_topics(student, known, &sentences, &own);
        }
        let mut names = Sentence::theme_names(&sentences);
        if student.theme_lesson().is_none() && !names.is_empty() {
            eprintln!("the files' themes are not learned, since this model has no theme head");
            names.clear();
        }
        let names = name_vectors(student, &names)?;
        for (sentence, own) in sentences.iter_mut().zip(own) {
            sentence.point_at(&names);
            fill(sentence, own, keeps_supertags);
        }
        Ok(Self {
            sentences,
            names: Sentence::phrases(&names),
            has_new_topics: student.topics.len() > known,
        })
    }
}

fn extended<'a>(known: &'a [String], more: impl Iterator<Item = &'a String>) -> Vec<String> {
    let new = BTreeSet::from_iter(more)
        .into_iter()
        .filter(|name| !known.contains(name));
    known.iter().chain(new).cloned().collect()
}

fn fill(sentence: &mut Sentence, own: Sentence, keeps_supertags: bool) {
    if keeps_supertags {
        sentence.supertags = own.supertags;
    }
    let is_unnamed = |own: &Theme| {
        let mut named = sentence.themes.iter();
        named.all(|named| named.words.end <= own.words.start || own.words.end <= named.words.start)
    };
    let unnamed = Vec::from_iter(own.themes.into_iter().filter(is_unnamed));
    sentence.themes.extend(unnamed);
    if sentence.labels.is_empty() {
        sentence.labels = own.labels;
    }
    if sentence.stances.is_empty() {
        sentence.stances = own.stances;
    } else {
        for (stance, own) in sentence
            .stances
            .iter_mut()
            .zip(own.stances)
            .filter(|(stance, _)| stance.topics.is_empty())
        {
            stance.topics = own.topics;
        }
    }
}

/// A blank topic would take thousands of steps to rival a trained one. So each new one starts as a
/// copy of the one that the model now gives its words most.
fn start_from_nearest_topics(
    student: &mut Student,
    known: usize,
    labelled: &[Sentence],
    own: &[Sentence],
) {
    let mut votes = vec![vec![0.0; known]; student.topics.len()];
    let pairs = labelled
        .iter()
        .zip(own)
        .flat_map(|(labelled, own)| labelled.stances.iter().zip(&own.stances));
    for (labelled, own) in pairs {
        for (&(topic, _), &(old, chance)) in labelled
            .topics
            .iter()
            .flat_map(|topic| own.topics.iter().map(move |old| (topic, old)))
        {
            votes[usize::from(topic)][usize::from(old)] += chance;
        }
    }
    let nearest =
        |votes: &Vec<f32>| (0..known).max_by(|&left, &right| votes[left].total_cmp(&votes[right]));
    let rows = Vec::from_iter(
        (0..known)
            .map(Some)
            .chain(votes[known..].iter().map(nearest)),
    );
    student.parameters.choose_outputs(TOPIC_LAYER, &rows);
}
