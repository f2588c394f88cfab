//! Steps that give a noun phrase another head.

use crate::profile::{Class, Function, Mark, Role};
use crate::tree::Tree;

/// §3.6.2: in `$ 6 billion` the last number is the head, and the sign modifies it.
pub(super) fn head_money_by_number(tree: &mut Tree) {
    for sign in tree.top_down() {
        if !tree[sign].has(Mark::Currency) {
            continue;
        }
        let after = tree.sides(sign).1.iter().copied();
        if let Some(number) = after
            .take_while(|&node| tree[node].class == Class::Number)
            .last()
        {
            replace_head(tree, number, sign, Function::Modifier);
        }
    }
}

/// §3.6.5: the noun heads its article.
pub(super) fn demote_articles(tree: &mut Tree) {
    demote(tree, Class::Determiner, Function::Determiner, |class| {
        class != Class::Adposition
    });
}

/// §3.6.7: the noun heads an adjective that stands before it.
pub(super) fn demote_prenominal_adjectives(tree: &mut Tree) {
    demote(tree, Class::Adjective, Function::Modifier, |class| {
        class == Class::Noun
    });
}

/// Universal Dependencies heads a name by its first word, and CCGbank by its last.
pub(super) fn head_names_by_last_word(tree: &mut Tree) {
    for first in tree.top_down() {
        let after = tree.sides(first).1.iter().copied();
        let last = after
            .take_while(|&node| tree[node].function == Function::Flat)
            .last();
        if let Some(last) =
            last.filter(|_| matches!(tree[first].class, Class::Noun | Class::Number))
        {
            tree[last].class = tree[first].class;
            replace_head(tree, last, first, Function::Modifier);
        }
    }
}

fn demote(tree: &mut Tree, class: Class, function: Function, can_head: impl Fn(Class) -> bool) {
    for word in tree.bottom_up() {
        let is_its_noun = |&node: &usize| {
            (tree[node].role, tree[node].function) == (Role::Argument, Function::Complement)
                && can_head(tree[node].class)
        };
        let noun = tree.sides(word).1.iter().copied().find(is_its_noun);
        if let Some(noun) = noun.filter(|_| tree[word].class == class) {
            tree.promote(noun, word, Role::Adjunct, function);
            // What stands before the old head keeps to it only if it is its argument, as the owner
            // is of a possessive ending.
            let owner = tree
                .sides(word)
                .0
                .iter()
                .copied()
                .find(|&node| tree[node].role == Role::Argument);
            tree.move_dependents(word, noun, |node, _| {
                node > word || owner.is_none_or(|owner| node < owner)
            });
        }
    }
}

fn replace_head(tree: &mut Tree, new: usize, old: usize, function: Function) {
    tree.promote(new, old, Role::Adjunct, function);
    tree.move_dependents(old, new, |_, _| true);
}
