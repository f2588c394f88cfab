//! Punctuation takes no part in the rewriting, and treebanks often attach it across other arcs.
//! So it is set aside first, and put back last where it crosses nothing.

use crate::profile::{Class, Role};
use crate::tree::Tree;

pub(super) fn set_aside(tree: &mut Tree) {
    for node in tree.top_down() {
        if let (Role::Punctuation, Some(head)) = (tree[node].role, tree[node].head()) {
            tree.move_dependents(node, head, |_, _| true);
            tree.detach(node);
            tree[node].class = Class::Punctuation;
        }
    }
}

/// Hangs each mark on the lowest word that covers both of its neighbours.
pub(super) fn reattach(tree: &mut Tree) {
    let words: Vec<usize> = (0..tree.len())
        .filter(|&node| tree[node].role != Role::Punctuation)
        .collect();
    for mark in 0..tree.len() {
        if tree[mark].role != Role::Punctuation {
            continue;
        }
        let (before, after) = words.split_at(words.partition_point(|&word| word < mark));
        let head = before
            .last()
            .zip(after.first())
            .and_then(|(&left, &right)| {
                let mut covers_left = vec![false; tree.len()];
                tree.ancestry(left)
                    .for_each(|node| covers_left[node] = true);
                tree.ancestry(right).find(|&node| covers_left[node])
            });
        tree.attach(mark, head.unwrap_or(tree.root()));
    }
}

/// The atom of a mark, or `"` for a quote that may open or close.
pub(crate) fn punctuation_name(form: &str) -> &'static str {
    match form {
        "-LRB-" | "-LCB-" | "-LSB-" => return "LRB",
        "-RRB-" | "-RCB-" | "-RSB-" => return "RRB",
        "''" => return "RQU",
        _ if form.starts_with("..") => return ":",
        _ => {}
    }
    match form.chars().next() {
        Some(',' | '，' | '、' | '،') => ",",
        Some('.' | '!' | '?' | '。' | '！' | '？' | '؟' | '।') => ".",
        Some(';' | '；') => ";",
        Some('(' | '[' | '{' | '<' | '（') => "LRB",
        Some(')' | ']' | '}' | '>' | '）') => "RRB",
        Some('`' | '“' | '‘' | '«' | '„' | '「') => "LQU",
        Some('”' | '’' | '»' | '」') => "RQU",
        Some('"' | '\'') => "\"",
        _ => ":",
    }
}
