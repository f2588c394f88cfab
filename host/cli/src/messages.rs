//! Progress, and what reading found, for standard error.

use std::io::{self, IsTerminal, Write};
use std::sync::{Arc, Mutex};

use indicatif::{ProgressBar, ProgressStyle};
use tagtone_exports::wording::{counted, grouped};
use tagtone_exports::{Note, NoteKind, Record, Sink, SinkError, Summary};
use tagtone_report::Languages;

use crate::output::{for_terminal, is_closed_pipe};

/// The reader's thread and the command's share them.
#[derive(Clone)]
pub struct Messages {
    state: Arc<Mutex<State>>,
    quiet: bool,
    pub progress: ProgressBar,
}

#[derive(Default)]
struct State {
    /// Notes wait for the end unless someone is watching, so that a closed pipe ends in silence.
    waiting: Vec<String>,
    /// How many of the reader's notes have come.
    heard: usize,
}

impl Messages {
    pub fn new(quiet: bool, progress: ProgressBar) -> Self {
        Self {
            state: Arc::default(),
            quiet,
            progress,
        }
    }

    fn state(&self) -> std::sync::MutexGuard<'_, State> {
        self.state.lock().expect("no holder panics")
    }

    fn hear(&self, note: &Note) {
        self.state().heard += 1;
        match note.kind {
            NoteKind::Warning => self.warn(format!("warning: {note}")),
            _ => self.note(note.to_string()),
        }
    }

    /// Says this unless the user asked for quiet.
    pub fn note(&self, message: String) {
        if !self.quiet {
            self.warn(message);
        }
    }

    fn warn(&self, message: String) {
        self.state().waiting.push(message);
        if io::stderr().is_terminal() {
            self.print();
        }
    }

    fn print(&self) {
        for message in self.state().waiting.drain(..) {
            // There is nowhere left to report a failure.
            self.progress
                .suspend(|| writeln!(io::stderr(), "{}", for_terminal(&message)).ok());
        }
    }

    /// Ends the progress. What was heard may explain an error, so it comes first.
    pub fn after<T>(&self, outcome: anyhow::Result<T>) -> anyhow::Result<T> {
        self.progress.finish_and_clear();
        if outcome.as_ref().is_err_and(|error| !is_closed_pipe(error)) {
            self.print();
        }
        outcome
    }

    /// Prints the notes, and the counts if they are `wanted` or something is amiss.
    pub fn finish(self, summary: &Summary, languages: &Languages, wanted: bool) {
        let heard = self.state().heard;
        summary.notes[heard..]
            .iter()
            .for_each(|note| self.hear(note));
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

/// Shows what passes from the reader to a sink. An error of `check` makes a bad row.
pub struct Watched<'a, C> {
    pub sink: &'a mut dyn Sink,
    pub messages: Messages,
    pub check: C,
}

impl<C: FnMut(&Record) -> anyhow::Result<()>> Sink for Watched<'_, C> {
    fn check(&mut self, record: &Record) -> Result<(), SinkError> {
        Ok((self.check)(record)?)
    }

    fn take(&mut self, record: Record) -> Result<(), SinkError> {
        if record.row.is_multiple_of(200) {
            (self.messages.progress).set_message(grouped(record.row as u64));
        }
        self.sink.take(record)
    }

    fn note(&mut self, note: &Note) {
        self.messages.hear(note);
    }

    fn read_whole(&mut self) {
        let style = ProgressStyle::with_template("{spinner} {msg} reviews read");
        (self.messages.progress).set_style(style.expect("the template is valid"));
    }

    fn end_file(&mut self) -> Result<(), SinkError> {
        self.sink.end_file()
    }
}
