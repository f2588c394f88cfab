//! What reading found, for standard error.

use std::io::{self, IsTerminal, Write};

use indicatif::ProgressBar;
use tagtone_exports::wording::{counted, grouped};
use tagtone_exports::{Note, NoteKind, Summary};

use tagtone_report::Languages;

use crate::output::for_terminal;

pub struct Messages {
    /// Notes wait for the end unless someone is watching, so that a closed pipe ends in silence.
    waiting: Vec<String>,
    /// How many of the reader's notes have come.
    heard: usize,
    quiet: bool,
    progress: ProgressBar,
}

impl Messages {
    pub fn new(quiet: bool, progress: ProgressBar) -> Self {
        Self {
            waiting: Vec::new(),
            heard: 0,
            quiet,
            progress,
        }
    }

    pub fn hear(&mut self, note: &Note) {
        self.heard += 1;
        match note.kind {
            NoteKind::Warning => self.warn(format!("warning: {note}")),
            _ => self.note(note.to_string()),
        }
    }

    /// Says this unless the user asked for quiet.
    pub fn note(&mut self, message: String) {
        if !self.quiet {
            self.warn(message);
        }
    }

    pub fn warn(&mut self, message: String) {
        self.waiting.push(message);
        if io::stderr().is_terminal() {
            self.print();
        }
    }

    pub fn print(&mut self) {
        for message in self.waiting.drain(..) {
            // There is nowhere left to report a failure.
            self.progress
                .suspend(|| writeln!(io::stderr(), "{}", for_terminal(&message)).ok());
        }
    }

    /// Prints the notes, and the counts if they are `wanted` or something is amiss.
    pub fn finish(mut self, summary: &Summary, languages: &Languages, wanted: bool) {
        for note in summary.notes.iter().skip(self.heard) {
            self.hear(note);
        }
        let mut line = format!("{} read", counted(summary.reviews, "review"));
        for (count, kind) in [(summary.empty, "empty"), (summary.undated, "undated")] {
            if count > 0 {
                line += &format!(", {} {kind}", grouped(count));
            }
        }
        if let Some(listed) = languages.listed(true) {
            line += &format!("; {listed}");
        }
        if let Some(listed) = languages.listed(false) {
            let count = grouped(languages.unread());
            line += &format!(
                "; {count} in a language that the model cannot read, by the look of it: {listed}"
            );
        }
        if summary.skipped > 0 {
            self.warn(format!(
                "{line}; {} skipped",
                counted(summary.skipped, "bad row")
            ));
        } else if wanted || languages.unread() > 0 {
            self.note(line);
        }
        self.print();
    }
}
