//! One public home of data, and fetching a file from it.

use super::conversion::Conversion;
use crate::shell;
use anyhow::{Context, Result};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::io::{Cursor, Read};
use std::path::PathBuf;
use std::process::Command;
use zip::ZipArchive;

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

/// A file's path below `remote`, and its bytes.
pub type Member = (String, Vec<u8>);

impl Source {
    pub fn fetch(&self, file: &str, mirror: &str) -> Result<Vec<u8>> {
        let plain = file.trim_end_matches(".gz");
        let home = format!("{mirror}/{}/{}", self.repository, self.commit);
        let mut members = match &self.archive {
            Some(archive) => self.unpack(download([format!("{home}/{archive}")])?)?,
            None => {
                let names = if self.parts.is_empty() {
                    &[plain.into()][..]
                } else {
                    &self.parts
                };
                vec![(
                    plain.into(),
                    download(
                        names
                            .iter()
                            .map(|name| format!("{home}/{}/{name}", self.remote)),
                    )?,
                )]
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

    fn unpack(&self, archive: Vec<u8>) -> Result<Vec<Member>> {
        let mut archive = ZipArchive::new(Cursor::new(archive))?;
        let mut members = Vec::new();
        for index in 0..archive.len() {
            let (mut member, mut bytes) = (archive.by_index(index)?, Vec::new());
            member.read_to_end(&mut bytes)?;
            if let Some(name) = member.name().strip_prefix(&format!("{}/", self.remote)) {
                members.push((name.into(), bytes));
            }
        }
        Ok(members)
    }
}

/// The bytes at these addresses, joined.
fn download(addresses: impl IntoIterator<Item = String>) -> Result<Vec<u8>> {
    let mut curl = Command::new("curl");
    curl.args([
        "--fail",
        "--fail-early",
        "--location",
        "--silent",
        "--show-error",
        "--globoff",
        "--",
    ]);
    shell::bytes(curl.args(addresses))
}
