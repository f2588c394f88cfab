//! Runs the `tagtone` command in a folder of its own.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;
use tempfile::TempDir;

use crate::{TOY, random_blob};

/// The command that `TAGTONE_COMMAND` names, such as an installed one, or else the workspace's.
static BINARY: LazyLock<PathBuf> = LazyLock::new(|| {
    if let Some(path) = std::env::var_os("TAGTONE_COMMAND") {
        return fs::canonicalize(path).expect("TAGTONE_COMMAND names a file");
    }
    // With the workspace's tests, the dependencies keep the features that they were built with.
    let build = escargot::CargoBuild::new().args(["--workspace", "--tests"]);
    let binary = build.bin("tagtone").current_release().run();
    binary.expect("the command builds").path().into()
});

/// A temporary folder that holds a random model, `toy.tagtone`.
pub struct Sandbox(TempDir);

/// What a run of the command left.
#[derive(Debug)]
pub struct Run {
    code: Option<i32>,
    /// Standard output.
    pub out: String,
    /// Standard error.
    pub err: String,
}

impl Default for Sandbox {
    fn default() -> Self {
        let sandbox = Self(TempDir::new().unwrap());
        sandbox.write("toy.tagtone", random_blob(TOY, 1));
        sandbox
    }
}

impl Sandbox {
    /// Where a file of this name lies.
    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    /// Reads a file.
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The command with these arguments, which are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(&*BINARY);
        command.current_dir(&self.0).args(arguments.split(' '));
        command
    }

    /// Runs the command with nothing on standard input.
    pub fn run(&self, arguments: &str) -> Run {
        Run::of(&mut self.command(arguments))
    }

    /// Runs the command with `--text`.
    pub fn run_on_text(&self, arguments: &str, text: &str) -> Run {
        Run::of(self.command(arguments).args(["--text", text]))
    }

    /// Runs the command with `input` on standard input.
    pub fn pipe(&self, arguments: &str, input: impl AsRef<[u8]>) -> Run {
        self.write("piped", input);
        let input = File::open(self.path("piped")).unwrap();
        Run::of(self.command(arguments).stdin(input))
    }
}

impl Run {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            code: output.status.code(),
            out: String::from_utf8(output.stdout).unwrap(),
            err: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// The output of a run that must have succeeded.
    #[track_caller]
    pub fn text(&self) -> &str {
        assert_eq!(self.code, Some(0), "{}", self.err);
        &self.out
    }

    /// The JSON lines of a run that must have succeeded.
    #[track_caller]
    pub fn json(&self) -> Vec<Value> {
        let parse = |line| serde_json::from_str(line).unwrap();
        self.text().lines().map(parse).collect()
    }

    /// Checks that the run failed, without a panic, and that its message has all of `parts`.
    #[track_caller]
    pub fn assert_refused(&self, parts: &[&str]) {
        assert!(matches!(self.code, Some(1 | 2)), "{self:?}");
        for part in parts {
            assert!(self.err.contains(part), "no {part:?} in {:?}", self.err);
        }
    }
}
