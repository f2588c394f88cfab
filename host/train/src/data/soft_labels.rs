//! A teacher's probabilities for lines of the corpus, as JSON lines. `docs/training.md` has the format.

use super::corpus::{Corpus, Place};
use super::sentence::{OUTSIDE, Sentence};
use crate::cache;
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use std::path::Path;

const VERSION: u32 = 1;

/// A word that is outside any aspect with more than this probability is not stored.
const SURELY_OUTSIDE: f32 = 0.98;

#[derive(Deserialize, Serialize)]
struct Record {
    #[serde(default = "first_version")]
    version: u32,
    file: String,
    line: usize,
    /// Start and end in characters, then the percentage of each label but O.
    words: Vec<[usize; 8]>,
}

fn first_version() -> u32 {
    1
}

pub fn read(path: &Path, corpus: &Corpus) -> Result<Vec<(Place, Sentence)>> {
    let text = tagtone_corpus::read_text(path)?;
    let lines = text
        .lines()
        .zip(1..)
        .filter(|(line, _)| !line.trim().is_empty());
    lines
        .map(|(line, number)| {
            parse(line, corpus).with_context(|| format!("{}:{number}", path.display()))
        })
        .collect()
}

fn parse(json: &str, corpus: &Corpus) -> Result<(Place, Sentence)> {
    let Record {
        version,
        file: name,
        line,
        words,
    } = serde_json::from_str(json)?;
    ensure!(
        version == VERSION,
        "version {version} is unknown: this trainer reads {VERSION}"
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
    sentence.labels = vec![OUTSIDE; sentence.words.len()];
    let boundaries = boundaries(&sentence.text);
    for [start, end, percentages @ ..] in words {
        ensure!(
            start < end && end < boundaries.len(),
            "line {line} of {name} has no characters {start} to {end}"
        );
        let [first, last] = [start, end].map(|at| {
            sentence
                .words
                .partition_point(|word| word.start < boundaries[at])
        });
        let inside: f32 = percentages.iter().map(|&share| share as f32).sum();
        let whole = inside.max(100.0);
        for label in &mut sentence.labels[first..last] {
            *label = std::array::from_fn(|index| {
                index
                    .checked_sub(1)
                    .map_or(whole - inside, |index| percentages[index] as f32)
                    / whole
            });
        }
    }
    Ok((place, sentence))
}

pub fn write<'a>(
    path: &Path,
    corpus: &Corpus,
    labelled: impl Iterator<Item = (Place, &'a Sentence)>,
) -> Result<()> {
    let mut bytes = Vec::new();
    for (place, sentence) in labelled {
        let boundaries = boundaries(&sentence.text);
        let characters = |byte| boundaries.partition_point(|&boundary| boundary < byte);
        let listed = sentence
            .words
            .iter()
            .zip(&sentence.labels)
            .filter(|(_, label)| label[0] <= SURELY_OUTSIDE);
        let words = listed.map(|(word, label)| {
            std::array::from_fn(|index| match index {
                0 => characters(word.start),
                1 => characters(word.end),
                _ => (100.0 * label[index - 1]).round() as usize,
            })
        });
        let record = Record {
            version: VERSION,
            file: corpus.files[place.file].name.clone(),
            line: place.line + 1,
            words: words.collect(),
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
        let (place, sentence) = parse(VERSION_1, &corpus()).unwrap();
        assert_eq!(
            sentence.labels,
            [OUTSIDE, [0.25, 0.5, 0.0, 0.0, 0.0, 0.25, 0.0], OUTSIDE]
        );
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("labels.jsonl");
        write(&path, &corpus(), [(place, &sentence)].into_iter()).unwrap();
        assert_eq!(std::fs::read_to_string(path).unwrap().trim(), VERSION_1);
    }

    #[test]
    fn labels_for_other_text_are_refused() {
        for (from, to, cause) in [
            ("cafes", "bars", "no file named"),
            (":2,", ":3,", "no line 3"),
            ("5,10", "5,12", "no characters 5 to 12"),
        ] {
            let error = parse(&VERSION_1.replace(from, to), &corpus()).unwrap_err();
            assert!(error.to_string().contains(cause), "{error}");
        }
    }
}
