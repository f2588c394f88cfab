//! The tree that preprocessing rewrites and that categories are read from.

use std::borrow::Cow;
use std::ops::{Index, IndexMut};

use crate::profile::{Class, Function, Mark, Profile, Role, Traits, VerbForm};
use crate::treebank::{Sentence, Word};

/// The kind of phrase that was moved out of a clause.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gap {
    Nominal,
    Adjectival,
    Prepositional,
}

/// How a wh-word stands to the clause that it has been made the head of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Extractor {
    /// *what I want*: the whole is a noun phrase.
    FreeRelative,
    /// A question or a relative clause.
    Clause,
}

#[derive(Clone, Debug)]
pub(crate) struct Node<'a> {
    pub form: Cow<'a, str>,
    /// The tag that is written out.
    pub pos: &'a str,
    /// The tag that becomes the word's atom.
    pub tag: &'a str,
    pub class: Class,
    pub verb_form: Option<VerbForm>,
    pub role: Role,
    pub function: Function,
    /// The word that this one is an argument of, if it was moved up from there.
    pub origin: Option<usize>,
    /// An argument of this word that stands outside its clause.
    pub gap: Option<Gap>,
    /// An argument that the clause under this word lacks.
    pub missing: Option<Gap>,
    pub extractor: Option<Extractor>,
    /// Part of another word now, and so not written out.
    pub is_merged: bool,
    marks: Vec<Mark>,
    head: Option<usize>,
    /// In the order of the sentence.
    dependents: Vec<usize>,
}

impl<'a> Node<'a> {
    fn new(word: &Word<'a>, profile: &'a Profile) -> Self {
        let mut traits = Traits::of(word);
        let corrected = profile.corrected(word, &traits);
        if let Some(corrected) = &corrected {
            traits = Traits::of(corrected);
        }
        let word = corrected.as_ref().unwrap_or(word);
        let either = |first: &'a str, second: &'a str| {
            [first, second].into_iter().find(|tag| !tag.is_empty())
        };
        let (role, function) = profile
            .link(word.relation)
            .unwrap_or((Role::Adjunct, Function::Modifier));
        Self {
            form: Cow::Borrowed(word.form),
            pos: either(word.fine_tag, word.coarse_tag).unwrap_or("X"),
            tag: either(word.coarse_tag, word.fine_tag).unwrap_or("X"),
            class: profile.class(&traits),
            verb_form: profile.verb_form(&traits),
            role,
            function,
            origin: None,
            gap: None,
            missing: None,
            extractor: None,
            is_merged: false,
            marks: profile.marks(&traits),
            head: None,
            dependents: Vec::new(),
        }
    }

    pub fn has(&self, mark: Mark) -> bool {
        self.marks.contains(&mark)
    }

    pub fn head(&self) -> Option<usize> {
        self.head
    }

    pub fn dependents(&self) -> &[usize] {
        &self.dependents
    }

    pub fn relabel(&mut self, role: Role, function: Function) {
        (self.role, self.function) = (role, function);
    }
}

/// Nodes in the order of the sentence. During preprocessing, punctuation is not attached.
#[derive(Clone, Debug)]
pub(crate) struct Tree<'a> {
    nodes: Vec<Node<'a>>,
    root: usize,
}

impl<'a> Tree<'a> {
    pub fn new(sentence: &Sentence<'a>, profile: &'a Profile) -> Self {
        let nodes = sentence
            .words()
            .iter()
            .map(|word| Node::new(word, profile))
            .collect();
        let mut tree = Self { nodes, root: 0 };
        for (index, word) in sentence.words().iter().enumerate() {
            match word.head {
                Some(head) => tree.attach(index, head),
                None => tree.root = index,
            }
        }
        let root = tree.root;
        tree[root].relabel(Role::Argument, Function::Complement);
        tree
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn root(&self) -> usize {
        self.root
    }

    pub fn detach(&mut self, node: usize) {
        if let Some(head) = self[node].head.take() {
            self[head].dependents.retain(|&dependent| dependent != node);
        }
    }

    /// `head` must not lie under `node`.
    pub fn attach(&mut self, node: usize, head: usize) {
        self.detach(node);
        self[node].head = Some(head);
        let place = self[head]
            .dependents
            .partition_point(|&dependent| dependent < node);
        self[head].dependents.insert(place, node);
    }

    /// Gives `new` the place and label of `old`, which becomes its dependent with the given label.
    pub fn promote(&mut self, new: usize, old: usize, role: Role, function: Function) {
        self.detach(new);
        match self[old].head {
            Some(head) => self.attach(new, head),
            None => self.root = new,
        }
        (self[new].role, self[new].function, self[new].origin) =
            (self[old].role, self[old].function, self[old].origin.take());
        self.attach(old, new);
        self[old].relabel(role, function);
    }

    /// Hangs on `to` those dependents of `from` that pass the test.
    pub fn move_dependents(&mut self, from: usize, to: usize, test: impl Fn(usize, &Node) -> bool) {
        for dependent in self[from].dependents.clone() {
            if dependent != to && test(dependent, &self[dependent]) {
                self.attach(dependent, to);
            }
        }
    }

    /// The first dependent that passes the test.
    pub fn dependent(&self, head: usize, test: impl Fn(&Node) -> bool) -> Option<usize> {
        self[head]
            .dependents
            .iter()
            .copied()
            .find(|&dependent| test(&self[dependent]))
    }

    pub fn dependent_with(&self, head: usize, function: Function) -> Option<usize> {
        self.dependent(head, |node| node.function == function)
    }

    pub fn subject(&self, head: usize) -> Option<usize> {
        self.dependent(head, |node| node.function.is_subject())
    }

    /// The dependents on the left and on the right, each in the order of the sentence.
    pub fn sides(&self, head: usize) -> (&[usize], &[usize]) {
        let dependents = &self[head].dependents;
        dependents.split_at(dependents.partition_point(|&dependent| dependent < head))
    }

    /// Where the phrase that `node` heads begins.
    pub fn first_word(&self, mut node: usize) -> usize {
        while let Some(&first) = self.sides(node).0.first() {
            node = first;
        }
        node
    }

    /// The node, its head, and so on up to the root.
    pub fn ancestry(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| self[node].head)
    }

    /// Every attached node, each before its dependents.
    pub fn top_down(&self) -> Vec<usize> {
        let mut order = vec![self.root];
        let mut next = 0;
        while let Some(&node) = order.get(next) {
            order.extend(&self[node].dependents);
            next += 1;
        }
        order
    }

    /// Every attached node, each after its dependents.
    pub fn bottom_up(&self) -> Vec<usize> {
        let mut order = self.top_down();
        order.reverse();
        order
    }

    /// Takes out the nodes that were merged into others. Nothing may hang on them.
    pub fn drop_merged(&mut self) {
        let mut kept = 0;
        let mut new_index = Vec::with_capacity(self.len());
        for node in &self.nodes {
            new_index.push(kept);
            kept += usize::from(!node.is_merged);
        }
        self.nodes.retain(|node| !node.is_merged);
        self.root = new_index[self.root];
        for node in &mut self.nodes {
            for index in node
                .head
                .iter_mut()
                .chain(&mut node.origin)
                .chain(&mut node.dependents)
            {
                *index = new_index[*index];
            }
        }
    }
}

impl<'a> Index<usize> for Tree<'a> {
    type Output = Node<'a>;

    fn index(&self, node: usize) -> &Node<'a> {
        &self.nodes[node]
    }
}

impl IndexMut<usize> for Tree<'_> {
    fn index_mut(&mut self, node: usize) -> &mut Self::Output {
        &mut self.nodes[node]
    }
}
