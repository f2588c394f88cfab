//! `cargo xtask data`: fetches the public data sets, or copies them from a folder, and verifies them.

mod conversion;
mod source;

use anyhow::{Context, Result, ensure};
use atomic_write_file::AtomicWriteFile;
use flate2::{Compression, read::MultiGzDecoder, write::GzEncoder};
use serde::Deserialize;
use sha2::{Digest, Sha256};
use source::Source;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Arguments {
    /// Copies from this folder, laid out as `data` is, and fetches nothing.
    #[arg(long, value_name = "DIR")]
    from: Option<PathBuf>,

    /// Adds the treebanks, CCG corpora and reviews that `cargo xtask paper brewster` reads.
    #[arg(long)]
    brewster: bool,

    /// The folder to fill.
    #[arg(long, value_name = "DIR", default_value = "data")]
    into: PathBuf,

    /// Where files are fetched from, as URL/OWNER/REPOSITORY/COMMIT/PATH.
    #[arg(
        long,
        value_name = "URL",
        default_value = "https://raw.githubusercontent.com",
        conflicts_with = "from"
    )]
    mirror: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Manifest {
    source: Vec<Source>,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    fill(include_str!("sources.toml"), arguments)?;
    if arguments.brewster {
        fill(include_str!("brewster.toml"), arguments)?;
    }
    Ok(())
}

fn fill(manifest: &str, arguments: &Arguments) -> Result<()> {
    for source in toml::from_str::<Manifest>(manifest)?.source {
        for (file, checksum) in &source.files {
            let path = arguments.into.join(&source.local).join(file);
            if read_plain(&path).is_ok_and(|bytes| &sha256(&bytes) == checksum) {
                continue;
            }
            let bytes = match &arguments.from {
                Some(folder) => read_plain(&folder.join(&source.local).join(file))?,
                None => source.fetch(file, &arguments.mirror).with_context(|| {
                    format!(
                        "cannot fetch {file} of {}: --from takes a folder instead",
                        source.name
                    )
                })?,
            };
            let found = sha256(&bytes);
            ensure!(
                &found == checksum,
                "{file} of {} has SHA-256 {found}, not {checksum}: it is damaged or another version",
                source.name
            );
            store(&path, &bytes).with_context(|| format!("cannot write {}", path.display()))?;
        }
        eprintln!(
            "{}: verified in {}",
            source.name,
            arguments.into.join(&source.local).display()
        );
    }
    Ok(())
}

fn is_gzip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "gz")
}

fn read_plain(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|mut file| match is_gzip(path) {
            true => MultiGzDecoder::new(file).read_to_end(&mut bytes),
            false => file.read_to_end(&mut bytes),
        })
        .with_context(|| path.display().to_string())?;
    Ok(bytes)
}

fn store(path: &Path, bytes: &[u8]) -> Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let mut file = AtomicWriteFile::open(path)?;
    if is_gzip(path) {
        let mut encoder = GzEncoder::new(&mut file, Compression::fast());
        encoder.write_all(bytes)?;
        encoder.finish()?;
    } else {
        file.write_all(bytes)?;
    }
    Ok(file.commit()?)
}

fn sha256(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The checksum is that of "abc".
    const MANIFEST: &str = r#"
        [[source]]
        name = "Letters"
        repository = "owner/letters"
        commit = "1"
        remote = "far"
        local = "near"
        parts = ["a.txt", "bc.txt"]
        files."abc.txt.gz" = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
    "#;

    fn mirror(folder: &Path, second_part: &str) -> Arguments {
        let remote = folder.join("owner/letters/1/far");
        store(&remote.join("a.txt"), b"a").unwrap();
        store(&remote.join("bc.txt"), second_part.as_bytes()).unwrap();
        Arguments {
            from: None,
            brewster: false,
            into: folder.join("data"),
            mirror: format!("file://{}", folder.display()),
        }
    }

    #[test]
    fn parts_are_fetched_joined_and_then_copied_from_a_folder() {
        let folder = tempfile::tempdir().unwrap();
        let fetching = mirror(folder.path(), "bc");
        fill(MANIFEST, &fetching).unwrap();
        let copying = Arguments {
            from: Some(fetching.into),
            brewster: false,
            into: folder.path().join("copy"),
            mirror: String::new(),
        };
        fill(MANIFEST, &copying).unwrap();
        assert_eq!(
            read_plain(&copying.into.join("near/abc.txt.gz")).unwrap(),
            b"abc"
        );
    }

    #[test]
    fn a_file_with_another_checksum_is_not_stored() {
        let folder = tempfile::tempdir().unwrap();
        let arguments = mirror(folder.path(), "bx");
        let error = fill(MANIFEST, &arguments).unwrap_err().to_string();
        assert!(
            error.contains("abc.txt.gz of Letters has SHA-256"),
            "{error}"
        );
        assert!(!arguments.into.exists());
    }

    #[test]
    fn the_default_recipe_needs_only_files_that_can_be_fetched() {
        let sources = toml::from_str::<Manifest>(include_str!("sources.toml"))
            .unwrap()
            .source;
        let fetchable: Vec<_> = sources
            .iter()
            .flat_map(|source| source.files.keys().map(|file| source.local.join(file)))
            .collect();
        let strings = include_str!("../../../models/recipes/default.toml")
            .split('"')
            .skip(1)
            .step_by(2);
        let needed: Vec<_> = strings
            .filter(|string| string.ends_with(".txt") || string.ends_with(".gz"))
            .filter(|file| !file.starts_with("model-labelled/"))
            .collect();
        assert!(!needed.is_empty());
        for file in needed {
            assert!(fetchable.contains(&file.into()), "{file}");
        }
    }
}
