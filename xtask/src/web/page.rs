//! The page as one file.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::Compression;
use flate2::write::GzEncoder;

use super::{GENERATED, source, tool};
use crate::shell::{output, root};

pub fn write(model: &[u8], folder: &Path) -> anyhow::Result<PathBuf> {
    let module = fs::read(source(GENERATED).join("tagtone_bg.wasm"))?;
    let reviews = fs::read(root().join("docs/made-up-reviews.csv"))?;
    let terms = fs::read_to_string(root().join("models/TERMS.md"))?;
    let mut rest = &*fs::read_to_string(source("page/index.html"))?;
    let mut page = String::new();
    // In the template's order, so that no filling is searched for a later place.
    for (place, filling) in [
        ("{style}", fs::read_to_string(source("page/page.css"))?),
        ("{terms}", html_escape::encode_text(&terms).into()),
        ("{module}", stored(&module)?),
        ("{model}", stored(model)?),
        // A page that is opened from disk can start only classic workers.
        (
            "{worker}",
            stored(bundle("page/worker.ts", "iife")?.as_bytes())?,
        ),
        ("{reviews}", stored(&reviews)?),
        ("{script}", bundle("page/main.ts", "esm")?),
    ] {
        ensure!(!filling.contains("</s"), "{place} would end its element");
        let before;
        (before, rest) = rest
            .split_once(place)
            .with_context(|| format!("the page has no {place}"))?;
        page.extend([before, &filling]);
    }
    let path = folder.join("tagtone.html");
    fs::write(&path, page + rest)?;
    Ok(path)
}

/// Not minified, so that whoever must trust the page can read it.
fn bundle(entry: &str, format: &str) -> anyhow::Result<String> {
    output(tool("esbuild").args([
        entry,
        "--bundle",
        "--target=es2022",
        &format!("--format={format}"),
    ]))
}

fn stored(bytes: &[u8]) -> anyhow::Result<String> {
    let mut zipped = GzEncoder::new(Vec::new(), Compression::default());
    zipped.write_all(bytes)?;
    Ok(BASE64_STANDARD.encode(zipped.finish()?))
}
