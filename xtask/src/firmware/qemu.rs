//! Finding QEMU, and talking to a board that it runs.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{env, fs, io, thread};

use anyhow::Context;

use super::board::Board;
use super::image::Image;
use crate::shell::{output, root, run};

/// A board that has faulted stays silent for ever.
const PATIENCE: Duration = Duration::from_secs(300);

/// QEMU for one board and one image, with no display.
fn command(board: Board, elf: &Path) -> anyhow::Result<Command> {
    let (program, machine) = board.emulator()?;
    let mut command = find(program)?;
    command
        .args(machine)
        .args(["-display", "none", "-monitor", "none", "-kernel"])
        .arg(elf);
    Ok(command)
}

/// One of QEMU's programs.
pub fn find(program: &str) -> anyhow::Result<Command> {
    installed_or_unpacked(program)
        .with_context(|| format!("{program} is needed: install QEMU 7.2 or later"))
}

fn installed_or_unpacked(program: &str) -> anyhow::Result<Command> {
    if Command::new(program).arg("--version").output().is_ok() {
        return Ok(Command::new(program));
    }
    let folder = root().join("target/qemu");
    if !folder.is_dir() {
        unpack_debian_packages(&folder)?;
    }
    let architecture = format!("{}-linux-gnu", env::consts::ARCH);
    let libraries = ["usr/lib", "lib"].map(|lib| folder.join(lib).join(&architecture));
    let mut command = Command::new(folder.join("usr/bin").join(program));
    command.env("LD_LIBRARY_PATH", env::join_paths(libraries)?);
    Ok(command)
}

/// Unpacking needs no root, and cannot clash with what is installed.
fn unpack_debian_packages(folder: &Path) -> anyhow::Result<()> {
    let plan = output(Command::new("apt-get").args([
        "--simulate",
        "--no-install-recommends",
        "install",
        "qemu-system-arm",
        "qemu-system-misc",
    ]))?;
    let packages = plan
        .lines()
        .filter_map(|line| line.strip_prefix("Inst ")?.split(' ').next());
    eprintln!(
        "QEMU is not installed, so Debian's is unpacked into {}",
        folder.display()
    );
    let scratch = tempfile::tempdir_in(root().join("target"))?;
    run(Command::new("apt-get")
        .args(["download", "-qq"])
        .args(packages)
        .current_dir(&scratch)
        .stdout(io::stderr()))?;
    let archives: Vec<PathBuf> = fs::read_dir(&scratch)?
        .map(|entry| Ok(entry?.path()))
        .collect::<io::Result<_>>()?;
    let unpacked = scratch.path().join("unpacked");
    for archive in archives {
        run(Command::new("dpkg")
            .arg("--extract")
            .arg(archive)
            .arg(&unpacked))?;
    }
    Ok(fs::rename(unpacked, folder)?)
}

/// A running board. Dropping it stops QEMU.
pub struct Session {
    qemu: Child,
    input: ChildStdin,
    answers: Receiver<String>,
}

impl Session {
    pub fn start(image: &Image) -> anyhow::Result<Self> {
        // With `-icount`, the board's clock counts instructions.
        let mut qemu = command(image.board, &image.elf)?
            .args(["-serial", "stdio", "-icount", "shift=0"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let (input, output) = qemu
            .stdin
            .take()
            .zip(qemu.stdout.take())
            .context("QEMU has no pipes")?;
        let (sender, answers) = mpsc::channel();
        thread::spawn(move || {
            BufReader::new(output)
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        Ok(Self {
            qemu,
            input,
            answers,
        })
    }

    /// Sends one line, without its end, and waits for the answer.
    pub fn ask(&mut self, line: &[u8]) -> anyhow::Result<String> {
        self.input.write_all(&[line, b"\n"].concat())?;
        self.answers
            .recv_timeout(PATIENCE)
            .context("the board did not answer")
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        // It may have stopped already.
        let _ = self.qemu.kill();
        let _ = self.qemu.wait();
    }
}
