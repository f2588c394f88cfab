//! A teacher's probabilities for lines of the corpus, as JSON lines. `docs/training.md` has the format.

use super::corpus::{Corpus, Place};
use super::sentence::Sentence;
use super::stance::{FAINT, OUTSIDE, Stance};
use super::themes::{self, Theme};
use crate::cache;
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use tagtone_core::decode::Probabilities;

/// Version 2 adds `opinions`, and may leave out `words`. Version 3 adds `themes`.
const VERSION: u32 = 3;

/// A stored vector is this long, so that its numbers can be whole.
const VECTOR_LENGTH: f32 = 400.0;

#[derive(Deserialize, Serialize)]
struct Record {
    #[serde(default = "first_version")]
    version: u32,
    file: String,
    line: usize,
    /// Start and end in characters, then the percentage of each label but O.
    #[serde(skip_serializing_if = "Option::is_none")]
    words: Option<Vec<[usize; 8]>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    opinions: Option<Vec<StoredStance>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    themes: Vec<StoredTheme>,
}

/// An opinion's words and its aspect, in characters, and where its theme points.
#[derive(Deserialize, Serialize)]
struct StoredTheme {
    at: [usize; 2],
    #[serde(skip_serializing_if = "Option::is_none")]
    about: Option<[usize; 2]>,
    vector: Vec<i16>,
}

/// A word that may be in an opinion or its target. Places are in characters, and chances in percent.
#[derive(Deserialize, Serialize)]
struct StoredStance {
    at: [usize; 2],
    opinion: [usize; 6],
    target: [usize; 6],
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    topics: BTreeMap<String, usize>,
    /// Where each word that it may be about starts, and the chance.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    links: Vec<[usize; 2]>,
}

fn first_version() -> u32 {
    1
}

pub fn read(path: &Path, corpus: &Corpus, topics: &[String]) -> Result<Vec<(Place, Sentence)>> {
    let text = tagtone_corpus::read_text(path)?;
    let lines = text
        .lines()
        .zip(1..)
        .filter(|(line, _)| !line.trim().is_empty());
    lines
        .map(|(line, number)| {
            parse(line, corpus, topics).with_context(|| format!("{}:{number}", path.display()))
        })
        .collect()
}

fn parse(json: &str, corpus: &Corpus, topics: &[String]) -> Result<(Place, Sentence)> {
    let Record {
        version,
        file: name,
        line,
        words,
        opinions,
        themes,
    } = serde_json::from_str(json)?;
    ensure!(
        (1..=VERSION).contains(&version),
        "version {version} is unknown: this trainer reads 1 to {VERSION}"
    );
    ensure!(
        words.is_some() || opinions.is_some(),
        "it has neither `words` nor `opinions`"
    );
    let file = corpus
        .files
        .iter()
        .position(|file| file.name == name)
        .with_context(|| format!("--corpus has no file named {name:?}"))?;
    ensure!(
        (1..=corpus.files[file].lines.len()).contains(&line),
        "{name} has no line {line}"
    );
    let place = Place {
        file,
        line: line - 1,
    };

    let mut sentence = Sentence::new(corpus.text(place));
    let boundaries = boundaries(&sentence.text);
    let words_at = |start: usize, end: usize| {
        ensure!(
            start < end && end < boundaries.len(),
            "line {line} of {name} has no characters {start} to {end}"
        );
        let [first, last] = [start, end].map(|at| {
            sentence
                .words
                .partition_point(|word| word.start < boundaries[at])
        });
        Ok(first..last)
    };
    let mut labels = vec![OUTSIDE; words.as_ref().map_or(0, |_| sentence.words.len())];
    for [start, end, percentages @ ..] in words.into_iter().flatten() {
        labels[words_at(start, end)?].fill(probabilities(percentages));
    }
    let mut stances = vec![Stance::NONE; opinions.as_ref().map_or(0, |_| sentence.words.len())];
    for stored in opinions.into_iter().flatten() {
        let known = (0..)
            .zip(topics)
            .filter_map(|(index, topic)| Some((index, *stored.topics.get(topic)? as f32 / 100.0)));
        for word in words_at(stored.at[0], stored.at[1])? {
            let link = |&[start, percentage]: &[usize; 2]| {
                let about = words_at(start, start.saturating_add(1))?;
                ensure!(
                    !about.is_empty(),
                    "no word of line {line} of {name} starts at {start}"
                );
                Ok((
                    about.start as i32 - word as i32,
                    percentage.min(100) as f32 / 100.0,
                ))
            };
            stances[word] = Stance {
                opinion: probabilities(stored.opinion),
                target: probabilities(stored.target),
                topics: known.clone().collect(),
                links: stored.links.iter().map(link).collect::<Result<_>>()?,
            };
        }
    }
    let theme = |StoredTheme { at, about, vector }| {
        Ok(Theme {
            words: words_at(at[0], at[1])?,
            aspect: about.map_or(Ok(0..0), |[start, end]| words_at(start, end))?,
            name: None,
            vector: Some(themes::unit(&Vec::from_iter(
                vector.into_iter().map(f32::from),
            ))),
        })
    };
    sentence.themes = themes.into_iter().map(theme).collect::<Result<_>>()?;
    (sentence.labels, sentence.stances) = (labels, stances);
    Ok((place, sentence))
}

/// From the percentage of each label but O.
fn probabilities(percentages: [usize; 6]) -> Probabilities {
    let inside: f32 = percentages.iter().map(|&share| share as f32).sum();
    let whole = inside.max(100.0);
    std::array::from_fn(|index| {
        index
            .checked_sub(1)
            .map_or(whole - inside, |index| percentages[index] as f32)
            / whole
    })
}

fn percent(chance: f32) -> usize {
    (100.0 * chance).round() as usize
}

pub fn write<'a>(
    path: &Path,
    corpus: &Corpus,
    topics: &[String],
    labelled: impl Iterator<Item = (Place, &'a Sentence)>,
) -> Result<()> {
    let mut bytes = Vec::new();
    for (place, sentence) in labelled {
        let boundaries = boundaries(&sentence.text);
        let characters = |word: &Range<usize>| {
            [word.start, word.end]
                .map(|byte| boundaries.partition_point(|&boundary| boundary < byte))
        };
        let is_listed = |label: &Probabilities| label[0] <= 1.0 - FAINT;
        let percentages =
            |label: &Probabilities| std::array::from_fn(|index| percent(label[index + 1]));

        let words = sentence
            .words
            .iter()
            .zip(&sentence.labels)
            .filter(|(_, label)| is_listed(label));
        let words = words.map(|(word, label)| {
            let ([start, end], [a, b, c, d, e, f]) = (characters(word), percentages(label));
            [start, end, a, b, c, d, e, f]
        });
        let stances = sentence.stances.iter().enumerate();
        let stances =
            stances.filter(|(_, stance)| is_listed(&stance.opinion) || is_listed(&stance.target));
        let stances = stances.map(|(word, stance)| StoredStance {
            at: characters(&sentence.words[word]),
            opinion: percentages(&stance.opinion),
            target: percentages(&stance.target),
            topics: (stance.topics.iter())
                .map(|&(topic, chance)| (topics[usize::from(topic)].clone(), percent(chance)))
                .collect(),
            links: (stance.links.iter())
                .map(|&(offset, chance)| {
                    [
                        characters(&sentence.words[(word as i32 + offset) as usize])[0],
                        percent(chance),
                    ]
                })
                .collect(),
        });
        let span = |words: &Range<usize>| {
            let words = &sentence.words[words.clone()];
            Some(characters(&(words.first()?.start..words.last()?.end)))
        };
        let themes = sentence.themes.iter().filter_map(|theme| {
            let numbers = theme.vector.as_ref()?.iter();
            Some(StoredTheme {
                at: span(&theme.words)?,
                about: span(&theme.aspect),
                vector: Vec::from_iter(
                    numbers.map(|number| (number * VECTOR_LENGTH).round() as i16),
                ),
            })
        });
        let record = Record {
            version: VERSION,
            themes: themes.collect(),
            file: corpus.files[place.file].name.clone(),
            line: place.line + 1,
            words: (!sentence.labels.is_empty() || sentence.stances.is_empty())
                .then(|| words.collect()),
            opinions: (!sentence.stances.is_empty()).then(|| stances.collect()),
        };
        serde_json::to_writer(&mut bytes, &record)?;
        bytes.push(b'\n');
    }
    cache::replace(path, &bytes)
}

/// The byte at which each character starts, and the text's length.
fn boundaries(text: &str) -> Vec<usize> {
    text.char_indices()
        .map(|(byte, _)| byte)
        .chain([text.len()])
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::corpus::TextFile;

    const VERSION_1: &str =
        r#"{"version":1,"file":"cafes","line":2,"words":[[5,10,50,0,0,0,25,0]]}"#;

    fn corpus() -> Corpus {
        let lines = vec!["Hello".into(), "Très cafés!".into()];
        Corpus {
            files: vec![TextFile {
                name: "cafes".into(),
                settings: Default::default(),
                lines,
            }],
        }
    }

    #[test]
    fn version_1_is_read_and_written_back_in_characters() {
        let (place, sentence) = parse(VERSION_1, &corpus(), &[]).unwrap();
        assert_eq!(
            sentence.labels,
            [OUTSIDE, [0.25, 0.5, 0.0, 0.0, 0.0, 0.25, 0.0], OUTSIDE]
        );
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("labels.jsonl");
        write(&path, &corpus(), &[], [(place, &sentence)].into_iter()).unwrap();
        assert_eq!(
            std::fs::read_to_string(path).unwrap().trim(),
            VERSION_1.replace("n\":1", "n\":3")
        );
    }

    #[test]
    fn version_2_holds_opinions() {
        const VERSION_2: &str = r#"{"version":2,"file":"cafes","line":2,"opinions":[{"at":[0,4],"opinion":[75,0,0,0,0,0],"target":[0,0,0,0,0,0],"topics":{"price":50},"links":[[5,90]]},{"at":[5,10],"opinion":[0,0,0,0,0,0],"target":[100,0,0,0,0,0]}]}"#;
        let topics = ["food".into(), "price".into()];
        let (place, sentence) = parse(VERSION_2, &corpus(), &topics).unwrap();
        assert!(sentence.labels.is_empty());
        assert_eq!(
            crate::data::opinions::tests::spelled(&sentence),
            ["cafés|Très|positive|Some(1)"]
        );
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("labels.jsonl");
        write(&path, &corpus(), &topics, [(place, &sentence)].into_iter()).unwrap();
        assert_eq!(
            std::fs::read_to_string(path).unwrap().trim(),
            VERSION_2.replace("n\":2", "n\":3")
        );
    }

    #[test]
    fn version_3_holds_themes() {
        const VERSION_3: &str = r#"{"version":3,"file":"cafes","line":2,"words":[],"themes":[{"at":[0,4],"about":[5,10],"vector":[240,-320]}]}"#;
        let (place, sentence) = parse(VERSION_3, &corpus(), &[]).unwrap();
        let theme = Theme {
            words: 0..1,
            aspect: 1..2,
            name: None,
            vector: Some([0.6, -0.8].into()),
        };
        assert_eq!(sentence.themes, [theme]);
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("labels.jsonl");
        write(&path, &corpus(), &[], [(place, &sentence)].into_iter()).unwrap();
        assert_eq!(std::fs::read_to_string(path).unwrap().trim(), VERSION_3);
    }

    #[test]
    fn labels_for_other_text_are_refused() {
        for (from, to, cause) in [
            ("cafes", "bars", "no file named"),
            (":2,", ":3,", "no line 3"),
            ("5,10", "5,12", "no characters 5 to 12"),
        ] {
            let error = parse(&VERSION_1.replace(from, to), &corpus(), &[]).unwrap_err();
            assert!(error.to_string().contains(cause), "{error}");
        }
    }
}
