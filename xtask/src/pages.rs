//! `cargo xtask pages`: runs the commands that a page prints, as a reader would paste them.
//!
//! Each `sh` or `console` block must succeed, in a shell of its own at the root. A `console` block
//! must also print something, though not what it shows, since answers move with every training. A
//! block marked `sh not-run` is left out.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, ensure};
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TextMergeStream};

use crate::firmware::qemu;
use crate::shell::{output, root, run, tagtone};
use crate::targets::bare_metal_variables;

#[derive(clap::Args)]
pub struct Arguments {
    /// Markdown files.
    #[arg(required = true)]
    pages: Vec<PathBuf>,
}

struct Block {
    script: String,
    shows_output: bool,
}

pub fn check(Arguments { pages }: Arguments) -> anyhow::Result<()> {
    let (home, tagtone) = (root().join("target/pages"), tagtone()?);
    fs::create_dir_all(&home)?;
    for page in pages {
        let name = page.display();
        let blocks =
            blocks(&fs::read_to_string(&page).with_context(|| format!("cannot read {name}"))?);
        ensure!(!blocks.is_empty(), "{name} prints no command");
        for block in &blocks {
            block
                .check(&mut shell(&home, &tagtone)?)
                .with_context(|| format!("{name} prints this, which fails:\n{}", block.script))?;
        }
        println!("all {} blocks of {name} work as printed", blocks.len());
    }
    Ok(())
}

/// A reader's shell: it has `tagtone` and QEMU, and a home that may be installed into.
fn shell(home: &Path, tagtone: &Path) -> anyhow::Result<Command> {
    let qemu = qemu::find("qemu-system-arm")?;
    let ours = [tagtone, Path::new(qemu.get_program())]
        .into_iter()
        .filter(|program| program.is_absolute())
        .filter_map(|program| program.parent().map(PathBuf::from));
    let path = env::var_os("PATH").unwrap_or_default();
    let mut shell = Command::new("bash");
    shell
        .args(["-euo", "pipefail", "-c"])
        .current_dir(root())
        .stdin(Stdio::null())
        .envs(
            qemu.get_envs()
                .filter_map(|(name, value)| Some((name, value?))),
        )
        .env(
            "PATH",
            env::join_paths(ours.chain(env::split_paths(&path)))?,
        )
        .env("CARGO_TARGET_DIR", root().join("target"))
        .env("HOME", home);
    let real_home = env::home_dir().context("there is no home folder")?;
    for (name, folder) in [("CARGO_HOME", ".cargo"), ("RUSTUP_HOME", ".rustup")] {
        shell.env(
            name,
            env::var_os(name).unwrap_or(real_home.join(folder).into()),
        );
    }
    Ok(shell)
}

fn blocks(page: &str) -> Vec<Block> {
    let events: Vec<_> = TextMergeStream::new(Parser::new(page)).collect();
    let block = |pair: &[Event]| match pair {
        [
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(kind))),
            Event::Text(text),
        ] => Block::new(kind, text),
        _ => None,
    };
    events.windows(2).filter_map(block).collect()
}

impl Block {
    fn new(kind: &str, text: &str) -> Option<Self> {
        let script = match kind {
            "sh" => text.into(),
            "console" => {
                let lines = text.split_inclusive('\n');
                lines.filter_map(|line| line.strip_prefix("$ ")).collect()
            }
            _ => return None,
        };
        let shows_output = kind == "console";
        Some(Self {
            script,
            shows_output,
        })
    }

    fn check(&self, shell: &mut Command) -> anyhow::Result<()> {
        let mut script = String::new();
        for line in self.script.split_inclusive('\n') {
            // This runs the same command, and has another way for where rustup cannot fetch.
            match line.strip_prefix("rustup target add ") {
                Some(target) => _ = shell.envs(bare_metal_variables(target.trim())?),
                None => script += line,
            }
        }
        shell.arg(script);
        if !self.shows_output {
            return run(shell);
        }
        let printed = output(shell)?;
        print!("{printed}");
        ensure!(!printed.is_empty(), "it printed nothing");
        Ok(())
    }
}

#[test]
fn a_failing_or_silent_command_is_caught() {
    let page = "```sh\ntrue\n```\n```sh\nfalse\ntrue\n```\n```sh not-run\nfalse\n```\n\
                ```console\n$ echo 0.91\n0.88\n```\n\
                ```console\n$ true\n0.88\n```\n```c\nfalse\n```\n";
    let passes = |block: &Block| block.check(Command::new("sh").arg("-ec")).is_ok();
    let passed: Vec<_> = blocks(page).iter().map(passes).collect();
    assert_eq!(passed, [true, false, true, false]);
}
