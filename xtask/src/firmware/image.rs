//! Building a board's image, and reading its sizes.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fmt, fs};

use anyhow::Context;
use elf::ElfBytes;
use elf::abi::{PF_W, PT_LOAD};
use elf::endian::LittleEndian;
use tagtone_core::{Analyzer, Blob, Kernel, Network, Options};

use super::Choice;
use super::board::Board;
use crate::shell::{root, run};
use crate::targets::cargo_for;

/// Bytes, and the address in flash where they go.
pub type Segment = (u32, Vec<u8>);

pub struct Image {
    pub board: Board,
    pub elf: PathBuf,
    pub segments: Vec<Segment>,
    /// The model as it was given, and as the image holds it.
    pub given: Vec<u8>,
    pub packed: Vec<u8>,
    /// All RAM but the stack.
    pub statics: usize,
}

impl Image {
    pub fn build(&Choice { board, ref model }: &Choice) -> anyhow::Result<Self> {
        let cannot_load = || format!("cannot load {}", model.display());
        let given = fs::read(model).with_context(cannot_load)?;
        // The application gives no themes.
        let blob = Blob::parse(&given).with_context(cannot_load)?;
        let packed = pack_blob(&blob.without_themes())?;
        let network = Network::in_place(Blob::parse(&packed)?, Kernel::PORTABLE);
        // Each piece of a window has two offsets, which are shorter on a 32-bit board.
        let shorter = 2 * (size_of::<usize>() - size_of::<u32>());
        let saved = network.blob().dimensions().window / 8 * 8 * shorter;
        let here = Analyzer::scratch_size(&network, Options::default().low_memory(true));
        let scratch = (here - saved).max(Kernel::SELF_TEST_SIZE);
        board.check_fit(packed.len(), scratch)?;

        let folder = root().join("target/firmware");
        fs::create_dir_all(&folder)?;
        let blob = folder.join(format!("{:08x}.tagtone", network.blob().checksum()));
        // Writing it again would make cargo build again.
        if fs::read(&blob).ok().as_ref() != Some(&packed) {
            fs::write(&blob, &packed)?;
        }
        let elf = folder.join(format!("{board}.elf"));
        fs::copy(compile(board, &blob, scratch)?, &elf)?;
        let (segments, statics) = read_elf(&elf)?;
        Ok(Self {
            board,
            elf,
            segments,
            given,
            packed,
            statics,
        })
    }

    /// The bytes of code and model.
    pub fn flash(&self) -> usize {
        self.segments.iter().map(|(_, bytes)| bytes.len()).sum()
    }
}

impl fmt::Display for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (flash, model) = (self.flash(), self.packed.len());
        writeln!(f, "image  {}", self.elf.display())?;
        writeln!(
            f,
            "flash  {flash} bytes: {} of code and {model} of model",
            flash - model
        )?;
        writeln!(f, "RAM    {} bytes, and the stack", self.statics)
    }
}

/// A model as an int8 blob.
pub fn pack(model: &[u8]) -> anyhow::Result<Vec<u8>> {
    pack_blob(&Blob::parse(model)?)
}

fn pack_blob(blob: &Blob<'_>) -> anyhow::Result<Vec<u8>> {
    let mut packed = vec![0; blob.packed_size()];
    blob.pack(&mut packed)?;
    Ok(packed)
}

fn compile(board: Board, blob: &Path, scratch: usize) -> anyhow::Result<PathBuf> {
    run(cargo(board, "build")?
        .args(board_arguments(board))
        .env("TAGTONE_MODEL", blob)
        .env("TAGTONE_SCRATCH", scratch.to_string()))?;
    Ok(root().join(format!("target/{}/release/{board}", board.target().0)))
}

pub fn lint(Choice { board, model }: &Choice) -> anyhow::Result<()> {
    const STRICT: [&str; 3] = ["--", "--deny", "warnings"];
    run(cargo(*board, "clippy")?
        .args(["--package", "tagtone-capi", "--no-default-features"])
        .args(STRICT))?;
    run(cargo(*board, "clippy")?
        .args(board_arguments(*board))
        .args(STRICT)
        .env("TAGTONE_MODEL", std::path::absolute(model)?)
        .env("TAGTONE_SCRATCH", "0"))
}

fn cargo(board: Board, subcommand: &str) -> anyhow::Result<Command> {
    let (target, cpu) = board.target();
    let mut command = cargo_for(target, subcommand)?;
    command
        .args(["--release", "--locked", "--target-dir", "target"])
        .env("CARGO_ENCODED_RUSTFLAGS", cpu);
    Ok(command)
}

fn board_arguments(board: Board) -> [String; 3] {
    [
        "--manifest-path=firmware/boards/Cargo.toml".into(),
        format!("--features={board}"),
        format!("--bin={board}"),
    ]
}

/// What goes into flash, and the bytes of RAM that are taken.
fn read_elf(path: &Path) -> anyhow::Result<(Vec<Segment>, usize)> {
    let bytes = fs::read(path)?;
    let file = ElfBytes::<LittleEndian>::minimal_parse(&bytes)?;
    let (mut segments, mut statics) = (Vec::new(), 0);
    for header in file
        .segments()
        .into_iter()
        .flatten()
        .filter(|header| header.p_type == PT_LOAD)
    {
        if header.p_flags & PF_W != 0 {
            statics += usize::try_from(header.p_memsz)?;
        }
        if header.p_filesz > 0 {
            segments.push((
                header.p_paddr.try_into()?,
                file.segment_data(&header)?.to_vec(),
            ));
        }
    }
    Ok((segments, statics))
}
