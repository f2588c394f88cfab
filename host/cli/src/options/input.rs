//! The options that say what to read.

use std::fs::{self, File};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use tagtone_exports::{Options, Reader, Record, Sink};
use tagtone_report::Files;

use crate::messages::{Messages, Watched};

/// The name that it goes by.
pub const STANDARD_INPUT: &str = "standard input";

#[derive(clap::Args)]
#[command(next_help_heading = "Input")]
pub struct Input {
    /// Files of reviews: CSV, TSV, XLSX, XLS, ODS, JSON, JSON lines, or .txt with one a line, gzipped or not.
    /// With none, or with -, standard input is read.
    #[arg(value_name = "FILE", help_heading = None)]
    pub files: Vec<PathBuf>,

    /// A review to read instead of files. It can be repeated.
    #[arg(long, allow_hyphen_values = true, conflicts_with_all = ["files", "columns", "input_format"])]
    text: Vec<String>,

    /// Print no progress, notes or summary. Warnings and skipped rows are still told.
    #[arg(short, long)]
    quiet: bool,
}

impl Input {
    /// Whether the user named nothing to read.
    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.text.is_empty()
    }

    /// The files to read, with `-` for standard input.
    pub fn paths(&self) -> Vec<PathBuf> {
        match self.is_empty() {
            true => vec!["-".into()],
            false => self.files.clone(),
        }
    }

    /// With a bar on standard error, if it is `wanted` and the input is all in ordinary files.
    pub fn messages(&self, wanted: bool) -> Messages {
        let size = |path| Some(fs::metadata(path).ok().filter(fs::Metadata::is_file)?.len());
        let total = self.files.iter().map(size).sum::<Option<u64>>();
        let total = total.filter(|&total| total > 0 && wanted && !self.quiet);
        let style = ProgressStyle::with_template("{wide_bar} {percent}%, {eta} left");
        let bar = total.map_or_else(ProgressBar::hidden, ProgressBar::new);
        Messages::new(
            self.quiet,
            bar.with_style(style.expect("the template is valid")),
        )
    }

    /// Looks at every file first, so that a long run does not end on a typo. `check` will see each
    /// record in order, and its error makes a bad row.
    pub fn open<C: FnMut(&Record) -> anyhow::Result<()> + Send + 'static>(
        &self,
        options: &Options,
        messages: &Messages,
        check: C,
    ) -> anyhow::Result<impl Files<anyhow::Error> + use<C>> {
        let (paths, texts, messages) = (self.paths(), self.text.clone(), messages.clone());
        for path in paths.iter().filter(|&path| path != "-") {
            let name = path.display().to_string();
            let metadata = fs::metadata(path).with_context(|| name.clone())?;
            ensure!(!metadata.is_dir(), "{name}: is a folder, not a file");
            options.format_of(&name)?;
        }
        Ok(move |reader: &mut Reader, sink: &mut dyn Sink| {
            let progress = messages.progress.clone();
            let sink = &mut Watched {
                sink,
                messages,
                check,
            };
            if !texts.is_empty() {
                reader.read_texts("--text", texts.iter().map(String::as_str), sink)?;
            }
            for path in &paths {
                if path == "-" {
                    if io::stdin().is_terminal() {
                        eprintln!("Type a review and press Enter. End the input to stop.");
                    }
                    reader.read(STANDARD_INPUT, io::stdin(), sink)?;
                } else {
                    let name = path.display().to_string();
                    let file = File::open(path).with_context(|| name.clone())?;
                    reader.read(&name, progress.wrap_read(file), sink)?;
                }
            }
            Ok(())
        })
    }
}

pub fn lower_case_extension(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}
