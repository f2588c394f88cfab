//! Downloads from GitHub or from a copy of it, and zip files.

use crate::shell;
use anyhow::Result;
use std::collections::HashMap;
use std::io::{Cursor, Read};
use std::process::Command;
use zip::ZipArchive;

/// A file's path and its bytes.
pub type Member = (String, Vec<u8>);

pub struct Mirror<'a> {
    /// `None` is GitHub itself.
    address: Option<&'a str>,
    /// By address. Two sets may come from one large repository.
    archives: HashMap<String, Vec<u8>>,
}

impl<'a> Mirror<'a> {
    pub fn new(address: Option<&'a str>) -> Self {
        Self {
            address,
            archives: HashMap::new(),
        }
    }

    /// These files of a repository, joined.
    pub fn files(&self, repository: &str, commit: &str, paths: &[String]) -> Result<Vec<u8>> {
        let host = self.address.unwrap_or("https://raw.githubusercontent.com");
        let home = format!("{host}/{repository}/{commit}");
        download(paths.iter().map(|path| format!("{home}/{path}")))
    }

    /// A zip file of a whole repository, whose files are all in one folder.
    pub fn archive(&mut self, repository: &str, commit: &str) -> Result<&[u8]> {
        let address = match self.address {
            Some(host) => format!("{host}/{repository}/{commit}.zip"),
            None => format!("https://github.com/{repository}/archive/{commit}.zip"),
        };
        if !self.archives.contains_key(&address) {
            let archive = download([address.clone()])?;
            self.archives.insert(address.clone(), archive);
        }
        Ok(&self.archives[&address])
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

/// The wanted files of a zip file in order of name, each unpacked when its turn comes.
pub fn unzip(
    archive: &[u8],
    is_wanted: impl Fn(&str) -> bool,
) -> Result<impl Iterator<Item = Result<Member>>> {
    let mut archive = ZipArchive::new(Cursor::new(archive))?;
    let names = archive.file_names().map(|name| name.map(String::from));
    let mut names = names.collect::<Result<Vec<_>, _>>()?;
    names.retain(|name| is_wanted(name));
    names.sort();
    Ok(names.into_iter().map(move |name| {
        let mut bytes = Vec::new();
        archive.by_name(&name)?.read_to_end(&mut bytes)?;
        Ok((name, bytes))
    }))
}
