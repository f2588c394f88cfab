//! Finds a pretrained model's files: in a folder, or on the Hugging Face hub.

use crate::cache;
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs, io};

/// A download fails once it has been silent for this long.
const PATIENCE: Duration = Duration::from_secs(60);

/// Downloads by the hub's plain `resolve` addresses, since mirrors serve those but not the headers
/// that its client library needs. `owner/name@commit` pins a revision.
pub fn find(model: &str, file: &str) -> Result<PathBuf> {
    if Path::new(model).is_dir() {
        return Ok(Path::new(model).join(file));
    }
    let home = env::home_dir().context("there is no home folder to download into")?;
    let folder = home
        .join(".cache/tagtone/encoders")
        .join(model.replace('/', "--"));
    let path = folder.join(file);
    if !path.exists() {
        let hub = env::var("HF_ENDPOINT").unwrap_or_else(|_| "https://huggingface.co".into());
        eprintln!("downloading {file} of {model}");
        let agent = ureq::builder()
            .try_proxy_from_env(true)
            .timeout_read(PATIENCE)
            .build();
        let (name, revision) = model.split_once('@').unwrap_or((model, "main"));
        let response = agent
            .get(&format!("{hub}/{name}/resolve/{revision}/{file}"))
            .call();
        let response = response
            .with_context(|| format!("it is not a folder, and the hub did not give its {file}"))?;
        fs::create_dir_all(&folder)?;
        cache::replace_with(&path, |draft, _| {
            Ok(io::copy(&mut response.into_reader(), draft).map(drop)?)
        })?;
    }
    Ok(path)
}
