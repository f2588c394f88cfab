//! The table's entries, and the phrases that it learns from.

use anyhow::Result;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use tagtone_meanings::{Entries, words};

const LINES_A_FILE: usize = 50_000;
const LONGEST_RUN: usize = 5;

/// Runs are taken until each entry has been in this many, and one in `ANYWAY` is taken regardless.
const RUNS_AN_ENTRY: u32 = 10;
const ANYWAY: u32 = 20;

pub fn sample_lines(paths: &[PathBuf], random: &mut fastrand::Rng) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    for path in paths {
        let text = tagtone_corpus::read_text(path)?;
        lines.extend(
            random
                .choose_multiple(text.lines(), LINES_A_FILE)
                .into_iter()
                .map(String::from),
        );
    }
    random.shuffle(&mut lines);
    Ok(lines)
}

fn clauses(lines: &[String]) -> impl Iterator<Item = &str> {
    lines
        .iter()
        .flat_map(|line| line.split([',', '.', ';', ':', '!', '?', '(', ')', '"']))
}

/// The `most` commonest words, then a third as many pairs: those that are both common, and
/// commoner than their words make likely, as "log in" and "customer service" are.
pub fn commonest(lines: &[String], most: usize) -> Vec<String> {
    let (mut singles, mut pairs) = (HashMap::<_, f64>::new(), HashMap::<_, f64>::new());
    for words in clauses(lines).map(words) {
        for pair in words.windows(2) {
            *pairs.entry(pair.join(" ")).or_default() += 1.0;
        }
        for word in words {
            *singles.entry(word).or_default() += 1.0;
        }
    }
    let total: f64 = singles.values().sum();
    for (pair, count) in &mut pairs {
        let expected = pair.split(' ').map(|word| singles[word]).product::<f64>() / total;
        *count *= (*count / expected).ln().min(4.0);
    }
    let best = |scores: HashMap<String, f64>, most| {
        let mut ranked = Vec::from_iter(scores);
        ranked.sort_by(|left, right| right.1.total_cmp(&left.1).then(left.0.cmp(&right.0)));
        ranked.into_iter().take(most).map(|(entry, _)| entry)
    };
    best(singles, most).chain(best(pairs, most / 3)).collect()
}

/// Different short runs of words, chosen so that rare entries are seen in several.
pub fn runs(
    lines: &[String],
    entries: &Entries,
    rows: usize,
    random: &mut fastrand::Rng,
) -> Vec<String> {
    let (mut uses, mut seen, mut runs) = (vec![0; rows], HashSet::new(), Vec::new());
    for clause in clauses(lines) {
        let clause = Vec::from_iter(clause.split_whitespace());
        let mut rest = &*clause;
        while let Some((run, after)) = rest.split_at_checked(random.usize(2..=LONGEST_RUN)) {
            rest = after;
            let run = run.join(" ").to_lowercase();
            let Ok(rows) = entries
                .rows(&words(&run))
                .collect::<Result<Vec<_>, _>>()
                .map_err(drop)
            else {
                continue;
            };
            let is_wanted =
                rows.iter().any(|&row| uses[row] < RUNS_AN_ENTRY) || random.u32(..ANYWAY) == 0;
            if is_wanted && !rows.is_empty() && seen.insert(run.clone()) {
                rows.into_iter().for_each(|row| uses[row] += 1);
                runs.push(run);
            }
        }
    }
    runs
}

/// Each opinion's aspect and words as one phrase, with its topic.
pub fn of_opinions(path: &Path) -> Result<Vec<(String, Option<String>)>> {
    let mut phrases = Vec::new();
    for record in tagtone_corpus::read(path)? {
        for opinion in record.opinions.into_iter().flatten() {
            let parts = [opinion.aspect, opinion.words].into_iter().flatten();
            let phrase = Vec::from_iter(parts.map(|part| &record.text[part])).join(" ");
            phrases.push((phrase.to_lowercase(), opinion.topic));
        }
    }
    phrases.retain(|(phrase, _)| !words(phrase).is_empty());
    phrases.sort();
    phrases.dedup();
    Ok(phrases)
}
