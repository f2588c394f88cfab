//! A measure of meanings: how many opinions lie nearest to five examples of their own topic.

use anyhow::{Result, ensure};
use std::collections::BTreeMap;
use tagtone_meanings::{Table, WIDTH, words};
use tagtone_train::network::embedder::Embedder;
use tch::{Device, Kind, Tensor};

const EXAMPLES: usize = 5;
const DRAWS: usize = 20;

/// The percentage for the table, and for the encoder that it follows.
pub fn compare(
    opinions: &[(String, Option<String>)],
    table: &Table,
    embedder: &Embedder,
    random: &mut fastrand::Rng,
) -> Result<(f64, f64)> {
    let mut topics = BTreeMap::<_, Vec<i64>>::new();
    for (index, (_, topic)) in opinions.iter().enumerate() {
        topics.entry(topic).or_default().push(index as i64);
    }
    let mut topics = Vec::from_iter(
        topics
            .into_values()
            .filter(|members| members.len() > EXAMPLES),
    );
    ensure!(
        topics.len() > 1,
        "--dev needs two topics with more than {EXAMPLES} opinions"
    );
    let phrases = Vec::from_iter(opinions.iter().map(|(phrase, _)| phrase.clone()));
    let sums = Vec::from_iter(
        phrases
            .iter()
            .flat_map(|phrase| table.sum(&words(phrase)).unit().0),
    );
    let ours = Tensor::from_slice(&sums).view([-1, WIDTH as i64]);
    let theirs = embedder.embed(&phrases)?.to_device(Device::Cpu);

    let mut totals = (0.0, 0.0);
    for _ in 0..DRAWS {
        topics
            .iter_mut()
            .for_each(|members| random.shuffle(members));
        totals.0 += percent_right(&ours, &topics) / DRAWS as f64;
        totals.1 += percent_right(&theirs, &topics) / DRAWS as f64;
    }
    Ok(totals)
}

fn percent_right(vectors: &Tensor, topics: &[Vec<i64>]) -> f64 {
    let chosen = |members: &[i64]| vectors.index_select(0, &Tensor::from_slice(members));
    let means = topics
        .iter()
        .map(|members| chosen(&members[..EXAMPLES]).mean_dim(0, false, Kind::Float));
    let means = Tensor::stack(&Vec::from_iter(means), 0);
    let means = &means / means.norm_scalaropt_dim(2, 1, true);
    let hits = topics.iter().zip(0_i64..).map(|(members, topic)| {
        chosen(&members[EXAMPLES..])
            .matmul(&means.tr())
            .argmax(1, false)
            .eq(topic)
    });
    100.0
        * Tensor::cat(&Vec::from_iter(hits), 0)
            .mean(Kind::Double)
            .double_value(&[])
}
