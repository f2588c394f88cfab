//! The installed library, on this machine and under the sanitizers.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, ensure};

use super::tools::{STRICT, aspects, aspects_and_opinions, build, compiler, configure, expect};
use crate::answers::SAMPLE;
use crate::firmware::image;
use crate::shell::{output, root, run};

const SANITIZERS: &str = "-g -fsanitize=address,undefined -fno-sanitize-recover=all";

const REVIEW: &str = "The pizza was great, but the service was awful and the music was too loud.";

/// A model that finds only aspects, one that finds opinions too, and one with themes.
const STORED: [&str; 3] = [
    "tests/fixtures/format-1/toy.tagtone",
    "tests/fixtures/format-2/toy.tagtone",
    "tests/fixtures/format-2/toy-themes.tagtone",
];

pub fn check(folder: &Path, model: &Path, tagtone: &Path) -> anyhow::Result<()> {
    let bytes = fs::read(model).with_context(|| format!("cannot read {}", model.display()))?;
    let packed = folder.join("int8.tagtone");
    fs::write(&packed, image::pack(&bytes)?)?;

    let library = Installed::new(folder)?;
    let examples = library.build_examples()?;
    let contract = library.compile(
        "contract",
        "cc",
        "-std=c99 -pthread core/capi/tests/contract.c",
    )?;

    let reviews: Vec<&str> = SAMPLE.lines().collect();
    let stored = STORED.map(|file| root().join(file));
    for model in [model, &packed, &stored[0], &stored[1], &stored[2]] {
        let bytes = fs::read(model)?;
        run(Command::new(&contract).arg(model))?;
        let mut opinions = Command::new(examples.join("opinions"));
        expect(
            opinions.arg(model).arg(REVIEW),
            &aspects_and_opinions(&bytes, REVIEW)?,
        )?;
        let mut threads = Command::new(examples.join("threads"));
        expect(
            threads.arg(model).args(&reviews),
            &aspects(&bytes, &reviews)?,
        )?;
    }
    library.check_sizes(tagtone)?;
    println!("the contract and the examples pass, under the sanitizers");
    Ok(())
}

struct Installed<'a> {
    folder: &'a Path,
    prefix: PathBuf,
}

impl<'a> Installed<'a> {
    fn new(folder: &'a Path) -> anyhow::Result<Self> {
        let (tree, prefix) = (folder.join("build"), folder.join("installed"));
        output(configure("core/capi", &tree).arg("-DCMAKE_INSTALL_LIBDIR=lib"))?;
        run(&mut build(&tree))?;
        let mut install = Command::new("cmake");
        output(
            install
                .arg("--install")
                .arg(&tree)
                .arg("--prefix")
                .arg(&prefix),
        )?;
        Ok(Self { folder, prefix })
    }

    fn pkg_config(&self, options: &[&str]) -> anyhow::Result<String> {
        output(
            Command::new("pkg-config")
                .env("PKG_CONFIG_PATH", self.prefix.join("lib/pkgconfig"))
                .args(options)
                .arg("tagtone"),
        )
    }

    /// Through the CMake package.
    fn build_examples(&self) -> anyhow::Result<PathBuf> {
        let examples = self.folder.join("examples");
        let flags = ["C", "CXX"].map(|kind| format!("-DCMAKE_{kind}_FLAGS={STRICT} {SANITIZERS}"));
        output(
            configure("core/capi/examples", &examples)
                .arg(format!("-DCMAKE_PREFIX_PATH={}", self.prefix.display()))
                .args(flags),
        )?;
        run(&mut build(&examples))?;
        Ok(examples)
    }

    /// Through pkg-config, with the shared library.
    fn compile(&self, name: &str, program: &str, arguments: &str) -> anyhow::Result<PathBuf> {
        let flags = shlex::split(&self.pkg_config(&["--cflags", "--libs"])?);
        let out = self.folder.join(name);
        run(
            compiler(program, &format!("{SANITIZERS} {arguments}"), &out)
                .args(flags.context("pkg-config's answer cannot be read")?)
                .arg(format!("-Wl,-rpath,{}", self.prefix.join("lib").display()))
                .arg("-I")
                .arg(self.folder),
        )?;
        Ok(out)
    }

    /// The installed model, as a header for C and for C++.
    fn check_sizes(&self, tagtone: &Path) -> anyhow::Result<()> {
        let model = self.prefix.join("share/tagtone/nano.tagtone");
        ensure!(
            fs::read(&model)? == fs::read(root().join("models/nano.tagtone"))?,
            "the installed model is not the shipped one"
        );
        run(Command::new(tagtone)
            .args(["model", "pack", "--header"])
            .arg(model)
            .arg("-o")
            .arg(self.folder.join("nano.h")))?;
        for (program, language) in [("cc", "-std=c99"), ("c++", "-std=c++11 -xc++")] {
            let arguments = format!("{language} core/capi/tests/sizes.c");
            run(&mut Command::new(
                self.compile("sizes", program, &arguments)?,
            ))?;
        }
        Ok(())
    }
}
