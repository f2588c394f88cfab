//! `cargo xtask data`: fetches the public data sets, or copies them from a folder, and verifies them.

mod conversion;
mod files;
mod labels;
mod mirror;
mod original;
mod reader;
mod sentences;
mod source;
#[cfg(test)]
mod tests;
mod text;

use crate::shell;
use anyhow::{Context, Result, ensure};
use files::{read_plain, store};
use labels::{Labels, Split};
use mirror::Mirror;
use serde::Deserialize;
use sha2::{Digest, Sha256};
use source::Source;
use std::path::{Path, PathBuf};
use text::Text;

#[derive(clap::Args)]
pub struct Arguments {
    /// Copies from this folder, laid out as `data` is, and fetches nothing.
    #[arg(long, value_name = "DIR")]
    from: Option<PathBuf>,

    /// Adds the sets for research alone, such as SemEval, which benchmarks and experiments read.
    #[arg(long)]
    research: bool,

    /// Adds those, and the treebanks, CCG corpora and reviews that `cargo xtask paper brewster` reads.
    #[arg(long)]
    brewster: bool,

    /// The folder to fill.
    #[arg(long, value_name = "DIR", default_value = "data")]
    into: PathBuf,

    /// Fetches from here and not from GitHub: a file as URL/OWNER/REPOSITORY/COMMIT/PATH, and a
    /// whole repository as URL/OWNER/REPOSITORY/COMMIT.zip.
    #[arg(long, value_name = "URL", conflicts_with = "from")]
    mirror: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Sources {
    source: Vec<Source>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Texts {
    text: Vec<Text>,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    if arguments.research || arguments.brewster {
        fill(include_str!("research.toml"), arguments)?;
    }
    if arguments.brewster {
        fill(include_str!("brewster.toml"), arguments)?;
    }
    fill(include_str!("sources.toml"), arguments)?;
    let labels = shell::root().join("models/data/open");
    fill_texts(include_str!("texts.toml"), &labels, arguments)
}

fn fill(manifest: &str, arguments: &Arguments) -> Result<()> {
    let mirror = Mirror::new(arguments.mirror.as_deref());
    for source in toml::from_str::<Sources>(manifest)?.source {
        for (file, checksum) in &source.files {
            let title = format!("{file} of {}", source.name);
            let fetch = || source.fetch(file, &mirror);
            provide(&source.local.join(file), &title, checksum, arguments, fetch)?;
        }
        eprintln!(
            "{}: verified in {}",
            source.name,
            arguments.into.join(&source.local).display()
        );
    }
    Ok(())
}

/// Makes each set's sentences, and joins them to its labels in `labels_folder`.
fn fill_texts(manifest: &str, labels_folder: &Path, arguments: &Arguments) -> Result<()> {
    let mut mirror = Mirror::new(arguments.mirror.as_deref());
    let mut labelled = Split::ALL.map(|split| (split, Vec::new()));
    for text in toml::from_str::<Texts>(manifest)?.text {
        let labels = Labels::read(&labels_folder.join(format!("{}.tsv", text.name)))?;
        let fetch = || text.fetch(&labels, &mut mirror, &arguments.into);
        let sentences = provide(&text.file(), &text.name, &text.sha256, arguments, fetch)?;
        let sentences = String::from_utf8(sentences)?;
        let found = labels.join(&text.name, &sentences)?;
        for (split, lines) in &mut labelled {
            for (_, record) in found.iter().filter(|(its_split, _)| its_split == split) {
                serde_json::to_writer(&mut *lines, record)?;
                lines.push(b'\n');
            }
        }
        eprintln!(
            "{}: {} sentences verified in {}, {} of them labelled",
            text.name,
            sentences.lines().count(),
            arguments.into.join(text.file()).display(),
            found.len()
        );
    }
    for (split, lines) in labelled {
        store(&arguments.into.join(split.file()), &lines)?;
    }
    Ok(())
}

/// Sees to it that `file` of the folder has this checksum, and gives its plain bytes.
fn provide(
    file: &Path,
    title: &str,
    checksum: &str,
    arguments: &Arguments,
    fetch: impl FnOnce() -> Result<Vec<u8>>,
) -> Result<Vec<u8>> {
    let path = arguments.into.join(file);
    if let Ok(bytes) = read_plain(&path)
        && sha256(&bytes) == checksum
    {
        return Ok(bytes);
    }
    let bytes = match &arguments.from {
        Some(folder) => read_plain(&folder.join(file))?,
        None => fetch()
            .with_context(|| format!("cannot fetch {title}: --from takes a folder instead"))?,
    };
    let found = sha256(&bytes);
    ensure!(
        found == checksum,
        "{title} has SHA-256 {found}, not {checksum}: it is damaged or another version"
    );
    store(&path, &bytes)?;
    Ok(bytes)
}

fn sha256(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}
