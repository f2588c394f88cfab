//! Where the repository is, and running other programs.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, ensure};

/// The repository's root.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .parent()
        .expect("xtask lies in the repository")
}

/// The cargo that runs us, in the repository's root.
pub fn cargo() -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.current_dir(root());
    command
}

/// Builds the `tagtone` command, and gives its path. As for the tests, `TAGTONE_COMMAND` may name
/// one that is built already.
pub fn tagtone() -> anyhow::Result<PathBuf> {
    if let Some(built) = std::env::var_os("TAGTONE_COMMAND") {
        return Ok(std::path::absolute(built)?);
    }
    run(cargo().args([
        "build",
        "--quiet",
        "--package",
        "tagtone",
        "--target-dir",
        "target",
    ]))?;
    Ok(root().join("target/debug/tagtone"))
}

/// Runs a command on our own streams, and fails if it does.
pub fn run(command: &mut Command) -> anyhow::Result<()> {
    let program = command.get_program().display().to_string();
    let status = command
        .status()
        .with_context(|| format!("cannot run {program}"))?;
    ensure!(status.success(), "{program} failed ({status})");
    Ok(())
}

/// What a command prints. Fails if it does.
pub fn output(command: &mut Command) -> anyhow::Result<String> {
    Ok(String::from_utf8(bytes(command)?)?)
}

/// The same, for what need not be text.
pub fn bytes(command: &mut Command) -> anyhow::Result<Vec<u8>> {
    let program = command.get_program().display().to_string();
    let output = command
        .stderr(std::process::Stdio::inherit())
        .output()
        .with_context(|| format!("cannot run {program}"))?;
    ensure!(
        output.status.success(),
        "{program} failed ({})",
        output.status
    );
    Ok(output.stdout)
}
