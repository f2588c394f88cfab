//! Answers for people to read.

use std::collections::BTreeSet;
use std::io::{self, Write};

use tagtone_engine::language::Language;
use tagtone_engine::presented::{Aspect, Judged, Opinion, Reasons};
use tagtone_exports::cell_text;

use super::review::attends_in_words;
use super::{Detail, Review, for_terminal};

/// Longer terms stick out, so that one does not push all the others aside.
const ALIGNED_WIDTH: usize = 32;

pub fn write(review: &Review<'_>, detail: Detail, out: &mut impl Write) -> io::Result<()> {
    if let Some(file) = review.file {
        write!(out, "{}:", for_terminal(file))?;
    }
    writeln!(out, "{}: {}", review.row, for_terminal(review.text))?;
    if review.answer.language != Language::ENGLISH {
        writeln!(out, "   [{}]", review.answer.language.name())?;
    }
    for (name, value) in review.columns.names.iter().zip(review.columns.values) {
        writeln!(
            out,
            "   [{}: {}]",
            for_terminal(name),
            for_terminal(&cell_text(value))
        )?;
    }
    if let Some(words) = &review.answer.words {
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
    match (&*lines, &review.answer.opinions) {
        ([], _) if !detail.query.terms.is_empty() => writeln!(out, "   (not mentioned)")?,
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
            line.judged.polarity, line.judged.confidence
        )?;
        if let Some(topic) = line.topic {
            write!(out, "  {}", for_terminal(topic))?;
        }
        writeln!(out)?;
        if let Some(reasons) = line.reasons {
            let attends = for_terminal(&attends_in_words(reasons));
            writeln!(out, "      gate {:.2}, attends to {attends}", reasons.gate)?;
        }
    }
    Ok(())
}

struct Line<'a> {
    start: usize,
    words: String,
    judged: Judged<'a>,
    topic: Option<&'a str>,
    reasons: Option<&'a Reasons<'a>>,
}

/// The opinions and the aspects, in the text's order. An aspect that an opinion is about would
/// only repeat it, unless the user asked about aspects.
fn lines<'a>(review: &'a Review<'a>, detail: Detail) -> Vec<Line<'a>> {
    let opinions = || review.answer.opinions.iter().flatten();
    let targets = opinions().filter_map(|opinion| opinion.aspect);
    let targets = BTreeSet::from_iter(targets.map(|target| (target.start, target.end)));
    let is_asked = detail.query.explain || !detail.query.terms.is_empty();
    let is_news = |aspect: &&Aspect<'_>| {
        let nearest = targets.range(..(aspect.judged.term.end, 0)).next_back();
        is_asked || nearest.is_none_or(|&(_, end)| end <= aspect.judged.term.start)
    };
    let of_aspect = |Aspect { judged, reasons }: &'a Aspect<'a>| Line {
        start: judged.term.start,
        words: judged.term.term.into(),
        judged: *judged,
        topic: None,
        reasons: reasons.as_ref(),
    };
    let of_opinion = |&Opinion {
                          judged,
                          topic,
                          aspect,
                      }: &Opinion<'a>| Line {
        start: aspect.unwrap_or(judged.term).start,
        words: match aspect {
            Some(aspect) => format!("{}: {}", aspect.term, judged.term.term),
            None => judged.term.term.into(),
        },
        judged,
        topic: Some(topic),
        reasons: None,
    };
    let aspects = review.answer.aspects.iter().filter(is_news).map(of_aspect);
    let mut lines = Vec::from_iter(aspects.chain(opinions().map(of_opinion)));
    lines.sort_by_key(|line| line.start);
    lines
}
