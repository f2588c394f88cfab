//! What reading found, for standard error.

use std::io::{self, IsTerminal, Write};

use indicatif::{HumanCount, ProgressBar, ProgressStyle};

use super::language::looks_foreign;
use crate::output::for_terminal;

/// Later skipped rows are only counted.
const NAMED_SKIPS: u64 = 20;

/// Counts of what was read, and notes on how.
pub struct Tally {
    pub reviews: u64,
    pub empty: u64,
    pub foreign: u64,
    pub skipped: u64,
    /// Notes wait for the end unless someone is watching, so that a closed pipe ends in silence.
    waiting: Vec<String>,
    quiet: bool,
    progress: ProgressBar,
}

impl Tally {
    pub fn new(quiet: bool, progress: ProgressBar) -> Self {
        Self {
            reviews: 0,
            empty: 0,
            foreign: 0,
            skipped: 0,
            waiting: Vec::new(),
            quiet,
            progress,
        }
    }

    pub(super) fn note(&mut self, note: String) {
        if !self.quiet {
            self.warn(note);
        }
    }

    /// For a file that is read whole before its first record: the bar then counts reviews.
    pub(super) fn count_reviews_instead_of_bytes(&mut self) {
        let style = ProgressStyle::with_template("{spinner} {msg} reviews read");
        self.progress
            .set_style(style.expect("the template is valid"));
    }

    pub(super) fn count(&mut self, review: &str) {
        self.reviews += 1;
        self.empty += u64::from(review.trim().is_empty());
        self.foreign += u64::from(looks_foreign(review));
        if self.reviews.is_multiple_of(200) {
            self.progress
                .set_message(HumanCount(self.reviews).to_string());
        }
    }

    pub(super) fn skip(&mut self, error: &anyhow::Error) {
        self.skipped += 1;
        if self.skipped <= NAMED_SKIPS {
            self.note(format!("skipped {error:#}"));
        }
    }

    fn warn(&mut self, note: String) {
        self.waiting.push(note);
        if io::stderr().is_terminal() {
            self.print_notes();
        }
    }

    pub fn print_notes(&mut self) {
        for note in self.waiting.drain(..) {
            // There is nowhere left to report a failure.
            self.progress
                .suspend(|| writeln!(io::stderr(), "{}", for_terminal(&note)).ok());
        }
    }

    /// Prints the notes, and the counts if they are `wanted` or something is amiss.
    pub fn print_summary(&mut self, wanted: bool) {
        let mut summary = format!("{} read", counted(self.reviews, "review"));
        if self.empty > 0 {
            summary += &format!(", {} empty", HumanCount(self.empty));
        }
        if self.foreign > 0 {
            summary += &format!(
                ", {} not in English by the look of it, which the model cannot read",
                HumanCount(self.foreign)
            );
        }
        if self.skipped > 0 {
            self.warn(format!(
                "{summary}; {} skipped",
                counted(self.skipped, "bad row")
            ));
        } else if wanted || self.foreign > 0 {
            self.note(summary);
        }
        self.print_notes();
    }
}

pub fn counted(count: u64, thing: &str) -> String {
    format!(
        "{} {thing}{}",
        HumanCount(count),
        if count == 1 { "" } else { "s" }
    )
}
