//! `cargo xtask flash`

pub mod uf2;

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, bail, ensure};

use crate::firmware::Choice;
use crate::firmware::board::Board;
use crate::firmware::image::Image;
use crate::shell;

const PLUG_IN_PICO: &str = "hold the Pico 2's BOOTSEL button while you plug in its USB cable, so that a \
    drive named RP2350 appears (name it with --drive if it is mounted somewhere unusual), or attach a \
    debug probe and install probe-rs";
const PLUG_IN_NRF: &str = "plug in the nRF52840 DK by its debugger's USB port and switch it on, or attach a \
    debug probe to the chip's SWD pins; probe-rs must be installed (`cargo install probe-rs-tools`)";

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    choice: Choice,

    /// Where the Pico's drive is mounted [default: look for it].
    #[arg(long, value_name = "FOLDER")]
    drive: Option<PathBuf>,
}

pub fn run(Arguments { choice, drive }: Arguments) -> anyhow::Result<()> {
    let board = choice.board;
    let (chip, advice, drive) = match (board, drive) {
        (Board::Pico2, Some(drive)) => {
            ensure!(
                is_pico(&drive),
                "{} is not a Pico 2's drive: {PLUG_IN_PICO}",
                drive.display()
            );
            ("RP235x", PLUG_IN_PICO, Some(drive))
        }
        (Board::Pico2, None) => ("RP235x", PLUG_IN_PICO, only_pico(mount_points())?),
        (Board::Nrf52840, None) => ("nRF52840_xxAA", PLUG_IN_NRF, None),
        (Board::Nrf52840, Some(_)) => bail!("--drive is for the Pico 2"),
        _ => {
            bail!("{board} is emulated: start it with `cargo xtask firmware --board {board} --run`")
        }
    };
    ensure!(
        drive.is_some() || has_probe(),
        "no {board} was found: {advice}"
    );
    let image = Image::build(&choice)?;
    print!("{image}");
    match drive {
        Some(drive) => {
            copy(&image, &drive).with_context(|| format!("cannot write to {}", drive.display()))?
        }
        None => {
            shell::run(
                Command::new("probe-rs")
                    .args(["download", "--verify", "--chip", chip])
                    .arg(&image.elf),
            )?;
            shell::run(Command::new("probe-rs").args(["reset", "--chip", chip]))?;
        }
    }
    println!("{board} has been flashed");
    Ok(())
}

fn copy(image: &Image, drive: &Path) -> std::io::Result<()> {
    let mut file = File::create(drive.join("tagtone.uf2"))?;
    file.write_all(&uf2::encode(&image.segments))?;
    // The board restarts on its last block, and may be gone before the system has finished.
    file.sync_all()
        .or_else(|error| if is_pico(drive) { Err(error) } else { Ok(()) })
}

/// `probe-rs list` numbers the probes that it finds: `[0]: …`.
fn has_probe() -> bool {
    let listing = Command::new("probe-rs").arg("list").output();
    listing.is_ok_and(|listing| String::from_utf8_lossy(&listing.stdout).contains("[0]"))
}

fn is_pico(drive: &Path) -> bool {
    fs::read_to_string(drive.join("INFO_UF2.TXT"))
        .is_ok_and(|info| info.contains("Board-ID: RP2350"))
}

/// Where Linux, macOS and Windows put a new drive.
fn mount_points() -> Vec<PathBuf> {
    if cfg!(windows) {
        return ('D'..='Z')
            .map(|letter| format!("{letter}:\\").into())
            .collect();
    }
    let children = |folder: PathBuf| {
        fs::read_dir(folder)
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path())
    };
    let drives = ["/media", "/mnt", "/Volumes"]
        .map(PathBuf::from)
        .into_iter()
        .flat_map(children);
    let users = ["/media", "/run/media"]
        .map(PathBuf::from)
        .into_iter()
        .flat_map(children);
    drives.chain(users.flat_map(children)).collect()
}

fn only_pico(mut drives: Vec<PathBuf>) -> anyhow::Result<Option<PathBuf>> {
    drives.retain(|drive| is_pico(drive));
    ensure!(
        drives.len() < 2,
        "there are several Picos, {drives:?}: choose one with --drive"
    );
    Ok(drives.pop())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_lone_pico_2_is_chosen() {
        let folder = tempfile::tempdir().unwrap();
        let [first, second, older] =
            [("a", "RP2350"), ("b", "RP2350"), ("c", "RPI-RP2")].map(|(name, id)| {
                let drive = folder.path().join(name);
                fs::create_dir(&drive).unwrap();
                fs::write(
                    drive.join("INFO_UF2.TXT"),
                    format!("UF2 Bootloader\nBoard-ID: {id}\n"),
                )
                .unwrap();
                drive
            });
        assert_eq!(only_pico(vec![older.clone()]).unwrap(), None);
        assert_eq!(
            only_pico(vec![older, first.clone()]).unwrap(),
            Some(first.clone())
        );
        assert!(only_pico(vec![first, second]).is_err());
    }
}
