//! Text for the teacher to label.

use super::gold::GoldSet;
use super::held_out::HeldOut;
use super::sentence::RULES;
use super::splicing::splice;
use super::swapping::swap_aspects;
use crate::recipe::{CorpusFile, Recipe};
use anyhow::{Context, Result, ensure};
use serde::Serialize;
use std::path::{Path, PathBuf};

/// How many copies of each labelled sentence, with its aspects swapped, join the corpus.
const SWAPPED_COPIES: usize = 4;

/// In a recipe, it stands for each file that is not named.
const ANY_FILE: &str = "*";

pub struct Corpus {
    pub files: Vec<TextFile>,
}

#[derive(Serialize)]
pub struct TextFile {
    pub name: String,
    pub settings: CorpusFile,
    pub lines: Vec<String>,
}

/// One line of the corpus. Both count from 0.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, serde::Deserialize,
)]
pub struct Place {
    pub file: usize,
    pub line: usize,
}

impl Corpus {
    /// Reads files, and the `.txt` and `.txt.gz` files in folders, and the files that the recipe names.
    /// Adds `swapped-SET` for each set, and `relabelled-SET` if the recipe asks.
    pub fn read(
        paths: &[PathBuf],
        recipe: &Recipe,
        sets: &[GoldSet],
        held_out: &HeldOut,
    ) -> Result<Self> {
        let settings = |name: &str| {
            let named = recipe.corpus.get(name).or(recipe.corpus.get(ANY_FILE));
            named.cloned().unwrap_or_default()
        };
        let mut files = Vec::new();
        for path in paths {
            for path in list(path).with_context(|| path.display().to_string())? {
                let name = path
                    .file_prefix()
                    .unwrap_or_default()
                    .to_string_lossy()
                    .into_owned();
                let lines = tagtone_corpus::read_text(&path)?
                    .lines()
                    .map(String::from)
                    .collect();
                files.push(TextFile {
                    settings: settings(&name),
                    name,
                    lines,
                });
            }
        }
        for (name, settings) in (recipe.corpus.iter()).filter(|(_, file)| !file.files.is_empty()) {
            let mut lines = Vec::new();
            for path in &settings.files {
                for line in tagtone_corpus::read_text(path)?.lines() {
                    lines.extend(RULES.sentences(line).map(|sentence| line[sentence].into()));
                }
            }
            files.push(TextFile {
                name: name.clone(),
                settings: settings.clone(),
                lines,
            });
        }
        for set in sets.iter().filter(|set| !set.train.is_empty()) {
            let name = format!("relabelled-{}", set.name);
            if let Some(settings) = recipe.corpus.get(&name).cloned() {
                let lines = Vec::from_iter(set.train.iter().map(|sentence| sentence.text.clone()));
                files.push(TextFile {
                    name,
                    settings,
                    lines,
                });
            }
            let name = format!("swapped-{}", set.name);
            let settings = CorpusFile {
                manner: set.manner.clone(),
                ..settings(&name)
            };
            let lines = swap_aspects(&set.train, SWAPPED_COPIES, recipe.seed)
                .into_iter()
                .map(|copy| copy.text)
                .collect();
            files.push(TextFile {
                name,
                settings,
                lines,
            });
        }
        for TextFile {
            settings, lines, ..
        } in &mut files
        {
            let count = (settings.spliced * lines.len() as f64) as usize;
            if count > 0 {
                let open = lines.iter().filter(|line| !held_out.holds(line));
                let spliced = splice(open.map(String::as_str), count, recipe.seed);
                lines.extend(spliced);
            }
        }
        files.sort_by(|left, right| left.name.cmp(&right.name));
        for [left, right] in files.array_windows() {
            ensure!(
                left.name != right.name,
                "two files of the corpus are named {}: rename one",
                left.name
            );
        }
        Ok(Self { files })
    }

    pub fn text(&self, place: Place) -> &str {
        &self.files[place.file].lines[place.line]
    }
}

fn list(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let mut paths = path
        .read_dir()?
        .map(|entry| Ok(entry?.path()))
        .collect::<Result<Vec<_>>>()?;
    paths.retain(|path| {
        let name = path.to_string_lossy().to_lowercase();
        name.ends_with(".txt") || name.ends_with(".txt.gz")
    });
    ensure!(!paths.is_empty(), "holds no .txt or .txt.gz file");
    Ok(paths)
}
