//! `cargo xtask pages`: runs the examples that a page prints, as a reader would paste them.
//!
//! Each `sh` or `console` block must succeed, in a shell of its own at the root. A `console` block
//! must also print something, though not what it shows, since answers move with every training. A
//! block marked `sh not-run` is left out. A page's `python` blocks are one program, and so are its `js`
//! blocks. Its `rust` blocks are doctests of `tagtone-tests`.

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

    /// Run them as a user who has installed Tagtone: in this folder, with the files that they name.
    #[arg(long, value_name = "FOLDER")]
    within: Option<PathBuf>,
}

/// Such a user has done this. The steps of CI that run the examples do it too.
const INSTALLS: [&str; 3] = ["cargo install ", "cargo xtask web", "pip install "];

/// Each language, and what runs a program in it.
const RUNNERS: [(&str, &str); 2] = [("python", "python -"), ("js", "node --input-type=module")];

struct Block {
    script: String,
    shows_output: bool,
}

pub fn check(Arguments { pages, within }: Arguments) -> anyhow::Result<()> {
    let (home, tagtone) = (root().join("target/pages"), tagtone()?);
    fs::create_dir_all(&home)?;
    within.as_deref().map(furnish).transpose()?;
    for page in pages {
        let name = page.display();
        let mut text = fs::read_to_string(&page).with_context(|| format!("cannot read {name}"))?;
        if within.is_some() {
            text = text.replace("cargo run --release --", "tagtone");
            text = INSTALLS
                .iter()
                .fold(text, |text, line| text.replace(line, ": "));
        }
        let blocks = blocks(&text);
        ensure!(!blocks.is_empty(), "{name} prints no command");
        for block in &blocks {
            block
                .check(&mut shell(&home, &tagtone, within.as_deref())?)
                .with_context(|| format!("{name} prints this, which fails:\n{}", block.script))?;
        }
        println!("all {} blocks of {name} work as printed", blocks.len());
    }
    Ok(())
}

fn furnish(folder: &Path) -> anyhow::Result<()> {
    const SAMPLE: &str = "docs/made-up-reviews.csv";
    fs::create_dir_all(folder.join("docs"))?;
    fs::copy(root().join(SAMPLE), folder.join(SAMPLE))?;
    for file in fs::read_dir(root().join("tests/fixtures/examples"))? {
        let file = file?;
        fs::copy(file.path(), folder.join(file.file_name()))?;
    }
    Ok(())
}

/// A reader's shell: it has `tagtone`, QEMU if it is at the root, and a home that may be installed into.
fn shell(home: &Path, tagtone: &Path, within: Option<&Path>) -> anyhow::Result<Command> {
    let qemu = within
        .is_none()
        .then(|| qemu::find("qemu-system-arm"))
        .transpose()?;
    let programs = qemu.iter().map(|qemu| Path::new(qemu.get_program()));
    let ours = (programs.chain([tagtone]))
        .filter(|program| program.is_absolute())
        .filter_map(|program| program.parent().map(PathBuf::from));
    let path = env::var_os("PATH").unwrap_or_default();
    let variables = qemu.iter().flat_map(Command::get_envs);
    let mut shell = Command::new("bash");
    shell
        .args(["-euo", "pipefail", "-c"])
        .current_dir(within.unwrap_or(root()))
        .stdin(Stdio::null())
        .envs(variables.filter_map(|(name, value)| Some((name, value?))))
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
    let fenced = || {
        events.windows(2).filter_map(|pair| match pair {
            [
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(kind))),
                Event::Text(text),
            ] => Some((&**kind, &**text)),
            _ => None,
        })
    };
    let programs = RUNNERS.iter().filter_map(|(language, runner)| {
        let program = String::from_iter(
            fenced()
                .filter(|(kind, _)| kind == language)
                .map(|(_, text)| text),
        );
        Block::new("sh", &format!("{runner} <<'END'\n{program}END\n"))
            .filter(|_| !program.is_empty())
    });
    fenced()
        .filter_map(|(kind, text)| Block::new(kind, text))
        .chain(programs)
        .collect()
}

impl Block {
    fn new(kind: &str, text: &str) -> Option<Self> {
        let script = match kind {
            "sh" => text.into(),
            "console" => {
                let lines = text.lines().zip(text.lines().skip(1).chain([""]));
                let commands =
                    lines.filter_map(|(line, shown)| Some((line.strip_prefix("$ ")?, shown)));
                String::from_iter(commands.map(|(command, shown)| {
                    match shown.starts_with("tagtone: ") {
                        // The page shows its error.
                        true => format!("if {command}; then false; fi\n"),
                        false => format!("{command}\n"),
                    }
                }))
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
                ```console\n$ true\n0.88\n```\n```c\nfalse\n```\n\
                ```console\n$ echo 1\ntagtone: no\n```\n```python\nraise SystemExit(1)\n```\n";
    let passes = |block: &Block| block.check(Command::new("sh").arg("-ec")).is_ok();
    let passed: Vec<_> = blocks(page).iter().map(passes).collect();
    assert_eq!(passed, [true, false, true, false, false, false]);
}
