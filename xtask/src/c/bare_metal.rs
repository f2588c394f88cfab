//! The library in a firmware's own CMake build, under QEMU.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::ensure;

use super::tools::{STRICT, aspects_and_opinions, build, compiler, configure, expect};
use crate::firmware::{image, qemu};
use crate::shell::{output, root, run};
use crate::targets::bare_metal_variables;

const EXAMPLE: &str = "core/capi/examples/bare-metal";

/// The example's own.
const REVIEW: &str = "The pizza was great but the service was awful.";

struct Chip {
    /// Its toolchain file's.
    name: &'static str,
    flags: &'static str,
    target: &'static str,
    machine: &'static str,
}

const CHIPS: [Chip; 2] = [
    Chip {
        name: "cortex-m4",
        flags: "-mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16",
        target: "thumbv7em-none-eabihf",
        machine: "-M mps2-an386",
    },
    Chip {
        name: "cortex-m0",
        flags: "-mcpu=cortex-m0 -mthumb",
        target: "thumbv6m-none-eabi",
        machine: "-M microbit -global nrf51-soc.flash-size=655360 -global nrf51-soc.sram-size=65536",
    },
];

/// Compiler flags, and what CMake must make of them.
const DERIVED: [(&str, &str); 7] = [
    ("-mcpu=cortex-m0plus", "for thumbv6m-none-eabi\n"),
    ("-mcpu=cortex-m3", "for thumbv7m-none-eabi\n"),
    (
        "-mcpu=cortex-m4 -mfloat-abi=softfp",
        "for thumbv7em-none-eabi\n",
    ),
    ("-mcpu=cortex-m33 -mfloat-abi=hard", "eabihf cortex-m33\n"),
    (
        "-mcpu=cortex-m33+nodsp -mfloat-abi=hard",
        "for thumbv8m.main-none-eabihf\n",
    ),
    ("-mcpu=cortex-m55 -mfloat-abi=hard", "eabihf cortex-m55\n"),
    ("", "-DTAGTONE_RUST_TARGET="),
];

pub fn check(folder: &Path, tagtone: &Path) -> anyhow::Result<()> {
    check_derived_targets()?;
    let model = image::pack(&fs::read(root().join("models/nano.tagtone"))?)?;
    let expected = aspects_and_opinions(&model, REVIEW)?;
    for chip in &CHIPS {
        let folder = folder.join(chip.name);
        let elf = chip.build_example(&folder, tagtone)?;
        expect(&mut chip.start(&elf)?, &expected)?;
        let symbols = output(Command::new("arm-none-eabi-nm").arg(&elf))?;
        ensure!(!symbols.contains("malloc"), "the example has a heap");
        ensure!(
            !symbols.contains("tagtone_category"),
            "the example holds code that it never calls"
        );
        chip.check_sizes(&folder)?;
        run(Command::new("arm-none-eabi-size").arg(&elf))?;
        println!(
            "the example and its sizes pass on a {}, under QEMU",
            chip.name
        );
    }
    Ok(())
}

fn check_derived_targets() -> anyhow::Result<()> {
    for (flags, expected) in DERIVED {
        let folder = tempfile::tempdir()?;
        let said = configure("core/capi", folder.path())
            .args([
                "-DCMAKE_SYSTEM_NAME=Generic",
                "-DCMAKE_C_COMPILER=arm-none-eabi-gcc",
            ])
            .args([
                "-DCMAKE_C_COMPILER_WORKS=ON",
                &format!("-DCMAKE_C_FLAGS={flags}"),
            ])
            .output()?;
        let said = String::from_utf8([said.stdout, said.stderr].concat())?;
        ensure!(said.contains(expected), "for {flags:?}, CMake said {said}");
    }
    Ok(())
}

impl Chip {
    fn build_example(&self, folder: &Path, tagtone: &Path) -> anyhow::Result<PathBuf> {
        output(
            configure(EXAMPLE, folder)
                .arg("--toolchain")
                .arg(root().join(format!("{EXAMPLE}/{}.cmake", self.name)))
                .arg(format!("-DTAGTONE_COMMAND={}", tagtone.display()))
                .env("CFLAGS", format!("{STRICT} -std=c99 -Os")),
        )?;
        run(build(folder).envs(bare_metal_variables(self.target)?))?;
        Ok(folder.join("firmware.elf"))
    }

    /// With the header and the library that the example's build left in `folder`.
    fn check_sizes(&self, folder: &Path) -> anyhow::Result<()> {
        let elf = folder.join("sizes.elf");
        let arguments = format!(
            "-std=c99 {} -nostartfiles -T{EXAMPLE}/board.ld -Wl,--gc-sections,-z,noexecstack \
             -Icore/capi/include core/capi/tests/sizes.c {EXAMPLE}/board.c",
            self.flags
        );
        run(compiler("arm-none-eabi-gcc", &arguments, &elf)
            .arg("-I")
            .arg(folder)
            .arg(folder.join("tagtone/libtagtone.a")))?;
        run(&mut self.start(&elf)?)
    }

    fn start(&self, elf: &Path) -> anyhow::Result<Command> {
        let mut command = qemu::find("qemu-system-arm")?;
        command
            .args(self.machine.split(' '))
            .args(["-display", "none", "-serial", "none", "-monitor", "none"])
            .args([
                "-chardev",
                "stdio,id=console",
                "-semihosting-config",
                "chardev=console",
            ])
            .arg("-kernel")
            .arg(elf);
        Ok(command)
    }
}
