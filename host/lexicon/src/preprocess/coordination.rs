//! Steps that bring every coordination to one shape: the coordinator hangs on the earlier conjunct
//! and heads the later one.

use crate::profile::{Class, Function, Profile, Role};
use crate::tree::Tree;

/// §3.6.1: each later conjunct gets a coordinator, which in a list is the comma before it.
pub(super) fn link_conjuncts(tree: &mut Tree, profile: &Profile) {
    let coordinator_role = profile
        .role_of(Function::Coordinator)
        .unwrap_or(Role::Adjunct);
    let conjunct_role = profile
        .role_of(Function::Conjunct)
        .unwrap_or(Role::Argument);
    for node in tree.top_down() {
        let Some(head) = tree[node]
            .head()
            .filter(|&head| head < node && is_loose_conjunct(tree, node))
        else {
            continue;
        };
        let Some(coordinator) =
            conjunction_for(tree, node, head).or_else(|| separator_before(tree, node, false))
        else {
            tree[node].relabel(Role::Adjunct, Function::Conjunct);
            continue;
        };
        if tree[coordinator].class == Class::Punctuation && coordinator_role == Role::Argument {
            // An argument is named by its tag, and its head should not ask for a comma.
            tree[coordinator].tag = "CC";
        }
        tree.promote(coordinator, node, conjunct_role, Function::Conjunct);
        tree[coordinator].relabel(coordinator_role, Function::Coordinator);
        tree.move_dependents(node, coordinator, |dependent, _| dependent < coordinator);
    }
}

/// §3.6.1: each conjunct of a list hangs on the one before it, not on the first.
pub(super) fn chain_conjuncts(tree: &mut Tree) {
    for head in tree.top_down() {
        let after = tree.sides(head).1.to_vec();
        for pair in after.windows(2) {
            if pair
                .iter()
                .all(|&node| tree[node].function == Function::Coordinator)
                && let Some(&last) = tree.sides(pair[0]).1.last()
                && tree[last].function == Function::Conjunct
            {
                tree.attach(pair[1], last);
            }
        }
    }
}

/// CCGbank joins an apposition or a run-on clause as it does a conjunct, by the mark before it.
pub(super) fn link_juxtaposed(tree: &mut Tree) {
    for node in tree.top_down() {
        let function = tree[node].function;
        if matches!(function, Function::Apposition | Function::Parataxis)
            && tree[node].head().is_some_and(|head| head < node)
            && let Some(mark) = separator_before(tree, node, true)
        {
            tree.promote(mark, node, Role::Argument, function);
            tree[mark].relabel(Role::Adjunct, Function::Coordinator);
        }
    }
}

/// The conjunct that a coordinator heads.
pub(crate) fn conjunct_of(tree: &Tree, coordinator: usize) -> Option<usize> {
    let is_conjunct = |&node: &usize| {
        matches!(
            tree[node].function,
            Function::Conjunct | Function::Apposition | Function::Parataxis
        )
    };
    let mut after = tree.sides(coordinator).1.iter().copied();
    after
        .find(is_conjunct)
        .filter(|_| tree[coordinator].function == Function::Coordinator)
}

fn is_loose_conjunct(tree: &Tree, node: usize) -> bool {
    match tree[node].function {
        Function::Conjunct => tree[node]
            .head()
            .is_some_and(|head| conjunct_of(tree, head) != Some(node)),
        // CoNLL-2008 gives a conjunct the coordinator's label when only a comma comes before it.
        Function::Coordinator => {
            !matches!(tree[node].class, Class::Conjunction | Class::Punctuation)
                && tree[node].role == Role::Argument
                && conjunct_of(tree, node).is_none()
        }
        _ => false,
    }
}

/// The conjunction hangs on the later conjunct in UD 2, and on the first in UD 1.
fn conjunction_for(tree: &Tree, conjunct: usize, head: usize) -> Option<usize> {
    let is_free = |&node: &usize| {
        tree[node].function == Function::Coordinator
            && conjunct_of(tree, node).is_none()
            && !is_loose_conjunct(tree, node)
    };
    let sister = tree
        .sides(head)
        .1
        .iter()
        .copied()
        .take_while(|&node| node < conjunct)
        .last();
    tree.sides(conjunct)
        .0
        .first()
        .copied()
        .filter(is_free)
        .or(sister.filter(is_free))
}

/// The comma, semicolon, colon or dash among the marks just before a phrase.
fn separator_before(tree: &Tree, node: usize, or_bracket: bool) -> Option<usize> {
    let mut marks = (0..tree.first_word(node))
        .rev()
        .take_while(|&mark| tree[mark].role == Role::Punctuation);
    marks.find(|&mark| match super::punctuation_name(&tree[mark].form) {
        "," | ";" | ":" => true,
        "LRB" => or_bracket,
        _ => false,
    })
}
