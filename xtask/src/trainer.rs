//! Builds and starts the trainer, with the libtorch that it needs.

use anyhow::{Context, Result, ensure};
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{self, Command};

/// The one release that our version of tch binds.
const TORCH_VERSION: &str = "2.11.0";

/// Defaults that suit batches of many shapes: oneDNN keeps a kernel for each, and glibc keeps freed
/// tensors instead of faulting them in again.
const TUNING: [(&str, &str); 4] = [
    ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "8192"),
    ("LRU_CACHE_CAPACITY", "8192"),
    ("MALLOC_MMAP_THRESHOLD_", "4000000000"),
    ("MALLOC_TRIM_THRESHOLD_", "8000000000"),
];

/// Arguments for another program, `--help` among them.
#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub struct Arguments {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    passed_on: Vec<OsString>,
}

/// Runs one of the trainer's commands.
pub fn run(command: &str, arguments: &Arguments) -> Result<()> {
    start(&["tagtone-train", "--", command], arguments)
}

/// Runs the experiments of Tian et al.
pub fn tian(arguments: &Arguments) -> Result<()> {
    start(&["tagtone-tian", "--"], arguments)
}

fn start(program: &[&str], arguments: &Arguments) -> Result<()> {
    let mut cargo = cargo_with_libtorch("run".as_ref())?;
    finish(cargo.arg("--bin").args(program).args(&arguments.passed_on))
}

/// Runs a cargo command, such as `test` or `clippy`, on the trainer.
pub fn cargo(arguments: &Arguments) -> Result<()> {
    let (command, rest) = arguments
        .passed_on
        .split_first()
        .context("name a cargo command, such as test")?;
    finish(cargo_with_libtorch(command)?.args(rest))
}

fn finish(command: &mut Command) -> Result<()> {
    process::exit(
        command
            .status()
            .context("cannot run cargo")?
            .code()
            .unwrap_or(1),
    )
}

fn cargo_with_libtorch(command: &std::ffi::OsStr) -> Result<Command> {
    let libtorch = libtorch()?;
    let search_path = match env::consts::OS {
        "macos" => "DYLD_LIBRARY_PATH",
        "windows" => "PATH",
        _ => "LD_LIBRARY_PATH",
    };
    let earlier = env::var_os(search_path).unwrap_or_default();
    let folders = [libtorch.join("lib")]
        .into_iter()
        .chain(env::split_paths(&earlier).filter(|folder| !folder.as_os_str().is_empty()));
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .arg(command)
        .args([
            "--profile",
            "train",
            "--package",
            "tagtone-train",
            "--features",
            "torch",
        ])
        .env(search_path, env::join_paths(folders)?)
        .env("LIBTORCH", libtorch)
        .envs(
            TUNING
                .into_iter()
                .filter(|(name, _)| env::var_os(name).is_none()),
        );
    Ok(cargo)
}

/// `LIBTORCH` if it is set, else Python's own torch if that is the right one, else a copy of ours.
fn libtorch() -> Result<PathBuf> {
    if let Some(folder) = env::var_os("LIBTORCH")
        .map(PathBuf::from)
        .or_else(|| torch_of("python3".as_ref()))
    {
        return Ok(folder);
    }
    ensure!(
        (env::consts::OS, env::consts::ARCH) != ("macos", "x86_64"),
        "torch {TORCH_VERSION} is not published for Intel Macs: train on Linux or Apple silicon, or build libtorch and set LIBTORCH"
    );
    let home =
        env::home_dir().context("there is no home folder to install libtorch in: set LIBTORCH")?;
    let venv = home.join(format!(".cache/tagtone/torch-{TORCH_VERSION}"));
    let python = venv.join(if cfg!(windows) {
        "Scripts/python"
    } else {
        "bin/python"
    });
    if let Some(folder) = torch_of(&python) {
        return Ok(folder);
    }
    eprintln!(
        "installing torch {TORCH_VERSION} (up to 5 GB) in {}",
        venv.display()
    );
    let succeeds = |command: &mut Command| command.status().is_ok_and(|status| status.success());
    ensure!(
        succeeds(Command::new("python3").args(["-m", "venv"]).arg(&venv))
            && succeeds(
                Command::new(&python)
                    .args(["-m", "pip", "install", "--quiet", "--no-compile"])
                    .arg(format!("torch=={TORCH_VERSION}"))
            ),
        "cannot install torch: install Python 3.10 or later with venv, or set LIBTORCH to libtorch {TORCH_VERSION}"
    );
    torch_of(&python).context("pip ended well, but torch is not there")
}

fn torch_of(python: &Path) -> Option<PathBuf> {
    const SCRIPT: &str = "from importlib.metadata import distribution; torch = distribution('torch'); print(torch.version.split('+')[0], torch.locate_file('torch'))";
    let answer = String::from_utf8(
        Command::new(python)
            .args(["-c", SCRIPT])
            .output()
            .ok()?
            .stdout,
    )
    .ok()?;
    let (version, folder) = answer.trim_end().split_once(' ')?;
    (version == TORCH_VERSION).then(|| folder.into())
}
