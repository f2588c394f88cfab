//! Steps that make one word of several nodes.

use crate::profile::{Class, Function, Role};
use crate::tree::Tree;

/// §3.6.3: `190`, `-` and `point` become `190-point`, with the tag and arc of the last part.
pub(super) fn join_hyphenated(tree: &mut Tree) {
    for word in (1..tree.len()).rev() {
        if tree[word].is_merged {
            continue;
        }
        for part in (0..word).rev() {
            let is_part = |node: usize| tree[node].function == Function::HyphenPart;
            if !is_part(part)
                || tree
                    .ancestry(part)
                    .find(|&node| node == word || !is_part(node))
                    != Some(word)
            {
                break;
            }
            tree[word].form = format!("{}{}", tree[part].form, tree[word].form).into();
            merge(tree, part);
        }
    }
    tree.drop_merged();
}

/// §3.6.6: `sullo` is entered twice, as a preposition and as an article. The preposition stays.
pub(super) fn join_contractions(tree: &mut Tree) {
    for article in 1..tree.len() {
        let preposition = article - 1;
        let is_contraction = tree[preposition].class == Class::Adposition
            && tree[article].class == Class::Determiner
            && tree[preposition].form == tree[article].form
            && tree[article].head().is_some();
        if is_contraction {
            if let Some(noun) = tree.dependent(article, |node| node.role == Role::Argument) {
                tree.promote(noun, article, Role::Adjunct, Function::Determiner);
            }
            merge(tree, article);
        }
    }
    tree.drop_merged();
}

fn merge(tree: &mut Tree, node: usize) {
    if let Some(head) = tree[node].head() {
        tree.move_dependents(node, head, |_, _| true);
        tree.detach(node);
        tree[node].is_merged = true;
    }
}
