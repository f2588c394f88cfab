//! One public home of data, and fetching a file from it.

use super::conversion::Conversion;
use super::mirror::{self, Member, Mirror};
use anyhow::{Context, Result};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::slice;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Source {
    pub name: String,
    repository: String,
    commit: String,
    /// A zip file of the repository, which holds `remote`.
    archive: Option<String>,
    remote: String,
    pub local: PathBuf,
    /// The files of `remote` that make the one file, joined, if it has no namesake there.
    #[serde(default)]
    parts: Vec<String>,
    conversion: Option<Conversion>,
    /// Each file's SHA-256.
    pub files: BTreeMap<String, String>,
}

impl Source {
    pub fn fetch(&self, file: &str, mirror: &Mirror) -> Result<Vec<u8>> {
        let plain = file.trim_end_matches(".gz");
        let download = |paths: &[String]| mirror.files(&self.repository, &self.commit, paths);
        let mut members = match &self.archive {
            Some(archive) => self.unpack(&download(slice::from_ref(archive))?)?,
            None => {
                let names = if self.parts.is_empty() {
                    &[plain.into()][..]
                } else {
                    &self.parts
                };
                let paths = names.iter().map(|name| format!("{}/{name}", self.remote));
                vec![(plain.into(), download(&paths.collect::<Vec<_>>())?)]
            }
        };
        if let Some(conversion) = self.conversion {
            return conversion.apply(members);
        }
        members.retain(|(name, _)| name == plain);
        Ok(members
            .pop()
            .with_context(|| format!("the archive of {} has no {plain}", self.name))?
            .1)
    }

    /// The files below `remote`, by their paths from there.
    fn unpack(&self, archive: &[u8]) -> Result<Vec<Member>> {
        let folder = format!("{}/", self.remote);
        let members = mirror::unzip(archive, |name| name.starts_with(&folder))?;
        members
            .map(|member| member.map(|(name, bytes)| (name[folder.len()..].into(), bytes)))
            .collect()
    }
}
