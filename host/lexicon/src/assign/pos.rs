//! The thesis's categories, whose atoms are part-of-speech tags (§3.2 to §3.5).

use tagtone_core::category;
use tagtone_core::ccg::{Category, CategoryBuf};

use super::punctuation::punctuation_category;
use super::{Assignment, towards};
use crate::options::Options;
use crate::profile::{Profile, Role};
use crate::tree::Tree;

pub(crate) fn assign(tree: &Tree, profile: &Profile, options: Options) -> Assignment {
    let tag = |node: usize| {
        if options.collapse {
            profile.collapse(tree[node].tag)
        } else {
            tree[node].tag
        }
    };
    let atoms: Vec<CategoryBuf> = (0..tree.len()).map(|node| atom(tag(node))).collect();
    // For each adjunct, the category that its head has when the two meet.
    let mut modified = atoms.clone();
    let mut categories = vec![None; tree.len()];
    for node in tree.top_down() {
        let order = attachment_order(tree, node);
        let take_arguments = |base: Category| {
            let mut category = base.to_buf();
            let mut meetings = Vec::new();
            for &dependent in order.iter().rev() {
                if tree[dependent].role == Role::Argument {
                    category = category
                        .as_category()
                        .taking(towards(node, dependent), atoms[dependent].as_category())?;
                } else {
                    meetings.push((dependent, category));
                }
            }
            Some((category, meetings))
        };
        let assigned = match (tree[node].role, tree[node].head()) {
            (Role::Punctuation, _) => {
                let is_telling = atoms[node].as_category().is_punctuation() && tag(node) != "PUNCT";
                categories[node] = if is_telling {
                    Some(atoms[node])
                } else {
                    punctuation_category(tree, node)
                };
                continue;
            }
            (Role::Adjunct, Some(head)) => {
                // §3.4: with composition, an adjunct of an argument or the root needs only its tag.
                let composes = options.composition && tree[head].role == Role::Argument;
                let target = if composes {
                    atoms[head]
                } else {
                    modified[node]
                };
                // Each adjunct of an adjunct doubles the size. Past the limit, it too composes.
                let mut targets = target.as_category().spine();
                targets.find_map(|target| {
                    take_arguments(target.modifier(towards(node, head))?.as_category())
                })
            }
            _ => take_arguments(atoms[node].as_category()),
        };
        if let Some((category, meetings)) = assigned {
            categories[node] = Some(category);
            meetings
                .into_iter()
                .for_each(|(dependent, category)| modified[dependent] = category);
        }
    }
    Assignment {
        categories,
        goal: atoms[tree.root()],
    }
}

/// The order in which a word meets its dependents. Arguments on the right come before those on the
/// left, and on each side the nearest comes first (§3.3.3). Adjuncts that stand just before the
/// word come before all, so they see its whole category, as *quickly* does in Figure 6.
fn attachment_order(tree: &Tree, head: usize) -> Vec<usize> {
    let (left, right) = tree.sides(head);
    let past_arguments = left
        .iter()
        .rposition(|&node| tree[node].role == Role::Argument)
        .map_or(0, |last| last + 1);
    let (outer, inner) = left.split_at(past_arguments);
    inner
        .iter()
        .rev()
        .chain(right)
        .chain(outer.iter().rev())
        .copied()
        .collect()
}

/// A tag as an atom. Brackets, slashes and bars have no place in one, and become `_`.
fn atom(tag: &str) -> CategoryBuf {
    let is_plain = |atom: &CategoryBuf| {
        atom.as_category()
            .atom()
            .is_some_and(|atom| atom.feature.is_none())
    };
    CategoryBuf::parse(tag)
        .ok()
        .filter(is_plain)
        .unwrap_or_else(|| {
            let name = tag.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
            CategoryBuf::parse(&name).unwrap_or(category!("X").to_buf())
        })
}
