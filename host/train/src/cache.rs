//! Each stage's folder, named for all that went into it, so that a change reruns only what it touches.

use anyhow::{Context, Result};
use serde::Serialize;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use xxhash_rust::xxh3::Xxh3;

pub type Key = u64;

/// A digest of settings and data that is the same on every machine.
pub fn key(inputs: &impl Serialize) -> Key {
    let mut digest = Xxh3::new();
    serde_json::to_writer(&mut digest, inputs).expect("a digest takes any bytes");
    digest.digest()
}

pub fn file_key(path: &Path) -> Result<Key> {
    let mut digest = Xxh3::new();
    File::open(path)
        .and_then(|mut file| io::copy(&mut file, &mut digest))
        .with_context(|| path.display().to_string())?;
    Ok(digest.digest())
}

pub struct Cache(pub PathBuf);

impl Cache {
    pub fn folder(&self, stage: &str, key: Key) -> Result<PathBuf> {
        let folder = self.0.join(format!("{stage}-{key:016x}"));
        fs::create_dir_all(&folder).with_context(|| folder.display().to_string())?;
        Ok(folder)
    }
}

/// Has `write` make the file under another name, so that an interruption leaves the old one whole.
pub fn replace_with(path: &Path, write: impl FnOnce(&mut File, &Path) -> Result<()>) -> Result<()> {
    let attempt = || {
        let mut draft = tempfile::Builder::new()
            .make_in(path.parent().unwrap_or(path), |path| File::create_new(path))?;
        let draft_path = draft.path().to_owned();
        write(draft.as_file_mut(), &draft_path)?;
        draft.persist(path)?;
        anyhow::Ok(())
    };
    attempt().with_context(|| format!("cannot write {}", path.display()))
}

pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    replace_with(path, |file, _| Ok(file.write_all(bytes)?))
}

/// The file whose lock keeps two runs from making `path` at once.
pub fn lock_file(path: &Path) -> Result<File> {
    Ok(File::create(path.with_added_extension("lock"))?)
}
