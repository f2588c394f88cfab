//! Where the answers go.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use atomic_write_file::AtomicWriteFile;
use same_file::Handle;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

pub enum Destination {
    StandardOutput(io::Stdout),
    /// Takes the place of any old file only when the run has succeeded.
    File(AtomicWriteFile),
    /// A device or a named pipe, which must be written to and not replaced.
    Device(File),
}

impl Destination {
    /// `-` is standard output, and among the `inputs` standard input.
    pub fn open(path: Option<&Path>, inputs: &[PathBuf]) -> anyhow::Result<Self> {
        match path.filter(|&path| path != "-") {
            None => Self::standard_output(inputs).context("cannot write to standard output"),
            Some(path) => Self::create(path, inputs)
                .with_context(|| format!("cannot write {}", path.display())),
        }
    }

    fn standard_output(inputs: &[PathBuf]) -> anyhow::Result<Self> {
        refuse_input(ordinary(Handle::stdout()), inputs)?;
        Ok(Self::StandardOutput(io::stdout()))
    }

    fn create(path: &Path, inputs: &[PathBuf]) -> anyhow::Result<Self> {
        if let Ok(old) = fs::metadata(path) {
            if !old.is_file() {
                return Ok(Self::Device(File::create(path)?));
            }
            let file = ordinary_at(path);
            // Such as /dev/stdout, when the shell is appending to a file.
            if file.is_some() && file == ordinary(Handle::stdout()) {
                return Self::standard_output(inputs);
            }
            refuse_input(file, inputs)?;
            // Replacing a file asks only its folder for permission.
            ensure!(!old.permissions().readonly(), "it is read-only");
        }
        Ok(Self::File(AtomicWriteFile::open(link_target(path)?)?))
    }

    pub fn is_terminal(&self) -> bool {
        matches!(self, Self::StandardOutput(out) if out.is_terminal())
    }

    pub fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::StandardOutput(out) => out,
            Self::File(file) => file,
            Self::Device(device) => device,
        }
    }

    /// Whoever reads a pipe sees the bytes at once.
    pub fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.writer().write_all(bytes)?;
        self.writer().flush()
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.writer().flush()?;
        match self {
            Self::File(file) => file.commit(),
            Self::StandardOutput(_) | Self::Device(_) => Ok(()),
        }
    }
}

/// Whoever read our output, `head` perhaps, has seen enough.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let mut causes = error
        .chain()
        .filter_map(|cause| cause.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

/// A terminal is both input and output, and loses nothing by it.
fn ordinary(file: io::Result<Handle>) -> Option<Handle> {
    let is_ordinary = |file: &Handle| file.as_file().metadata().is_ok_and(|file| file.is_file());
    file.ok().filter(is_ordinary)
}

/// A named pipe is not opened, since its writer would take that for its reader.
fn ordinary_at(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok())?
}

fn refuse_input(output: Option<Handle>, inputs: &[PathBuf]) -> anyhow::Result<()> {
    let mut inputs = inputs.iter().map(|input| match input.as_os_str() == "-" {
        true => ordinary(Handle::stdin()),
        false => ordinary_at(input),
    });
    let is_input = output.is_some() && inputs.any(|input| input == output);
    ensure!(!is_input, "it is also an input, which would be lost");
    Ok(())
}

/// Through a link it is the target that is written, whether or not it exists yet.
fn link_target(path: &Path) -> anyhow::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(target) = fs::read_link(&path) else {
            return Ok(path);
        };
        path.pop();
        path.push(target);
    }
    bail!("its links go round in a circle")
}
