//! `cargo xtask c`: installs the C library as a user would, and runs C and C++ programs against it.

use std::fs;
use std::path::{self, Path, PathBuf};
use std::process::Command;

use anyhow::{Context, ensure};

use crate::answers::{self, SAMPLE};
use crate::firmware::board::Board;
use crate::firmware::{image, qemu};
use crate::shell::{output, root, run};
use crate::targets::cargo_for;

const STRICT: &str = "-Wall -Wextra -Wpedantic -Werror";
const SANITIZERS: &str = "-g -fsanitize=address,undefined -fno-sanitize-recover=all";
const CORTEX_M4: &str = "-mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16";

/// It has no comma, which would end an argument to QEMU.
const REVIEW: &str = "The pizza was great but the service was awful and the music was too loud.";

#[derive(clap::Args)]
pub struct Arguments {
    /// A .tagtone file that finds several aspects in a restaurant review.
    #[arg(long, value_name = "PATH", default_value_os_t = root().join("models/nano.tagtone"))]
    model: PathBuf,
}

pub fn check(Arguments { model }: Arguments) -> anyhow::Result<()> {
    let folder = root().join("target/c");
    fs::create_dir_all(&folder)?;
    let (model, packed) = (path::absolute(model)?, folder.join("int8.tagtone"));
    let bytes = fs::read(&model).with_context(|| format!("cannot read {}", model.display()))?;
    fs::write(&packed, image::pack(&bytes)?)?;
    on_host(&folder.join("host"), [&model, &packed])
        .context("this needs cmake, pkg-config, cc and c++")?;
    on_bare_metal(&folder.join("cortex-m4"), &packed)
        .context("this needs arm-none-eabi-gcc and newlib")
}

fn on_host(folder: &Path, models: [&Path; 2]) -> anyhow::Result<()> {
    let prefix = install(folder, &[], &[])?;
    let (examples, flags) = (folder.join("examples"), format!("{STRICT} {SANITIZERS}"));
    run(cmake("core/capi/examples", &examples)
        .arg(format!("-DCMAKE_PREFIX_PATH={}", prefix.display()))
        .args(["C", "CXX"].map(|language| format!("-DCMAKE_{language}_FLAGS={flags}"))))?;
    run(Command::new("cmake").arg("--build").arg(&examples))?;

    let mut pkg_config = Command::new("pkg-config");
    pkg_config.env("PKG_CONFIG_PATH", prefix.join("lib/pkgconfig"));
    let found = output(pkg_config.args(["--cflags", "--libs", "tagtone"]))?;
    let contract = folder.join("contract");
    run(compiler(
        "cc",
        &format!("{flags} core/capi/tests/contract.c"),
        &contract,
    )
    .args(shlex::split(&found).context("pkg-config's answer cannot be read")?))?;

    let reviews: Vec<&str> = SAMPLE.lines().collect();
    for model in models {
        run(Command::new(&contract)
            .arg(model)
            .env("LD_LIBRARY_PATH", prefix.join("lib")))?;
        expect(
            Command::new(examples.join("aspects"))
                .arg(model)
                .arg(REVIEW),
            model,
            &[REVIEW],
        )?;
        expect(
            Command::new(examples.join("threads"))
                .arg(model)
                .args(&reviews),
            model,
            &reviews,
        )?;
    }
    println!("the contract and both examples pass on the host, under the sanitizers");
    Ok(())
}

fn on_bare_metal(folder: &Path, model: &Path) -> anyhow::Result<()> {
    let (target, _) = Board::Mps2An386.target();
    // Where the target's standard library is built from source, CMake's cargo must do so too.
    let cargo = cargo_for(target, "build")?;
    let mut variables: Vec<_> = cargo
        .get_envs()
        .filter_map(|(name, value)| name.to_str().zip(value?.to_str()))
        .collect();
    if !variables.is_empty() {
        variables.push(("CARGO_UNSTABLE_BUILD_STD", "core"));
        variables.push(("CARGO_UNSTABLE_BUILD_STD_FEATURES", "compiler-builtins-mem"));
    }
    let prefix = install(
        folder,
        &[format!("-DTAGTONE_RUST_TARGET={target}")],
        &variables,
    )?;

    let elf = folder.join("aspects.elf");
    let arguments = format!(
        "{STRICT} {CORTEX_M4} -O2 --specs=rdimon.specs -Wl,--gc-sections,--undefined=vectors,-z,noexecstack \
         -Wl,--section-start=.vectors=0,-Tdata=0x20000000 -Icore/capi/include \
         core/capi/examples/aspects.c core/capi/examples/bare-metal/vectors.c"
    );
    run(compiler("arm-none-eabi-gcc", &arguments, &elf).arg(prefix.join("lib/libtagtone.a")))?;
    let semihosting =
        format!("enable=on,target=native,arg=aspects,arg=../int8.tagtone,arg=\"{REVIEW}\"");
    let mut board = qemu::command(Board::Mps2An386, &elf)?;
    board
        .args(["-serial", "none", "-semihosting-config", &semihosting])
        .current_dir(folder);
    expect(&mut board, model, &[REVIEW])?;
    println!("the C example passes on a bare Cortex-M4F, under QEMU");
    Ok(())
}

/// Builds and installs the library under `folder`, and gives its prefix.
fn install(
    folder: &Path,
    options: &[String],
    variables: &[(&str, &str)],
) -> anyhow::Result<PathBuf> {
    let (build, prefix) = (folder.join("build"), folder.join("installed"));
    run(cmake("core/capi", &build)
        .arg(format!(
            "-DTAGTONE_TARGET_DIR={}",
            root().join("target").display()
        ))
        .arg("-DCMAKE_INSTALL_LIBDIR=lib")
        .args(options))?;
    run(Command::new("cmake")
        .arg("--build")
        .arg(&build)
        .envs(variables.iter().copied()))?;
    run(Command::new("cmake")
        .arg("--install")
        .arg(&build)
        .arg("--prefix")
        .arg(&prefix))?;
    Ok(prefix)
}

fn cmake(source: &str, build: &Path) -> Command {
    let mut command = Command::new("cmake");
    command
        .arg("--log-level=WARNING")
        .arg("-S")
        .arg(root().join(source))
        .arg("-B")
        .arg(build);
    command
}

fn compiler(program: &str, arguments: &str, out: &Path) -> Command {
    let mut command = Command::new(program);
    command
        .current_dir(root())
        .arg("-std=c99")
        .args(arguments.split_whitespace())
        .arg("-o")
        .arg(out);
    command
}

/// Fails unless a program prints the aspects that Rust finds.
fn expect(program: &mut Command, model: &Path, reviews: &[&str]) -> anyhow::Result<()> {
    let mut expected = String::new();
    for (review, aspects) in reviews.iter().zip(answers::of(&fs::read(model)?, reviews)?) {
        expected.extend(
            aspects
                .iter()
                .map(|aspect| format!("{}: {}\n", &review[aspect.range()], aspect.polarity)),
        );
    }
    let found = output(program)?;
    ensure!(
        !expected.is_empty() && found == expected,
        "{program:?} printed {found:?}, not {expected:?}"
    );
    Ok(())
}
