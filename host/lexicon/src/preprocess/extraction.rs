//! Questions and relative clauses, as CCGbank has them: the wh-word heads the clause, and the word
//! that it was moved from keeps the argument. The thesis leaves these dependencies out.

use super::conjunct_of;
use crate::profile::{Class, Function, Mark, Role, VerbForm};
use crate::tree::{Extractor, Gap, Tree};

pub(super) fn raise_wh_words(tree: &mut Tree) {
    for wh in (0..tree.len()).rev() {
        if !tree[wh].has(Mark::Wh) || tree[wh].role == Role::Punctuation {
            continue;
        }
        let relative = tree
            .sides(wh)
            .1
            .iter()
            .copied()
            .find(|&node| tree[node].function == Function::RelativeClause);
        match relative {
            Some(clause) if tree[clause].class == Class::Verb => {
                head_free_relative(tree, wh, clause)
            }
            _ => front(tree, wh),
        }
    }
    for clause in tree.top_down() {
        if tree[clause].function == Function::RelativeClause && tree[clause].class == Class::Verb {
            find_silent_gap(tree, clause);
        }
    }
}

fn head_free_relative(tree: &mut Tree, wh: usize, clause: usize) {
    tree[wh].extractor = Some(Extractor::FreeRelative);
    tree[clause].relabel(Role::Argument, Function::Complement);
    if tree[wh].class.is_nominal() {
        find_silent_gap(tree, clause);
    }
}

/// The gap of *the food I ate* is after a stranded preposition, or else after the last verb.
fn find_silent_gap(tree: &mut Tree, clause: usize) {
    if tree.subject(clause).is_none_or(|subject| subject > clause) {
        return;
    }
    let mut site = clause;
    let is_verbal = |class| matches!(class, Class::Verb | Class::InfinitiveMarker);
    while let Some(&next) = tree
        .sides(site)
        .1
        .iter()
        .rev()
        .find(|&&node| tree[node].role == Role::Argument)
    {
        if !is_verbal(tree[next].class) && tree[next].class != Class::Adjective {
            break;
        }
        site = next;
    }
    let stranded = tree.dependent(site, |node| {
        node.class == Class::Adposition
            && node.function == Function::Oblique
            && node.dependents().is_empty()
    });
    let lacks_object = tree[site].class == Class::Verb
        && tree[site].verb_form != Some(VerbForm::PastParticiple)
        && tree.dependent_with(site, Function::Complement).is_none();
    if let Some(site) = stranded.or(lacks_object.then_some(site)) {
        open_gap(tree, clause, site, Gap::Nominal);
    }
}

fn open_gap(tree: &mut Tree, clause: usize, site: usize, gap: Gap) {
    tree[site].gap = Some(gap);
    tree[clause].missing = Some(gap);
    // Composition carries a gap out of arguments only.
    let path: Vec<usize> = tree
        .ancestry(site)
        .take_while(|&node| node != clause)
        .collect();
    for node in path {
        if tree[node].function == Function::Oblique {
            tree[node].relabel(Role::Argument, Function::Complement);
        }
    }
}

/// The phrase that a wh-word opens, such as *which book* or *in which*, if a verb governs it.
fn fronted_phrase(tree: &Tree, wh: usize) -> Option<(usize, usize)> {
    let mut phrase = wh;
    loop {
        let head = tree[phrase].head()?;
        let is_verbal = matches!(
            tree[head].class,
            Class::Verb | Class::InfinitiveMarker | Class::Subordinator
        );
        if is_verbal || tree[phrase].origin.is_some() {
            return (phrase < head).then_some((phrase, head));
        }
        let is_pied_piped = phrase == wh && head + 1 == wh && tree[head].class == Class::Adposition;
        if !is_pied_piped
            && (tree.first_word(head) != wh || tree[phrase].function == Function::Coordinator)
        {
            return None;
        }
        phrase = head;
    }
}

fn front(tree: &mut Tree, wh: usize) {
    let Some((phrase, governor)) = fronted_phrase(tree, wh) else {
        return;
    };
    // A phrase that was moved a long way stands before the verbs above its governor too.
    let mut clause = governor;
    while let Some(head) = tree[clause]
        .head()
        .filter(|&head| phrase < head && head < clause)
    {
        clause = head;
    }
    let follows_argument = tree
        .sides(clause)
        .0
        .iter()
        .any(|&node| node < phrase && tree[node].role == Role::Argument);
    if follows_argument || tree[clause].class == Class::Subordinator {
        return;
    }
    leave_gap(tree, phrase, governor, clause);
    tree.detach(phrase);
    tree.promote(wh, clause, Role::Argument, Function::Complement);
    tree[wh].extractor = Some(Extractor::Clause);
    if phrase != wh {
        let function = match tree[phrase].class {
            Class::Adposition if phrase < wh => Function::PiedPiped,
            Class::Noun => Function::Restriction,
            _ => Function::Complement,
        };
        tree.attach(phrase, wh);
        tree[phrase].relabel(Role::Argument, function);
        tree.move_dependents(phrase, wh, |_, _| function == Function::PiedPiped);
    }
    let joins_wh_clause =
        |&node: &usize| conjunct_of(tree, node).is_some_and(|it| tree[it].extractor.is_some());
    let first_alike = tree
        .sides(clause)
        .1
        .iter()
        .copied()
        .find(joins_wh_clause)
        .unwrap_or(usize::MAX);
    tree.move_dependents(clause, wh, |node, _| node < wh || node >= first_alike);
}

fn leave_gap(tree: &mut Tree, phrase: usize, governor: usize, clause: usize) {
    let site = tree[phrase].origin.unwrap_or(governor);
    let gap = match tree[phrase].class {
        class if class.is_nominal() => Gap::Nominal,
        Class::Adjective => Gap::Adjectival,
        _ => Gap::Prepositional,
    };
    match tree[phrase].function {
        Function::Subject if governor == clause => {}
        // *who I think won*: the verb above takes the subject as its object.
        Function::Subject => open_gap(tree, clause, tree[governor].head().unwrap_or(clause), gap),
        Function::Complement => open_gap(tree, clause, site, gap),
        _ => {}
    }
}
