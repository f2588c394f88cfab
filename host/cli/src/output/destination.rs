//! Where the answers go.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use atomic_write_file::AtomicWriteFile;

pub enum Destination {
    StandardOutput(io::Stdout),
    /// Takes the place of any old file only when the run has succeeded.
    File(AtomicWriteFile),
    /// A device or a named pipe, which must be written to and not replaced.
    Device(File),
}

impl Destination {
    pub fn open(path: Option<&Path>, inputs: &[PathBuf]) -> anyhow::Result<Self> {
        match path.filter(|&path| path != "-") {
            None => Ok(Self::StandardOutput(io::stdout())),
            Some(path) => Self::create(path, inputs)
                .with_context(|| format!("cannot write {}", path.display())),
        }
    }

    fn create(path: &Path, inputs: &[PathBuf]) -> anyhow::Result<Self> {
        if path.exists() && !path.is_file() {
            return Ok(Self::Device(File::create(path)?));
        }
        // Through a link, it is the target that is replaced.
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        let is_input = inputs
            .iter()
            .any(|input| fs::canonicalize(input).is_ok_and(|input| input == path));
        ensure!(!is_input, "it is also an input, which would be lost");
        Ok(Self::File(AtomicWriteFile::open(path)?))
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
