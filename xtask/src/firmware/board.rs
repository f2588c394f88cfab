//! The boards, and what each offers.

use std::{fmt, fs};

use anyhow::{Context, bail, ensure};
use clap::ValueEnum;

use crate::shell::root;

/// More than any board's code needs, and than its stack and other statics do.
const CODE_ALLOWANCE: usize = 192 << 10;
const RAM_ALLOWANCE: usize = 12 << 10;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Board {
    /// QEMU's Cortex-M4F.
    Mps2An386,
    /// QEMU's Cortex-M55, with Helium.
    Mps3An547,
    /// QEMU's RISC-V 32.
    Riscv32Virt,
    /// Raspberry Pi Pico 2, over USB serial.
    Pico2,
    /// Nordic's nRF52840 development kit.
    Nrf52840,
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.to_possible_value().ok_or(fmt::Error)?.get_name())
    }
}

impl Board {
    /// Rust's target, and the flag that names the CPU where the target alone does not.
    pub fn target(self) -> (&'static str, &'static str) {
        match self {
            Self::Mps2An386 | Self::Nrf52840 => ("thumbv7em-none-eabihf", ""),
            Self::Mps3An547 => ("thumbv8m.main-none-eabihf", "-Ctarget-cpu=cortex-m55"),
            Self::Pico2 => ("thumbv8m.main-none-eabihf", "-Ctarget-cpu=cortex-m33"),
            Self::Riscv32Virt => ("riscv32imafc-unknown-none-elf", ""),
        }
    }

    /// The kernels that its image must have, fastest first.
    pub fn kernels(self) -> &'static [&'static str] {
        match self {
            Self::Mps3An547 => &["helium", "dsp", "portable"],
            Self::Mps2An386 | Self::Pico2 | Self::Nrf52840 => &["dsp", "portable"],
            Self::Riscv32Virt => &["portable"],
        }
    }

    /// QEMU's program, and the arguments that choose the machine.
    pub fn emulator(self) -> anyhow::Result<(&'static str, &'static [&'static str])> {
        Ok(match self {
            Self::Mps2An386 => ("qemu-system-arm", &["-M", "mps2-an386"]),
            Self::Mps3An547 => ("qemu-system-arm", &["-M", "mps3-an547"]),
            Self::Riscv32Virt => ("qemu-system-riscv32", &["-M", "virt", "-bios", "none"]),
            Self::Pico2 | Self::Nrf52840 => {
                bail!(
                    "QEMU has no {self}: put the image on a real one with `cargo xtask flash --board {self}`"
                )
            }
        })
    }

    /// Refuses a model whose blob or scratch memory is too large.
    pub fn check_fit(self, blob: usize, scratch: usize) -> anyhow::Result<()> {
        let script = fs::read_to_string(root().join(format!("firmware/boards/memory/{self}.x")))?;
        let required =
            |name| region(&script, name).with_context(|| format!("{self}.x has no {name}"));
        let flash =
            region(&script, "MODEL").unwrap_or(required("FLASH")?.saturating_sub(CODE_ALLOWANCE));
        let ram = required("RAM")?.saturating_sub(RAM_ALLOWANCE);
        for (kind, needed, room) in [("flash", blob, flash), ("RAM", scratch, ram)] {
            ensure!(
                needed <= room,
                "the model needs {needed} bytes of {kind}, and {self} has {room} for it"
            );
        }
        Ok(())
    }
}

/// The bytes of a region that a linker script gives as `NAME : ORIGIN = 0x…, LENGTH = 512K`.
fn region(script: &str, name: &str) -> Option<usize> {
    let line = script
        .lines()
        .find(|line| line.split_whitespace().next() == Some(name))?;
    let kilobytes = line.rsplit(' ').next()?.strip_suffix('K')?;
    Some(kilobytes.parse::<usize>().ok()? << 10)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_model_that_does_not_fit_is_refused_with_both_sizes() {
        for board in Board::value_variants() {
            board.check_fit(500_000, 60_000).unwrap();
        }
        let refusal = |blob, scratch| {
            Board::Nrf52840
                .check_fit(blob, scratch)
                .unwrap_err()
                .to_string()
        };
        assert_eq!(
            refusal(900_000, 0),
            "the model needs 900000 bytes of flash, and nrf52840 has 851968 for it"
        );
        assert_eq!(
            refusal(0, 300_000),
            "the model needs 300000 bytes of RAM, and nrf52840 has 249856 for it"
        );
    }
}
