//! `tagtone model pack --header`: a model as C source, for firmware with no heap and no files.

use std::io::Write;
use std::path::Path;

use tagtone_core::{Analyzer, Blob, Kernel, Network, Options, blob};

const BYTES_A_LINE: usize = 24;

/// Writes the int8 blob `packed`, under names that come from the header's `path`.
pub fn write(out: &mut dyn Write, packed: &[u8], path: &Path) -> anyhow::Result<()> {
    let network = Network::in_place(Blob::parse(packed)?, Kernel::PORTABLE);
    let [scratch, low_memory_scratch] = [false, true]
        .map(|is_low| Analyzer::scratch_size(&network, Options::default().low_memory(is_low)));
    let name = identifier(path);
    write!(
        out,
        include_str!("header.h.in"),
        name = name,
        NAME = name.to_uppercase(),
        checksum = network.blob().checksum(),
        version = env!("CARGO_PKG_VERSION"),
        // Scratch holds offsets, so what is enough here is enough for no wider target.
        widest = usize::MAX,
        scratch = scratch,
        low_memory_scratch = low_memory_scratch,
        alignment = blob::ALIGNMENT,
        bytes = packed.len(),
    )?;
    for line in packed.chunks(BYTES_A_LINE) {
        let numbers: Vec<_> = line.iter().map(u8::to_string).collect();
        writeln!(out, "{},", numbers.join(","))?;
    }
    Ok(writeln!(out, "}};\n\n#endif")?)
}

/// The file's stem, as a name that C allows.
fn identifier(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let name = stem
        .replace(|c: char| !c.is_ascii_alphanumeric(), "_")
        .to_lowercase();
    if name.starts_with(char::is_alphabetic) {
        name
    } else {
        format!("model_{}", name.trim_start_matches('_'))
    }
}
