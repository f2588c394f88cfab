//! Finds what a recipe names: from its own folder if the path starts with `./` or `../`, and
//! otherwise from the data folder.

use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};

pub struct Finder<'a> {
    pub naming_file: &'a Path,
    pub data: &'a Path,
}

pub fn beside(naming_file: &Path, path: &Path) -> Option<PathBuf> {
    (path.starts_with(".") || path.starts_with("..")).then(|| naming_file.with_file_name(path))
}

impl Finder<'_> {
    pub fn file(&self, file: &mut PathBuf) -> Result<()> {
        *file = beside(self.naming_file, file).unwrap_or_else(|| self.data.join(&file));
        ensure!(
            file.exists(),
            "{} names {}, which is missing: `cargo xtask data` fetches the open sets, and with --research the others",
            self.naming_file.display(),
            file.display()
        );
        Ok(())
    }

    /// Any other name is left for the hub.
    pub fn model(&self, model: &mut String) {
        if let Some(path) = beside(self.naming_file, model.as_ref()) {
            *model = path.to_string_lossy().into_owned();
        }
    }
}
