//! A recipe's file and those that it includes, as one table.

use crate::finder::beside;
use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use std::path::{Path, PathBuf};
use toml::{Table, Value};

const KEY: &str = "include";

/// Files that include one another would go on for ever.
const DEEPEST: usize = 16;

/// Later files have the last word. Tables are merged, and any other value is replaced whole.
pub fn read<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let (text, own) = parse(path)?;
    // Only a recipe that is one text can have its mistakes named by line.
    match own.contains_key(KEY) {
        true => with_included(path, own, 0)?.try_into(),
        false => toml::from_str(&text),
    }
    .with_context(|| path.display().to_string())
}

fn parse(path: &Path) -> Result<(String, Table)> {
    let text = tagtone_corpus::read_text(path)?;
    let table = text.parse().with_context(|| path.display().to_string())?;
    Ok((text, table))
}

fn with_included(path: &Path, mut own: Table, depth: usize) -> Result<Table> {
    let named = || path.display().to_string();
    ensure!(
        depth <= DEEPEST,
        "{}: recipes include one another, or over {DEEPEST} deep",
        named()
    );
    let included = own.remove(KEY).map(Value::try_into::<Vec<PathBuf>>);
    let included = (included.transpose())
        .with_context(|| format!("{}: {KEY} must be a list of files", named()))?;
    let mut all = Table::new();
    for file in included.into_iter().flatten() {
        let file = path.with_file_name(file);
        merge(&mut all, with_included(&file, parse(&file)?.1, depth + 1)?);
    }
    if depth > 0 {
        let path = std::path::absolute(path)?;
        own.iter_mut().for_each(|(_, value)| anchor(value, &path));
    }
    merge(&mut all, own);
    Ok(all)
}

fn merge(into: &mut Table, from: Table) {
    for (key, value) in from {
        match (into.get_mut(&key), value) {
            (Some(Value::Table(old)), Value::Table(new)) => merge(old, new),
            (_, value) => drop(into.insert(key, value)),
        }
    }
}

/// A path that starts with a dot is found from the file that names it, whichever includes that.
fn anchor(value: &mut Value, file: &Path) {
    match value {
        Value::String(text) => {
            if let Some(path) = beside(file, text.as_ref()) {
                *text = path.to_string_lossy().into_owned();
            }
        }
        Value::Array(values) => values.iter_mut().for_each(|value| anchor(value, file)),
        Value::Table(table) => table.iter_mut().for_each(|(_, value)| anchor(value, file)),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;

    #[test]
    fn the_including_file_has_the_last_word_and_paths_stay_with_their_file() {
        let folder = tempfile::tempdir().unwrap();
        let (outer, parts) = (
            folder.path().join("outer.toml"),
            folder.path().join("parts"),
        );
        fs::create_dir(&parts).unwrap();
        fs::write(
            parts.join("inner.toml"),
            "[set]\nweight = 1\ntrain = ['./a']",
        )
        .unwrap();
        fs::write(&outer, "include = ['parts/inner.toml']\nset.weight = 2").unwrap();
        let set = &read::<Table>(&outer).unwrap()["set"];
        assert_eq!(set["weight"].as_integer(), Some(2));
        assert_eq!(
            Path::new(set["train"][0].as_str().unwrap()),
            parts.join("a")
        );

        fs::write(&outer, "include = ['outer.toml']").unwrap();
        let error = read::<Table>(&outer).unwrap_err().to_string();
        assert!(error.contains("include one another"), "{error}");
    }
}
