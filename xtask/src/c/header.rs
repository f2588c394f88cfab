//! `cargo xtask header`

use std::fs;

use anyhow::{anyhow, ensure};

use crate::shell::root;

#[derive(clap::Args)]
pub struct Arguments {
    /// Change nothing, and fail if the header is stale.
    #[arg(long)]
    check: bool,
}

pub fn run(Arguments { check }: Arguments) -> anyhow::Result<()> {
    let folder = root().join("core/capi");
    let config = cbindgen::Config::from_file(folder.join("cbindgen.toml"))
        .map_err(|error| anyhow!(error))?;
    let mut header = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src(folder.join("src/lib.rs"))
        .generate()?
        .write(&mut header);
    let path = folder.join("include/tagtone.h");
    if check {
        ensure!(
            fs::read(&path)? == header,
            "{} is stale: run `cargo xtask header`",
            path.display()
        );
        return Ok(());
    }
    Ok(fs::write(path, header)?)
}

#[test]
fn the_committed_header_is_current() {
    run(Arguments { check: true }).unwrap();
}
