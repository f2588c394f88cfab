//! A treebank's conventions, as data.

mod pattern;
mod vocabulary;

use std::collections::{BTreeMap, HashMap};

use serde::Deserialize;
use tagtone_core::ccg::CategoryBuf;

use crate::error::Result;
use crate::options::Atoms;
use crate::source::Source;
use crate::treebank::{Sentence, Word};
use pattern::Pattern;
pub(crate) use pattern::Traits;
pub(crate) use vocabulary::{Class, Function, Mark, Role, Step, VerbForm};

const VERSION: u32 = 1;

/// The name and text of each profile that is built in.
pub const SHIPPED: [(&str, &str); 3] = [
    ("ud", include_str!("../../profiles/ud.toml")),
    ("conll2008", include_str!("../../profiles/conll2008.toml")),
    ("tut", include_str!("../../profiles/tut.toml")),
];

/// Which relations are arguments, which tags collapse, and how trees are preprocessed.
#[derive(Clone, Debug)]
pub struct Profile {
    file: ProfileFile,
    /// By the relation's name in lower case.
    links: HashMap<String, (Role, Function)>,
    collapsed: HashMap<String, String>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct ProfileFile {
    #[serde(rename = "version")]
    _version: u32,
    name: String,
    #[serde(default)]
    steps: Vec<Step>,
    ccgbank_steps: Option<Vec<Step>>,
    #[serde(default)]
    corrections: Vec<(Pattern, String)>,
    #[serde(default)]
    classes: Vec<(Pattern, Class)>,
    #[serde(default)]
    verb_forms: Vec<(Pattern, VerbForm)>,
    relations: Relations,
    #[serde(default)]
    functions: BTreeMap<Function, Vec<String>>,
    #[serde(default)]
    collapse: BTreeMap<String, Vec<String>>,
    #[serde(default)]
    marks: BTreeMap<Mark, Vec<Pattern>>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Relations {
    arguments: Vec<String>,
    adjuncts: Vec<String>,
    #[serde(default)]
    punctuation: Vec<String>,
    #[serde(default)]
    part_separators: String,
    surface_separator: Option<char>,
}

impl Profile {
    /// The built-in profile of this name: `ud`, `conll2008` or `tut`.
    pub fn shipped(name: &str) -> Option<Self> {
        let (name, text) = SHIPPED
            .iter()
            .find(|(shipped, _)| shipped.eq_ignore_ascii_case(name))?;
        Self::read(&Source::new(*name, text)).ok()
    }

    /// The built-in profile that knows the most of these sentences' relations and tags.
    pub fn best_for(sentences: &[Sentence]) -> Self {
        let words = || sentences.iter().flat_map(Sentence::words).take(10_000);
        let unknown = |profile: &Self| {
            let is_classless =
                |word: &&Word| first_match(&profile.file.classes, &Traits::of(word)).is_none();
            (
                words().filter(|word| !profile.knows(word.relation)).count(),
                words().filter(is_classless).count(),
            )
        };
        let profiles = SHIPPED.iter().filter_map(|(name, _)| Self::shipped(name));
        profiles
            .min_by_key(unknown)
            .expect("the built-in profiles are valid")
    }

    /// Reads a profile in TOML.
    pub fn read(source: &Source) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let located = |error: toml::de::Error| {
            let before = error
                .span()
                .and_then(|span| source.text().get(..span.start))
                .unwrap_or("");
            source.error_at(before.matches('\n').count() + 1, error.message())
        };
        let Versioned { version } = toml::from_str(source.text()).map_err(located)?;
        if version != VERSION {
            return Err(source.error(format!(
                "the profile has version {version}; this build reads version {VERSION}"
            )));
        }
        let file: ProfileFile = toml::from_str(source.text()).map_err(located)?;
        let links = index_links(&file).map_err(|problem| source.error(problem))?;
        let collapsed = index_collapsed(&file).map_err(|problem| source.error(problem))?;
        Ok(Self {
            file,
            links,
            collapsed,
        })
    }

    /// The name that the profile gives itself.
    pub fn name(&self) -> &str {
        &self.file.name
    }

    pub(crate) fn steps(&self, atoms: Atoms) -> &[Step] {
        match (atoms, &self.file.ccgbank_steps) {
            (Atoms::Ccgbank, Some(steps)) => steps,
            _ => &self.file.steps,
        }
    }

    /// What a relation means: looked up whole, and then part by part.
    pub(crate) fn link(&self, relation: &str) -> Option<(Role, Function)> {
        let Relations {
            part_separators,
            surface_separator,
            ..
        } = &self.file.relations;
        let relation = relation.to_lowercase();
        let surface = relation.rsplit(|c| Some(c) == *surface_separator).next()?;
        let parts = surface.split(|c| part_separators.contains(c));
        [relation.as_str(), surface]
            .into_iter()
            .chain(parts)
            .find_map(|name| self.links.get(name))
            .copied()
    }

    /// Whether the profile says what a relation means. One that it does not know is an adjunct.
    pub fn knows(&self, relation: &str) -> bool {
        self.link(relation).is_some()
    }

    /// The role of the relations that have this function, for an arc that preprocessing makes.
    pub(crate) fn role_of(&self, function: Function) -> Option<Role> {
        let relation = self.file.functions.get(&function)?.first()?;
        self.link(relation).map(|(role, _)| role)
    }

    /// The word with its tag put right, if the table of corrections has it (§3.6.4).
    pub(crate) fn corrected<'a>(&'a self, word: &Word<'a>, traits: &Traits) -> Option<Word<'a>> {
        let (_, tag) = self
            .file
            .corrections
            .iter()
            .find(|(pattern, _)| pattern.matches(traits))?;
        Some(Word {
            coarse_tag: tag,
            fine_tag: tag,
            ..*word
        })
    }

    /// The group that a tag collapses to (§3.5).
    pub(crate) fn collapse<'a>(&'a self, tag: &'a str) -> &'a str {
        self.collapsed.get(tag).map_or(tag, String::as_str)
    }

    pub(crate) fn class(&self, word: &Traits) -> Class {
        first_match(&self.file.classes, word).unwrap_or(Class::Noun)
    }

    pub(crate) fn verb_form(&self, word: &Traits) -> Option<VerbForm> {
        first_match(&self.file.verb_forms, word)
    }

    pub(crate) fn marks(&self, word: &Traits) -> Vec<Mark> {
        let marked = self
            .file
            .marks
            .iter()
            .filter(|(_, any)| any.iter().any(|pattern| pattern.matches(word)));
        marked.map(|(mark, _)| *mark).collect()
    }
}

fn first_match<T: Copy>(table: &[(Pattern, T)], word: &Traits) -> Option<T> {
    table
        .iter()
        .find(|(pattern, _)| pattern.matches(word))
        .map(|(_, value)| *value)
}

fn index_links(
    file: &ProfileFile,
) -> std::result::Result<HashMap<String, (Role, Function)>, String> {
    let mut links = HashMap::new();
    for (relations, link) in [
        (
            &file.relations.arguments,
            (Role::Argument, Function::Complement),
        ),
        (
            &file.relations.adjuncts,
            (Role::Adjunct, Function::Modifier),
        ),
        (
            &file.relations.punctuation,
            (Role::Punctuation, Function::Modifier),
        ),
    ] {
        for relation in relations {
            if links.insert(relation.to_lowercase(), link).is_some() {
                return Err(format!(
                    "the relation {relation:?} is listed twice under [relations]"
                ));
            }
        }
    }
    for (function, relations) in &file.functions {
        for relation in relations {
            let missing = || {
                format!("the relation {relation:?} is under [functions] but not under [relations]")
            };
            links
                .get_mut(&relation.to_lowercase())
                .ok_or_else(missing)?
                .1 = *function;
        }
    }
    Ok(links)
}

fn index_collapsed(file: &ProfileFile) -> std::result::Result<HashMap<String, String>, String> {
    let mut collapsed = HashMap::new();
    for (group, tags) in &file.collapse {
        if !CategoryBuf::parse(group).is_ok_and(|group| group.as_category().arity() == 0) {
            return Err(format!(
                "{group:?} under [collapse] cannot be the name of an atom"
            ));
        }
        for tag in tags {
            if collapsed.insert(tag.clone(), group.clone()).is_some() {
                return Err(format!("the tag {tag:?} is listed twice under [collapse]"));
            }
        }
    }
    Ok(collapsed)
}
