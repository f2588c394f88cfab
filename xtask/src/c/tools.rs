//! CMake, the compilers, and what the programs that they build must print.

use std::path::Path;
use std::process::Command;

use anyhow::ensure;

use crate::answers;
use crate::shell::{output, root};

pub const STRICT: &str = "-Wall -Wextra -Wpedantic -Werror";

/// Configures `source` so that cargo builds in the workspace's own folder.
pub fn configure(source: &str, build: &Path) -> Command {
    let mut command = Command::new("cmake");
    command
        .env("CARGO_TARGET_DIR", root().join("target"))
        .arg("-S")
        .arg(root().join(source))
        .arg("-B")
        .arg(build);
    command
}

pub fn build(folder: &Path) -> Command {
    let mut command = Command::new("cmake");
    command.arg("--build").arg(folder);
    command
}

/// A strict compiler, whose `arguments` are parted by spaces and name files from the root.
pub fn compiler(program: &str, arguments: &str, out: &Path) -> Command {
    let mut command = Command::new(program);
    command
        .current_dir(root())
        .args(STRICT.split(' ').chain(arguments.split_whitespace()))
        .arg("-o")
        .arg(out);
    command
}

/// The aspects that Rust finds, as the examples print them.
pub fn aspects(model: &[u8], reviews: &[&str]) -> anyhow::Result<String> {
    let mut lines = String::new();
    for (review, answer) in reviews.iter().zip(answers::of(model, reviews)?) {
        for aspect in answer.aspects {
            lines += &format!("{}: {}\n", &review[aspect.range()], aspect.polarity);
        }
    }
    Ok(lines)
}

/// The same, and then the opinions.
pub fn aspects_and_opinions(model: &[u8], review: &str) -> anyhow::Result<String> {
    let mut lines = aspects(model, &[review])?;
    for (opinion, topic) in answers::of(model, &[review])?.remove(0).opinions {
        lines += &format!("[{topic}] {}", &review[opinion.range()]);
        if let Some(aspect) = opinion.aspect {
            lines += &format!(" ({})", &review[aspect.range()]);
        }
        lines += &format!(": {}\n", opinion.polarity);
    }
    Ok(lines)
}

pub fn expect(program: &mut Command, expected: &str) -> anyhow::Result<()> {
    ensure!(!expected.is_empty(), "the model finds nothing to compare");
    let found = output(program)?;
    ensure!(
        found == expected,
        "{program:?} printed {found:?}, not {expected:?}"
    );
    Ok(())
}
