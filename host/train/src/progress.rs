//! One look for every progress bar.

use indicatif::{ProgressBar, ProgressStyle};

pub fn bar(name: &str, length: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {wide_bar} {pos}/{len} {eta} left {msg}");
    ProgressBar::new(length as u64)
        .with_style(style.expect("the template is valid"))
        .with_prefix(name.to_owned())
}
