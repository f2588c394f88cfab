//! Whether a sentence's categories combine along the arcs of its tree, and how.
//!
//! Each word takes in its dependents from the inside out, in any order of left and right. A step
//! counts only if its rule says what the arc says: the head consumes an argument, an adjunct
//! consumes its head, and punctuation is absorbed.

use std::ops::Range;

use indexmap::IndexSet;
use tagtone_core::ccg::{self, Category, CategoryBuf, Crossing, Grammar, Rule, Slash};

use crate::options::Atoms;
use crate::profile::Role;
use crate::tree::Tree;

/// Why a sentence has no derivation. Each holds the position of the word to blame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    /// The word's phrase is broken up by words of another.
    CrossingArcs(usize),
    /// No rule joins the word to all of its dependents, or the whole is not the goal.
    NoRule(usize),
}

/// How a node of a derivation was made. Its children are earlier nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// The word at this position.
    Word(usize),
    /// A rule with one premise.
    Unary(Rule, usize),
    /// A rule with two premises.
    Binary {
        /// The rule.
        rule: Rule,
        /// The left premise and the right.
        children: [usize; 2],
        /// Which of the two holds the head of the arc: 0 or 1.
        head: usize,
    },
}

#[derive(Clone, Copy, Debug)]
struct Node {
    category: usize,
    cost: u32,
    step: Step,
}

/// A derivation of a whole sentence. Nodes are named by number, from [`Derivation::root`] down.
#[derive(Clone, Debug, Default)]
pub struct Derivation {
    categories: IndexSet<CategoryBuf>,
    nodes: Vec<Node>,
    root: usize,
}

impl Derivation {
    /// The node that covers the sentence.
    pub fn root(&self) -> usize {
        self.root
    }

    /// A node's category.
    pub fn category(&self, node: usize) -> Category<'_> {
        self.categories[self.nodes[node].category].as_category()
    }

    /// How a node was made.
    pub fn step(&self, node: usize) -> Step {
        self.nodes[node].step
    }
}

/// With no tree to say which premise is the head, it is the functor, unless that only modifies,
/// determines or is raised. Punctuation and conjunctions are never heads.
impl From<ccg::Derivation<'_>> for Derivation {
    fn from(root: ccg::Derivation<'_>) -> Self {
        let mut copy = Self::default();
        copy.root = copy.copy(root);
        copy
    }
}

impl Derivation {
    fn copy(&mut self, node: ccg::Derivation<'_>) -> usize {
        let children = Vec::from_iter(node.children());
        let step = match (node.rule(), &children[..]) {
            (Some(rule), &[only]) => Step::Unary(rule, self.copy(only)),
            (Some(rule), &[left, right]) => {
                let head = match rule.functor_slash() {
                    Some(Slash::Forward) => usize::from(is_dependent(left)),
                    Some(Slash::Backward) => usize::from(!is_dependent(right)),
                    None => usize::from(rule != Rule::RightPunctuation),
                };
                Step::Binary {
                    rule,
                    children: [self.copy(left), self.copy(right)],
                    head,
                }
            }
            _ => Step::Word(node.span().start),
        };
        let category = self.categories.insert_full(node.category().to_buf()).0;
        self.nodes.push(Node {
            category,
            cost: node.cost(),
            step,
        });
        self.nodes.len() - 1
    }
}

fn is_dependent(functor: ccg::Derivation<'_>) -> bool {
    let category = functor.category();
    category.is_modifier()
        || category == tagtone_core::category!("NP[nb]/N")
        || matches!(functor.rule(), Some(Rule::TypeRaising(_)))
}

pub(crate) fn find(
    tree: &Tree,
    categories: &[CategoryBuf],
    goal: Category,
    atoms: Atoms,
) -> Result<Derivation, Failure> {
    let order = tree.bottom_up();
    reject_crossing_arcs(tree, &order)?;
    let grammar = match atoms {
        Atoms::Pos => Grammar {
            crossing: Crossing::Always,
            ..Grammar::APPLICATION
        },
        Atoms::Ccgbank => Grammar {
            clauses_modify: true,
            ..Grammar::default()
        },
    };
    // A modifier reaches its head through all the arguments that the head still wants.
    let grammar = Grammar {
        composition_degree: u8::MAX,
        ..grammar
    };
    let mut search = Search {
        tree,
        grammar,
        found: Derivation::default(),
        phrases: vec![0..0; tree.len()],
    };
    for head in order {
        search.phrases[head] = search.phrase(head, categories[head].as_category());
        if search.phrases[head].is_empty() {
            return Err(Failure::NoRule(head));
        }
    }
    let found = search.found;
    let whole = search.phrases[tree.root()].clone();
    let roots = whole.filter(|&node| found.category(node).matches(goal));
    let root = roots.min_by_key(|&node| found.nodes[node].cost);
    Ok(Derivation {
        root: root.ok_or(Failure::NoRule(tree.root()))?,
        ..found
    })
}

fn reject_crossing_arcs(tree: &Tree, bottom_up: &[usize]) -> Result<(), Failure> {
    let mut spans: Vec<Range<usize>> = (0..tree.len()).map(|word| word..word + 1).collect();
    for &head in bottom_up {
        let (left, right) = tree.sides(head);
        for &dependent in left.iter().rev().chain(right) {
            let (own, other) = (&spans[head], &spans[dependent]);
            if other.end != own.start && own.end != other.start {
                return Err(Failure::CrossingArcs(head));
            }
            spans[head] = own.start.min(other.start)..own.end.max(other.end);
        }
    }
    Ok(())
}

/// The nodes that cover one stretch of words, each with another category.
type Cell = Range<usize>;

struct Search<'t, 'a> {
    tree: &'t Tree<'a>,
    grammar: Grammar,
    found: Derivation,
    /// For each word, the cell of its whole phrase.
    phrases: Vec<Cell>,
}

impl Search<'_, '_> {
    fn phrase(&mut self, head: usize, category: Category) -> Cell {
        let (left, right) = self.tree.sides(head);
        // `row[j]` covers the head, the `i` nearest dependents on its left and `j` on its right.
        let mut row: Vec<Cell> = vec![0..0; right.len() + 1];
        for i in 0..=left.len() {
            for j in 0..=right.len() {
                let start = self.found.nodes.len();
                if (i, j) == (0, 0) {
                    self.add(start, category, 0, Step::Word(head));
                }
                let mut last_steps = [
                    (i > 0).then(|| (row[j].clone(), left[left.len() - i])),
                    (j > 0).then(|| (row[j - 1].clone(), right[j - 1])),
                ];
                // The first of two equal derivations stays, and a full stop belongs on top.
                if j > 0 && self.tree[right[j - 1]].role == Role::Punctuation {
                    last_steps.reverse();
                }
                for (inner, dependent) in last_steps.into_iter().flatten() {
                    self.take_in(start, inner, head, dependent);
                }
                let is_whole = (i, j) == (left.len(), right.len());
                self.change_all(start, is_whole && self.may_be_raised(head));
                row[j] = start..self.found.nodes.len();
            }
        }
        row[right.len()].clone()
    }

    /// Only the subject of a clause with a gap needs raising.
    fn may_be_raised(&self, word: usize) -> bool {
        let node = &self.tree[word];
        node.role == Role::Argument
            && node
                .head()
                .is_some_and(|head| self.tree[head].missing.is_some())
    }

    fn take_in(&mut self, cell: usize, inner: Cell, head: usize, dependent: usize) {
        let (role, grammar) = (self.tree[dependent].role, self.grammar);
        let side = usize::from(dependent < head);
        for own in inner {
            for other in self.phrases[dependent].clone() {
                let children = if side == 0 {
                    [own, other]
                } else {
                    [other, own]
                };
                let [left, right] = children.map(|node| self.found.category(node).to_buf());
                let cost = self.found.nodes[own].cost + self.found.nodes[other].cost;
                let is_raised =
                    matches!(self.found.step(other), Step::Unary(Rule::TypeRaising(_), _));
                grammar.combine(left.as_category(), right.as_category(), |rule, made| {
                    if follows_arc(rule, role, side == 0, is_raised) {
                        let step = Step::Binary {
                            rule,
                            children,
                            head: side,
                        };
                        self.add(cell, made, cost + rule.cost(), step);
                    }
                });
            }
        }
    }

    fn change_all(&mut self, cell: usize, may_raise: bool) {
        let type_raising = self.grammar.type_raising && may_raise;
        let grammar = Grammar {
            type_raising,
            ..self.grammar
        };
        let mut node = cell;
        while let Some(&Node { cost, .. }) = self.found.nodes.get(node) {
            let premise = self.found.category(node).to_buf();
            grammar.change(premise.as_category(), |rule, made| {
                self.add(cell, made, cost + rule.cost(), Step::Unary(rule, node));
            });
            node += 1;
        }
    }

    /// Adds to the cell that begins at `cell` and runs to the last node.
    fn add(&mut self, cell: usize, category: Category, cost: u32, step: Step) {
        let Derivation {
            categories, nodes, ..
        } = &mut self.found;
        let node = Node {
            category: categories.insert_full(category.to_buf()).0,
            cost,
            step,
        };
        match nodes[cell..]
            .iter_mut()
            .find(|old| old.category == node.category)
        {
            Some(old) if cost < old.cost => *old = node,
            Some(_) => {}
            None => nodes.push(node),
        }
    }
}

fn follows_arc(rule: Rule, role: Role, head_is_left: bool, dependent_is_raised: bool) -> bool {
    let head_is_functor = rule
        .functor_slash()
        .map(|slash| (slash == Slash::Forward) == head_is_left);
    match role {
        Role::Punctuation if head_is_left => rule == Rule::RightPunctuation,
        Role::Punctuation => rule == Rule::LeftPunctuation,
        Role::Argument if rule.is_coordination() => head_is_left,
        Role::Argument => head_is_functor == Some(!dependent_is_raised),
        Role::Adjunct => head_is_functor == Some(false),
    }
}
