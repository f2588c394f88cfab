//! Universal Dependencies hangs prepositions, auxiliaries, copulas and subordinators under content
//! words. In CCG they are the heads.
//!
//! A content word and its function words, innermost first, form a ladder on which each rung takes
//! the one below as its argument. Every other dependent of the content word then moves to the rung
//! that it belongs to.

use super::conjunct_of;
use crate::profile::{Class, Function, Mark, Role, VerbForm};
use crate::tree::Tree;

/// In *there is a dog* and *it is hard to say* the expletive is the subject, and the treebank's
/// subject is a complement. Any other expletive is a clitic, and an adjunct.
pub(super) fn settle_expletives(tree: &mut Tree) {
    for node in tree.top_down() {
        let Some(head) = tree[node]
            .head()
            .filter(|_| tree[node].function == Function::Expletive)
        else {
            continue;
        };
        let is_dummy = tree[node].has(Mark::ExistentialThere) || tree[node].has(Mark::ExpletiveIt);
        match tree.dependent_with(head, Function::Subject) {
            Some(subject) if is_dummy && subject > head.max(node) => {
                tree[subject].function = Function::Complement
            }
            None if is_dummy => {}
            _ => tree[node].relabel(Role::Adjunct, Function::Modifier),
        }
    }
}

pub(super) fn raise(tree: &mut Tree) {
    for node in tree.top_down() {
        find_oblique(tree, node);
        strand_preposition(tree, node);
    }
    for content in tree.bottom_up() {
        let ladder = ladder(tree, content);
        if ladder.len() == 1 {
            continue;
        }
        let (left, right) = tree.sides(content);
        let mut moves = place(tree, &ladder, left.iter().rev().copied().collect());
        moves.extend(place(tree, &ladder, right.to_vec()));
        for (dependent, rung) in moves.into_iter().filter(|&(_, rung)| rung > 0) {
            tree[dependent].origin.get_or_insert(content);
            tree.attach(dependent, ladder[rung]);
        }
        for pair in ladder.windows(2) {
            climb(tree, pair[0], pair[1]);
        }
    }
}

/// Version 1 of UD has no label for the prepositional phrases of verbs and adjectives.
fn find_oblique(tree: &mut Tree, node: usize) {
    let is_predicate = |head: usize| matches!(tree[head].class, Class::Verb | Class::Adjective);
    if tree[node].function == Function::Modifier
        && tree[node].head().is_some_and(is_predicate)
        && tree
            .dependent(node, |case| {
                case.function == Function::Case && case.class == Class::Adposition
            })
            .is_some()
    {
        tree[node].function = Function::Oblique;
    }
}

/// In *what did you pay with*, the preposition stays by the verb and *what* is its moved object.
fn strand_preposition(tree: &mut Tree, preposition: usize) {
    if tree[preposition].function == Function::Case
        && let Some(object) = tree[preposition].head()
        && let Some(governor) = tree[object].head()
        && (object..preposition).contains(&governor)
    {
        tree.attach(preposition, governor);
        tree[preposition].relabel(Role::Adjunct, Function::Oblique);
        tree[object].relabel(Role::Argument, Function::Complement);
        tree[object].origin = Some(preposition);
    }
}

fn ladder(tree: &Tree, content: usize) -> Vec<usize> {
    let is_function_word = |node: &usize| {
        let function = tree[*node].function;
        function.is_verbal() || matches!(function, Function::Case | Function::Marker)
    };
    let (left, right) = tree.sides(content);
    let mut left = left
        .iter()
        .rev()
        .copied()
        .filter(is_function_word)
        .peekable();
    let mut right = right.iter().copied().filter(is_function_word).peekable();
    let mut ladder = vec![content];
    // Endings bind first, then prepositions and verbs, and subordinators last.
    while let Some(next) = (right.next_if(|&node| tree[node].function == Function::Case))
        .or_else(|| left.next_if(|&node| tree[node].function != Function::Marker))
        .or_else(|| right.next())
        .or_else(|| left.next())
    {
        ladder.push(next);
    }
    ladder
}

/// The rung for each dependent on one side, given innermost first. No arcs cross as long as the
/// rungs never fall on the way out.
fn place(tree: &Tree, ladder: &[usize], side: Vec<usize>) -> Vec<(usize, usize)> {
    let rung_of = |node: usize| ladder.iter().position(|&rung| rung == node);
    let mut ceilings = vec![0; side.len()];
    let mut ceiling = ladder.len() - 1;
    for (index, &dependent) in side.iter().enumerate().rev() {
        ceiling = rung_of(dependent).unwrap_or(ceiling);
        if tree[dependent].function == Function::Determiner
            && !side[..index].iter().any(|&n| rung_of(n).is_some())
        {
            ceiling = 0;
        }
        ceilings[index] = ceiling;
    }
    let mut floor = 0;
    let mut moves = Vec::new();
    for (&dependent, ceiling) in side.iter().zip(ceilings) {
        if let Some(rung) = rung_of(dependent) {
            floor = rung;
        } else {
            floor = floor.max(wanted_rung(tree, ladder, dependent).min(ceiling));
            moves.push((dependent, floor));
        }
    }
    moves
}

fn wanted_rung(tree: &Tree, ladder: &[usize], dependent: usize) -> usize {
    let content = ladder[0];
    let is_verb = tree[content].class == Class::Verb;
    // In *the trouble is that he left* the copula belongs to an outer clause.
    let subjects: Vec<usize> = tree[content]
        .dependents()
        .iter()
        .copied()
        .filter(|&node| tree[node].function.is_subject())
        .collect();
    let is_verbal = |rung: &usize| tree[ladder[*rung]].function.is_verbal();
    let outer_clause = (1..ladder.len()).rev().find(is_verbal).unwrap_or(0);
    let clause = match subjects[..] {
        [outer, _, ..] => (1..ladder.len())
            .rev()
            .filter(is_verbal)
            .find(|&rung| ladder[rung] > subjects[1].max(outer)),
        _ => Some(outer_clause),
    };
    let clause = clause.unwrap_or(0);
    let node = &tree[dependent];
    match node.function {
        Function::Subject | Function::Expletive if subjects[0] == dependent => outer_clause,
        Function::Subject | Function::Expletive | Function::Parataxis => clause,
        Function::Coordinator => {
            conjunct_of(tree, dependent).map_or(0, |it| conjunct_rung(tree, ladder, it, clause))
        }
        _ if node.has(Mark::Negation) && dependent < content => clause,
        _ if is_verb => 0,
        // The real subject of *it is hard to say*.
        Function::Complement
            if subjects
                .iter()
                .any(|&node| tree[node].function == Function::Expletive) =>
        {
            clause
        }
        Function::Oblique
            if tree[content].class == Class::Adjective
                && tree.sides(content).1.first() == Some(&dependent) =>
        {
            0
        }
        Function::Adverbial if !tree[content].class.is_nominal() && dependent < content => 0,
        Function::Oblique | Function::Adverbial => clause,
        _ => 0,
    }
}

/// A conjunct joins the rung that is most like it. Its own function words are raised already.
fn conjunct_rung(tree: &Tree, ladder: &[usize], conjunct: usize, clause: usize) -> usize {
    let other = &tree[conjunct];
    match other.class {
        _ if other.function == Function::Parataxis => clause,
        Class::Verb if tree.subject(conjunct).is_some() => clause,
        Class::Verb => {
            let is_alike = |rung: usize| {
                let node = &tree[ladder[rung]];
                let form = |form| {
                    if form == Some(VerbForm::Perfect) {
                        Some(VerbForm::PastParticiple)
                    } else {
                        form
                    }
                };
                node.class == Class::Verb && form(node.verb_form) == form(other.verb_form)
            };
            (0..ladder.len())
                .find(|&rung| is_alike(rung))
                .unwrap_or(clause)
        }
        Class::Adposition | Class::Subordinator | Class::InfinitiveMarker | Class::Possessive => (1
            ..ladder.len())
            .rev()
            .find(|&rung| function_class(tree, ladder[rung]) == other.class)
            .unwrap_or(0),
        _ => 0,
    }
}

/// What a word is as a function word, which *including* and *due* are not by their tags.
fn function_class(tree: &Tree, word: usize) -> Class {
    match (tree[word].function, tree[word].class) {
        (function, _) if function.is_verbal() => Class::Verb,
        (_, class @ (Class::Adposition | Class::Possessive)) => class,
        (Function::Marker, Class::InfinitiveMarker) => Class::InfinitiveMarker,
        (Function::Marker, _) => Class::Subordinator,
        _ => Class::Adposition,
    }
}

fn climb(tree: &mut Tree, lower: usize, upper: usize) {
    tree[upper].class = function_class(tree, upper);
    if tree[upper].function == Function::Auxiliary {
        tree[lower].verb_form = match tree[lower].verb_form {
            Some(VerbForm::PastParticiple) => Some(VerbForm::Perfect),
            form => form.or(Some(VerbForm::Bare)),
        };
    }
    tree.promote(upper, lower, Role::Argument, Function::Complement);
    if tree[lower].class == Class::InfinitiveMarker
        && tree[upper].class != Class::Verb
        && let Some(subject) = tree
            .subject(lower)
            .filter(|&subject| upper < subject && subject < lower)
    {
        // *for* takes both *him* and *to go*.
        tree.move_dependents(lower, upper, |node, _| node <= subject);
        tree[subject].function = Function::Complement;
    }
    // Each word of *in front of* takes the next, and the last takes the phrase.
    let fixed: Vec<usize> = tree
        .sides(upper)
        .1
        .iter()
        .copied()
        .take_while(|&node| node < lower && tree[node].function == Function::Fixed)
        .collect();
    let mut previous = upper;
    for word in fixed {
        tree.move_dependents(previous, word, |node, _| word < node && node <= lower);
        tree[word].relabel(Role::Argument, Function::Complement);
        if !tree[word].has(Mark::DeclarativeComplementizer) {
            tree[word].class = Class::Adposition;
        }
        previous = word;
    }
}
