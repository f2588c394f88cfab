//! CCGbank's categories: `S`, `NP`, `N` and `PP`, with features.
//!
//! The method is the thesis's. A head tells each dependent what its phrase must come to, and the
//! dependent adds its own arguments to that. What differs is that an argument is named by its
//! phrase type, not its tag, and that nouns, clauses and conjuncts follow CCGbank's analyses.

use tagtone_core::category;
use tagtone_core::ccg::{Category, CategoryBuf, Slash};

use super::phrase_type::{ADJECTIVE, N, NP, argument_type, gap_type, phrase_type};
use super::punctuation::punctuation_category;
use super::{Assignment, towards};
use crate::preprocess::conjunct_of;
use crate::profile::{Class, Function, Mark, Role};
use crate::tree::Tree;

const S: Category = category!("S");
const VP: Category = category!(r"S\NP");

pub(crate) fn assign(tree: &mut Tree) -> Assignment {
    for head in tree.top_down() {
        settle_roles(tree, head);
    }
    let tree = &*tree;
    let goal = phrase_type(tree, tree.root()).to_buf();
    let mut assigner = Assigner {
        tree,
        bases: vec![None; tree.len()],
    };
    assigner.bases[tree.root()] = Some(goal);
    let mut categories = vec![None; tree.len()];
    for node in tree.top_down() {
        categories[node] = match tree[node].role {
            Role::Punctuation => punctuation_category(tree, node),
            _ => assigner.category(node),
        };
    }
    Assignment { categories, goal }
}

/// Where CCGbank and the treebank disagree on which dependents are arguments, CCGbank wins.
fn settle_roles(tree: &mut Tree, head: usize) {
    let conjunct = conjunct_of(tree, head);
    if tree[head].class == Class::Adjective
        && tree.dependent_with(head, Function::Determiner).is_some()
    {
        tree[head].class = Class::Noun;
    }
    let class = tree[head].class;
    let is_noun = matches!(class, Class::Noun | Class::Number | Class::Pronoun)
        && tree[head].extractor.is_none()
        && conjunct.is_none();
    let mut is_next_to_head = true;
    for dependent in tree[head].dependents().to_vec() {
        let node = &tree[dependent];
        let is_prepositional = node.class == Class::Adposition && !node.dependents().is_empty();
        let may_be_complement = dependent > head && is_next_to_head && is_prepositional;
        let role = match node.function {
            _ if node.role == Role::Punctuation => continue,
            _ if Some(dependent) == conjunct => Role::Argument,
            _ if is_noun => Role::Adjunct,
            Function::Coordinator | Function::Conjunct | Function::Flat => Role::Adjunct,
            Function::Subject | Function::Expletive => Role::Argument,
            Function::Oblique if may_be_complement && class == Class::Adjective => Role::Argument,
            Function::Oblique
                if may_be_complement
                    && class == Class::Verb
                    && node.has(Mark::ComplementPreposition) =>
            {
                Role::Argument
            }
            // *of course*, *at least*
            Function::Fixed
                if class == Class::Adposition && tree[head].dependents() == [dependent] =>
            {
                Role::Argument
            }
            _ => node.role,
        };
        if dependent > head {
            is_next_to_head &= (role == Role::Argument && node.class.is_nominal())
                || (role == Role::Adjunct
                    && node.function == Function::Modifier
                    && node.dependents().is_empty());
        }
        tree[dependent].role = role;
    }
}

struct Assigner<'t, 'a> {
    tree: &'t Tree<'a>,
    /// What each word's category comes to once it has its own arguments.
    bases: Vec<Option<CategoryBuf>>,
}

impl<'t> Assigner<'t, '_> {
    /// Peels the dependents off from the outside in, so that `current` is always the category of
    /// the word together with the dependents that are left.
    fn category(&mut self, head: usize) -> Option<CategoryBuf> {
        let tree = self.tree;
        let base = self.bases[head].unwrap_or_else(|| phrase_type(tree, head).to_buf());
        let base = base.as_category();
        let (outer, inner) = self.split_left(head, base);
        let (right, late) = self.split_right(head);
        let mut current = base.to_buf();
        for &dependent in late.iter().rev().chain(outer) {
            current = self.peel(head, base, current.as_category(), dependent)?;
        }
        if let Some(gap) = tree[head].gap {
            current = current
                .as_category()
                .taking(Slash::Forward, gap_type(gap))?;
        }
        for &dependent in right.iter().rev() {
            current = self.peel(head, base, current.as_category(), dependent)?;
        }
        let mut inner = inner;
        if let Some((&determiner, rest)) = inner
            .split_first()
            .filter(|(first, _)| self.is_determiner(**first))
        {
            let phrase = if current.as_category() == NP {
                category!("NP[nb]")
            } else {
                current.as_category()
            };
            self.bases[determiner] = phrase.taking(Slash::Forward, N);
            (current, inner) = (N.to_buf(), rest);
        } else if current.as_category() == NP && self.is_noun(head) {
            current = N.to_buf();
        }
        let noun = current;
        for &dependent in inner {
            current = self.peel(head, noun.as_category(), current.as_category(), dependent)?;
        }
        Some(current)
    }

    fn is_noun(&self, word: usize) -> bool {
        matches!(self.tree[word].class, Class::Noun | Class::Number)
            && self.tree[word].extractor.is_none()
    }

    fn is_determiner(&self, word: usize) -> bool {
        let node = &self.tree[word];
        node.role == Role::Adjunct
            && (node.function == Function::Determiner
                || matches!(node.class, Class::Determiner | Class::Possessive))
    }

    /// The left dependents that attach after the right ones, and those that attach before: a
    /// noun's determiner and all between the two.
    fn split_left(&self, head: usize, base: Category) -> (&'t [usize], &'t [usize]) {
        let tree = self.tree;
        let left = tree.sides(head).0;
        let determiner = left
            .iter()
            .rposition(|&node| self.is_determiner(node))
            .filter(|_| base != N);
        let is_outside = |node: &&usize| {
            let node = &tree[**node];
            node.function.is_subject()
                || matches!(node.function, Function::Parataxis | Function::Adverbial)
                || matches!(
                    node.class,
                    Class::Conjunction | Class::Interjection | Class::Punctuation
                )
        };
        match (self.is_noun(head), determiner) {
            _ if left.iter().any(|&node| tree[node].role == Role::Argument) => (left, &[]),
            (true, None) => left.split_at(left.iter().take_while(is_outside).count()),
            (true, Some(determiner)) => left.split_at(determiner),
            (false, _) => (left, &[]),
        }
    }

    /// The right dependents that attach before the subject, and those from a conjoined clause on.
    fn split_right(&self, head: usize) -> (&'t [usize], &'t [usize]) {
        let tree = self.tree;
        let right = tree.sides(head).1;
        let is_clause = |&node: &usize| match conjunct_of(tree, node) {
            Some(conjunct) if tree[conjunct].function == Function::Conjunct => {
                phrase_type(tree, conjunct).is_named("S")
            }
            Some(conjunct) => phrase_type(tree, conjunct).arity() == 0,
            None => tree[node].function == Function::Parataxis,
        };
        let past_arguments = right
            .iter()
            .rposition(|&node| tree[node].role == Role::Argument)
            .map_or(0, |last| last + 1);
        let first_late = right[past_arguments..]
            .iter()
            .position(is_clause)
            .filter(|_| tree.subject(head).is_some());
        right.split_at(first_late.map_or(right.len(), |offset| past_arguments + offset))
    }

    /// Settles one dependent, and returns the category that is left without it.
    fn peel(
        &mut self,
        head: usize,
        base: Category,
        current: Category,
        dependent: usize,
    ) -> Option<CategoryBuf> {
        let tree = self.tree;
        match (tree[dependent].role, conjunct_of(tree, dependent)) {
            (Role::Punctuation, _) => {}
            // A plain conjunction takes its conjunct by rule, not as an argument.
            (Role::Argument, _)
                if conjunct_of(tree, head) == Some(dependent) && base.arity() == 0 => {}
            (Role::Argument, _) => {
                let mut wanted = argument_type(tree, dependent).to_buf();
                if let Some(gap) = tree[dependent].missing {
                    wanted = wanted.as_category().taking(Slash::Forward, gap_type(gap))?;
                }
                return current.taking(towards(head, dependent), wanted.as_category());
            }
            (Role::Adjunct, Some(conjunct))
                if dependent > head && self.coordinate(base, current, dependent, conjunct) => {}
            (Role::Adjunct, _) => {
                self.bases[dependent] = self.adjunct_base(head, base, current, dependent)
            }
        }
        Some(current.to_buf())
    }

    /// Makes the coordinator a plain conjunction if the conjuncts are alike.
    fn coordinate(
        &mut self,
        base: Category,
        current: Category,
        coordinator: usize,
        conjunct: usize,
    ) -> bool {
        let tree = self.tree;
        let mark = punctuation_category(tree, coordinator)
            .filter(|_| tree[coordinator].class == Class::Punctuation);
        let mark = mark.as_ref().map(CategoryBuf::as_category);
        if mark.is_some_and(|mark| mark.is_named("LRB")) {
            return false;
        }
        let own = phrase_type(tree, conjunct);
        let is_alike = |part: &Category| part.without_features() == own.without_features();
        self.bases[conjunct] =
            if base.is_modifier() || base.argument() == Some(N) || (current == N && own == NP) {
                if tree[conjunct].function != Function::Conjunct {
                    return false;
                }
                Some(
                    if own.type_changes().any(|changed| changed == current) {
                        own
                    } else {
                        current
                    }
                    .to_buf(),
                )
            } else if current.spine().any(|part| is_alike(&part)) {
                // In *buy and sell shares* the second verb needs the object too.
                let shared: Vec<_> = current
                    .spine()
                    .take_while(|part| !is_alike(part))
                    .filter_map(Category::functor)
                    .collect();
                let mut shared = shared
                    .iter()
                    .rev()
                    .take_while(|functor| functor.slash == Slash::Forward);
                shared.try_fold(own.to_buf(), |so_far, functor| {
                    so_far
                        .as_category()
                        .taking(Slash::Forward, functor.argument)
                })
            } else {
                return false;
            };
        let separator = mark.filter(|mark| [",", ";", ":"].iter().any(|name| mark.is_named(name)));
        self.bases[coordinator] = Some(separator.unwrap_or(category!("conj")).to_buf());
        true
    }

    fn adjunct_base(
        &self,
        head: usize,
        base: Category,
        current: Category,
        adjunct: usize,
    ) -> Option<CategoryBuf> {
        let tree = self.tree;
        let slash = towards(adjunct, head);
        let mut target = modified_part(base, current, slash);
        // *If it rains, stay home*: the adjunct is the sentence's, with or without a subject.
        if target.as_category() == VP
            && head == tree.root()
            && adjunct < head
            && tree.subject(head).is_none()
        {
            let node = &tree[adjunct];
            if node.class != Class::Adverb || node.extractor.is_some() {
                target = S.to_buf();
            }
        }
        let modifier = target.as_category().modifier(slash)?;
        // A participle or a clause keeps its own category, and a unary rule makes it a modifier.
        let own = phrase_type(tree, adjunct);
        let is_bare_adjective = own == ADJECTIVE && !(target.as_category() == NP && adjunct > head);
        let keeps_own = tree[adjunct].class != Class::Adverb
            && !is_bare_adjective
            && own
                .type_changes()
                .any(|changed| changed == modifier.as_category());
        Some(if keeps_own { own.to_buf() } else { modifier })
    }
}

/// The part of `current` that an adjunct names. Composition passes the other arguments through.
fn modified_part(base: Category, current: Category, slash: Slash) -> CategoryBuf {
    if base.is_modifier() {
        // Stopping at modifiers of modifiers keeps the inventory small.
        return base
            .result()
            .filter(|result| result.is_modifier())
            .unwrap_or(base)
            .to_buf();
    }
    let is_predicate = |part: &Category| part.without_features().as_category() == VP;
    let part = current
        .spine()
        .find(is_predicate)
        .unwrap_or(current.target());
    let is_crossed = current
        .spine()
        .filter_map(Category::functor)
        .last()
        .is_some_and(|last| last.slash != slash);
    if part == ADJECTIVE {
        part.to_buf()
    } else if is_crossed && (part.is_named("NP") || part.is_named("N")) {
        // Composition may not cross over a noun.
        current.to_buf()
    } else {
        part.without_features()
    }
}
