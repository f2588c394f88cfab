//! Cargo for another target, with its standard library fetched or built.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Context;

use crate::shell::{cargo, output, root, run};

/// `cargo SUBCOMMAND --target TARGET`.
pub fn cargo_for(target: &str, subcommand: &str) -> anyhow::Result<Command> {
    let mut command = cargo();
    command.args([subcommand, "--target", target]);
    let libraries = output(rustc().args(["--print", "target-libdir", "--target", target]))?;
    let mut rustup = Command::new("rustup");
    rustup.current_dir(root()).args(["target", "add", target]);
    if Path::new(libraries.trim()).is_dir() || run(&mut rustup).is_ok() {
        return Ok(command);
    }

    eprintln!("rustup cannot fetch {target}, so its standard library is built from source");
    command
        .env("RUSTC_BOOTSTRAP", "1")
        .env("__CARGO_TESTS_ONLY_SRC_ROOT", library_source()?);
    if target.contains("-none") {
        command.args([
            "-Zbuild-std=core",
            "-Zbuild-std-features=compiler-builtins-mem",
        ]);
    } else {
        command.arg("-Zbuild-std=std,panic_abort,test");
    }
    Ok(command)
}

/// The variables under which any cargo, such as CMake's, finds a bare-metal target's `core`.
pub fn bare_metal_variables(target: &str) -> anyhow::Result<Vec<(OsString, OsString)>> {
    let cargo = cargo_for(target, "build")?;
    let mut variables: Vec<_> = cargo
        .get_envs()
        .filter_map(|(name, value)| Some((name.into(), value?.into())))
        .collect();
    if !variables.is_empty() {
        let from_source = [
            ("CARGO_UNSTABLE_BUILD_STD", "core"),
            ("CARGO_UNSTABLE_BUILD_STD_FEATURES", "compiler-builtins-mem"),
        ];
        variables.extend(from_source.map(|(name, value)| (name.into(), value.into())));
    }
    Ok(variables)
}

fn rustc() -> Command {
    let mut command = Command::new("rustc");
    command.current_dir(root());
    command
}

/// The source of this compiler's standard library, from conda-forge.
fn library_source() -> anyhow::Result<PathBuf> {
    let banner = output(rustc().arg("--version"))?;
    let version = banner.split(' ').nth(1).context("rustc has no version")?;
    let prefix = root().join(format!("target/rust-src-{version}"));
    let source = prefix.join("lib/rustlib/src/rust/library");
    if !source.is_dir() {
        run(Command::new("micromamba")
            .args([
                "create",
                "--yes",
                "--quiet",
                "--no-deps",
                "--channel",
                "conda-forge",
            ])
            .arg(format!("rust-src={version}"))
            .arg("--prefix")
            .arg(prefix))
        .context("neither rustup nor micromamba could supply the standard library")?;
    }
    Ok(source)
}
