//! Answers for people to read.

use std::collections::BTreeSet;
use std::io::{self, Write};

use tagtone_engine::language::Language;
use tagtone_exports::cell_text;

use super::review::{Reasons, Term, Verdict};
use super::{Detail, Review, for_terminal};

/// Longer terms stick out, so that one does not push all the others aside.
const ALIGNED_WIDTH: usize = 32;

pub fn write(review: &Review<'_>, detail: Detail, out: &mut impl Write) -> io::Result<()> {
    if let Some(file) = review.file {
        write!(out, "{}:", for_terminal(file))?;
    }
    writeln!(out, "{}: {}", review.row, for_terminal(review.text))?;
    if review.language != Language::ENGLISH {
        writeln!(out, "   [{}]", review.language.name())?;
    }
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
    let lines = lines(review, detail);
    match (&*lines, &review.opinions) {
        ([], _) if detail.given => writeln!(out, "   (not mentioned)")?,
        ([], None) => writeln!(out, "   (no aspects)")?,
        ([], Some(_)) => writeln!(out, "   (no opinions)")?,
        _ => {}
    }
    let widths = lines.iter().map(|line| line.words.chars().count());
    let width = widths.max().unwrap_or(0).min(ALIGNED_WIDTH);
    for line in &lines {
        let words = for_terminal(&line.words);
        write!(
            out,
            "   {words:width$}  {:8}  {:.2}",
            line.polarity, line.confidence
        )?;
        if let Some(topic) = line.topic {
            write!(out, "  {}", for_terminal(topic))?;
        }
        writeln!(out)?;
        if let Some(reasons) = line.reasons {
            let attends = for_terminal(&reasons.attends_in_words());
            writeln!(out, "      gate {:.2}, attends to {attends}", reasons.gate)?;
        }
    }
    Ok(())
}

struct Line<'a> {
    start: usize,
    words: String,
    polarity: &'a str,
    confidence: f32,
    topic: Option<&'a str>,
    reasons: Option<&'a Reasons<'a>>,
}

/// The opinions and the aspects, in the text's order. An aspect that an opinion is about would
/// only repeat it, unless the user asked about aspects.
fn lines<'a>(review: &'a Review<'a>, detail: Detail) -> Vec<Line<'a>> {
    let opinions = || review.opinions.iter().flatten();
    let targets = opinions().filter_map(|opinion| opinion.aspect);
    let targets = BTreeSet::from_iter(targets.map(|target| (target.start, target.end)));
    let is_news = |aspect: &&Term<'_>| {
        let nearest = targets.range(..(aspect.end, 0)).next_back();
        detail.explain || detail.given || nearest.is_none_or(|&(_, end)| end <= aspect.start)
    };
    let of_aspect = |aspect: &'a Term<'a>| Line {
        start: aspect.start,
        words: aspect.term.into(),
        polarity: aspect.polarity,
        confidence: aspect.confidence,
        topic: None,
        reasons: aspect.reasons.as_ref(),
    };
    let of_opinion = |opinion: &'a Verdict<'a>| Line {
        start: opinion.aspect.unwrap_or(opinion.words).start,
        words: match opinion.aspect {
            Some(aspect) => format!("{}: {}", aspect.term, opinion.words.term),
            None => opinion.words.term.into(),
        },
        polarity: opinion.polarity,
        confidence: opinion.confidence,
        topic: Some(opinion.topic),
        reasons: None,
    };
    let aspects = review.aspects.iter().filter(is_news).map(of_aspect);
    let mut lines = Vec::from_iter(aspects.chain(opinions().map(of_opinion)));
    lines.sort_by_key(|line| line.start);
    lines
}
