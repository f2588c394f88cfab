//! The npm package's tarball.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::ensure;

use super::{GENERATED, npm, source, tool};
use crate::shell::{output, root, run};

pub fn write(model: &[u8], folder: &Path) -> anyhow::Result<PathBuf> {
    let staging = tempfile::tempdir()?;
    let package = staging.path();
    run(tool("tsc")
        .args(["--project", "npm", "--outDir"])
        .arg(package))?;
    fs::write(package.join("model.tagtone"), model)?;
    fs::create_dir_all(package.join("wasm"))?;
    for name in ["tagtone.js", "tagtone.d.ts", "tagtone_bg.wasm"] {
        fs::copy(
            source(GENERATED).join(name),
            package.join("wasm").join(name),
        )?;
    }
    for (name, home) in [
        ("package.json", source("npm")),
        ("README.md", source("npm")),
        ("TERMS.md", root().join("models")),
        ("LICENSE-MIT", root().into()),
        ("LICENSE-APACHE", root().into()),
    ] {
        fs::copy(home.join(name), package.join(name))?;
    }
    let mut pack = npm();
    let name = output(
        pack.current_dir(package)
            .args(["pack", "--loglevel=error", "--pack-destination"])
            .arg(folder),
    )?;
    let expected = concat!("tagtone-", env!("CARGO_PKG_VERSION"), ".tgz");
    ensure!(
        name.trim() == expected,
        "the package's version is not the workspace's"
    );
    Ok(folder.join(expected))
}
