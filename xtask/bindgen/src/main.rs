//! Writes the JavaScript for a module: `bindgen MODULE FOLDER`. It is a program of its own so that
//! only `cargo xtask web` waits for it to build, and the lock file keeps it at the module's version.

use anyhow::bail;

fn main() -> anyhow::Result<()> {
    let [_, module, folder] = &Vec::from_iter(std::env::args_os())[..] else {
        bail!("give a module and a folder");
    };
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(module)
        .out_name("tagtone")
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_name_section(true)
        .generate(folder)
}
