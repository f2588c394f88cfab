//! The files that a set of reviews comes in.

use super::mirror::{self, Mirror};
use super::reader::Reader;
use anyhow::{Context, Result};
use encoding_rs::Encoding;
use glob::Pattern;
use serde::Deserialize;
use std::path::{Path, PathBuf};
use std::slice;

/// Files of a GitHub repository.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fetched {
    repository: String,
    commit: String,
    /// Left out, it is one zip file of the whole repository, which spares a request for each file.
    files: Option<Vec<String>>,
    /// If the files are zip files, a pattern for those of their members that hold reviews.
    members: Option<String>,
    /// UTF-8 if left out.
    encoding: Option<String>,
    reader: Reader,
}

impl Fetched {
    pub fn read(&self, mirror: &mut Mirror, take: &mut impl FnMut(&str)) -> Result<()> {
        let Some(files) = &self.files else {
            let archive = mirror.archive(&self.repository, &self.commit)?;
            return self.read_file(&self.repository, archive, take);
        };
        for file in files {
            let bytes = mirror.files(&self.repository, &self.commit, slice::from_ref(file))?;
            self.read_file(file, &bytes, take)?;
        }
        Ok(())
    }

    fn read_file(&self, name: &str, bytes: &[u8], take: &mut impl FnMut(&str)) -> Result<()> {
        let label = self.encoding.as_deref().unwrap_or("utf-8");
        let encoding = Encoding::for_label(label.as_bytes())
            .with_context(|| format!("{label} is not an encoding"))?;
        let mut read = |name: &str, bytes: &[u8]| {
            let (content, ..) = encoding.decode(bytes);
            let outcome = self.reader.read(&content, take);
            outcome.with_context(|| name.to_owned())
        };
        let Some(members) = &self.members else {
            return read(name, bytes);
        };
        let pattern = Pattern::new(members)?;
        let members = mirror::unzip(bytes, |member| pattern.matches(member));
        for member in members.with_context(|| name.to_owned())? {
            let (name, bytes) = member?;
            read(&name, &bytes)?;
        }
        Ok(())
    }
}

/// Files that sources.toml has put in the folder.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stored {
    files: Vec<PathBuf>,
    reader: Reader,
}

impl Stored {
    pub fn read(&self, folder: &Path, take: &mut impl FnMut(&str)) -> Result<()> {
        for file in &self.files {
            let content = tagtone_corpus::read_text(&folder.join(file))?;
            let outcome = self.reader.read(&content, take);
            outcome.with_context(|| file.display().to_string())?;
        }
        Ok(())
    }
}
