//! A derivation as the literature draws it: words on top, and under each step a labelled line.

use std::ops::Range;

use tagtone_core::ccg::{Derivation, Notation};
use unicode_width::UnicodeWidthStr;

/// The space between two words' columns.
const GAP: usize = 2;

/// One node: a line that ends in its rule, and its category under that.
struct Step {
    span: Range<usize>,
    rule: String,
    category: String,
    /// How many steps lie between it and its farthest word.
    height: usize,
}

/// `words` may all be empty, and then the categories stand on top.
pub fn draw(root: Derivation, words: &[String], notation: Notation) -> String {
    let mut steps = Vec::new();
    let tallest = collect(root, notation, &mut steps);
    let mut widths: Vec<usize> = words.iter().map(|word| word.width()).collect();
    for step in &steps {
        let needed = step.category.width().max(step.rule.width() + 1);
        widths[step.span.end - 1] += needed.saturating_sub(extent(&widths, &step.span));
    }
    let has_words = words.iter().any(|word| !word.is_empty());
    let mut lines = Vec::new();
    if has_words {
        let cells = words
            .iter()
            .enumerate()
            .map(|(index, word)| (index..index + 1, word.clone()));
        lines.push(row(&widths, cells));
    }
    for height in 0..=tallest {
        let level = || steps.iter().filter(|step| step.height == height);
        if height > 0 || has_words {
            let rule = |step: &Step| {
                "-".repeat(extent(&widths, &step.span) - step.rule.width()) + &step.rule
            };
            lines.push(row(
                &widths,
                level().map(|step| (step.span.clone(), rule(step))),
            ));
        }
        lines.push(row(
            &widths,
            level().map(|step| (step.span.clone(), step.category.clone())),
        ));
    }
    lines.concat()
}

/// Lists the steps with each after its premises, and returns the height of `node`.
fn collect(node: Derivation, notation: Notation, steps: &mut Vec<Step>) -> usize {
    let height = node
        .children()
        .map(|child| collect(child, notation, steps) + 1)
        .max()
        .unwrap_or(0);
    steps.push(Step {
        span: node.span(),
        rule: node.rule().map(|rule| rule.to_string()).unwrap_or_default(),
        category: node.category().display(notation).to_string(),
        height,
    });
    height
}

fn extent(widths: &[usize], span: &Range<usize>) -> usize {
    widths[span.clone()].iter().sum::<usize>() + GAP * (span.len() - 1)
}

/// Centres each text under its words. The cells come from left to right.
fn row(widths: &[usize], cells: impl Iterator<Item = (Range<usize>, String)>) -> String {
    let (mut line, mut column) = (String::new(), 0);
    for (span, text) in cells {
        let left = widths[..span.start].iter().sum::<usize>() + GAP * span.start;
        let start = left + (extent(widths, &span) - text.width()) / 2;
        line += &(" ".repeat(start - column) + &text);
        column = start + text.width();
    }
    line + "\n"
}
