//! What a phrase is in CCGbank's terms, whatever it is used for: `NP`, `PP`, `S[dcl]`, `S[ng]\NP`.

use tagtone_core::category;
use tagtone_core::ccg::Category;

use crate::profile::{Class, Function, Mark, VerbForm};
use crate::tree::{Extractor, Gap, Tree};

pub(super) const NP: Category = category!("NP");
pub(super) const N: Category = category!("N");
pub(super) const ADJECTIVE: Category = category!(r"S[adj]\NP");
const PP: Category = category!("PP");
const GERUND: Category = category!(r"S[ng]\NP");

pub(super) fn gap_type(gap: Gap) -> Category<'static> {
    match gap {
        Gap::Nominal => NP,
        Gap::Adjectival => ADJECTIVE,
        Gap::Prepositional => PP,
    }
}

pub(super) fn phrase_type(tree: &Tree, head: usize) -> Category<'static> {
    let node = &tree[head];
    match (node.function, node.extractor) {
        (Function::Restriction, _) => return N,
        (Function::PiedPiped, _) => return category!(r"(NP\NP)/NP"),
        (Function::Subject | Function::Expletive, _) if node.has(Mark::ExistentialThere) => {
            return category!("NP[thr]");
        }
        (Function::Expletive, _) => return category!("NP[expl]"),
        (_, Some(Extractor::FreeRelative)) => return NP,
        (_, Some(Extractor::Clause)) if is_main_clause(tree, head) => return category!("S[wq]"),
        (_, Some(Extractor::Clause)) => return category!("S[qem]"),
        _ => {}
    }
    let complement = tree
        .sides(head)
        .1
        .iter()
        .rev()
        .find(|&&node| tree[node].function == Function::Complement);
    let takes = |class| complement.is_some_and(|&complement| tree[complement].class == class);
    let predicate = match node.class {
        Class::Verb => verb_phrase(tree, head),
        Class::InfinitiveMarker if takes(Class::Verb) => category!(r"S[to]\NP"),
        Class::Adjective | Class::Adverb => ADJECTIVE,
        Class::Adposition | Class::Subordinator | Class::InfinitiveMarker => {
            return match complement {
                _ if takes(Class::Verb) && node.has(Mark::DeclarativeComplementizer) => {
                    category!("S[em]")
                }
                Some(_) if node.has(Mark::QuestionComplementizer) => category!("S[qem]"),
                Some(&to)
                    if takes(Class::InfinitiveMarker)
                        && tree.dependent_with(head, Function::Complement) != Some(to) =>
                {
                    category!("S[for]")
                }
                _ => PP,
            };
        }
        Class::Interjection => return category!("S[intj]"),
        _ => return NP,
    };
    match tree.subject(head) {
        Some(subject) if is_question(tree, head, subject) => category!("S[q]"),
        Some(_) => predicate.target(),
        None => predicate,
    }
}

/// What a head asks for, which for a gerund that is a subject is an `NP` by a unary rule.
pub(super) fn argument_type(tree: &Tree, node: usize) -> Category<'static> {
    let own = phrase_type(tree, node);
    if own == GERUND && tree[node].function == Function::Subject {
        NP
    } else {
        own
    }
}

fn verb_phrase(tree: &Tree, verb: usize) -> Category<'static> {
    let head = tree[verb]
        .head()
        .filter(|_| tree[verb].function == Function::Complement)
        .map(|head| &tree[head]);
    match tree[verb].verb_form {
        Some(VerbForm::Bare) => category!(r"S[b]\NP"),
        Some(VerbForm::PresentParticiple) => GERUND,
        Some(VerbForm::Perfect) => category!(r"S[pt]\NP"),
        Some(VerbForm::PastParticiple)
            if head.is_some_and(|head| head.has(Mark::PerfectAuxiliary)) =>
        {
            category!(r"S[pt]\NP")
        }
        Some(VerbForm::PastParticiple) => category!(r"S[pss]\NP"),
        None if head.is_some_and(|head| head.class == Class::InfinitiveMarker) => {
            category!(r"S[b]\NP")
        }
        Some(VerbForm::Finite) | None => category!(r"S[dcl]\NP"),
    }
}

fn is_main_clause(tree: &Tree, node: usize) -> bool {
    let is_joined = |node: usize| {
        matches!(
            tree[node].function,
            Function::Coordinator | Function::Conjunct
        )
    };
    let first = tree
        .ancestry(node)
        .find(|&node| !is_joined(node))
        .unwrap_or(node);
    first == tree.root() || tree[first].function == Function::Parataxis
}

/// A verb before its subject asks a question if its complement comes after both, or was fronted.
fn is_question(tree: &Tree, verb: usize, subject: usize) -> bool {
    let is_later_complement =
        |&node: &usize| node > subject && tree[node].function == Function::Complement;
    tree[verb].class == Class::Verb
        && verb < subject
        && (tree[verb].missing.is_some() || tree.sides(verb).1.iter().any(is_later_complement))
}
