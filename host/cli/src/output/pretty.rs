//! Answers for people to read.

use std::io::{self, Write};

use tagtone_exports::cell_text;

use super::{Review, for_terminal};

/// Longer terms stick out, so that one does not push all the others aside.
const ALIGNED_WIDTH: usize = 32;

pub fn write(review: &Review<'_>, out: &mut impl Write) -> io::Result<()> {
    if let Some(file) = review.file {
        write!(out, "{}:", for_terminal(file))?;
    }
    writeln!(out, "{}: {}", review.row, for_terminal(review.text))?;
    for (name, value) in review.columns.names.iter().zip(review.columns.values) {
        writeln!(
            out,
            "   [{}: {}]",
            for_terminal(name),
            for_terminal(&cell_text(value))
        )?;
    }
    if let Some(words) = &review.words {
        let tagged = words
            .words
            .iter()
            .zip(&words.labels)
            .map(|(word, label)| format!("{word}|{label}"));
        writeln!(
            out,
            "   {}",
            for_terminal(&tagged.collect::<Vec<_>>().join(" "))
        )?;
    }
    if review.aspects.is_empty() {
        writeln!(out, "   (no aspects)")?;
    }
    let widths = review
        .aspects
        .iter()
        .map(|aspect| aspect.term.chars().count());
    let width = widths.max().unwrap_or(0).min(ALIGNED_WIDTH);
    for aspect in &review.aspects {
        let term = for_terminal(aspect.term);
        writeln!(
            out,
            "   {term:width$}  {:8}  {:.2}",
            aspect.polarity, aspect.confidence
        )?;
        if let Some(reasons) = &aspect.reasons {
            let attends = for_terminal(&reasons.attends_in_words());
            writeln!(out, "      gate {:.2}, attends to {attends}", reasons.gate)?;
        }
    }
    Ok(())
}
