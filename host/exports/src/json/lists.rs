//! Finds the lists of reviews that APIs and scrapers wrap in other objects.

use std::collections::HashSet;

use anyhow::bail;
use indexmap::IndexMap;
use serde_json::value::RawValue;

use super::tree;
use crate::Options;
use crate::columns::count_words;
use crate::intake::Intake;
use crate::limits::NESTING;
use crate::names;
use crate::wording::shortened;

/// What wrappers call their list. In a record, a list by another name is taken for part of it.
#[rustfmt::skip]
const LIST_NAMES: &[&str] = &[
    "comments", "data", "docs", "documents", "edges", "entries", "entry", "features", "feedback", "feedbacks", "hits",
    "items", "list", "nodes", "records", "responses", "result", "results", "rows", "texts", "value", "values",
];

/// No more of a list's elements are looked at, and no more lists are named.
const SAMPLED: usize = 200;
const LISTED: usize = 5;

/// The records that a value itself, or all the lists under one path of keys, would give.
#[derive(Default)]
struct Candidate {
    path: String,
    has_review_key: bool,
    words: usize,
}

impl Candidate {
    fn name(&self) -> String {
        names::squeezed(self.path.rsplit('.').next().unwrap_or_default())
    }

    fn is_called_reviews(&self) -> bool {
        let name = self.name();
        ["reviews", "reviewlist", "reviewslist"]
            .iter()
            .any(|ending| name.ends_with(ending))
    }

    fn is_called_a_list(&self) -> bool {
        self.is_called_reviews() || LIST_NAMES.contains(&&*self.name())
    }

    fn rank(&self) -> (bool, bool) {
        (self.has_review_key, self.is_called_reviews())
    }
}

fn is_review_key(key: &str, text: &str, options: &Options) -> bool {
    if options
        .columns
        .iter()
        .any(|name| name.parse::<usize>().is_err())
    {
        return options.names_review(key);
    }
    // An API's "message" is about the request.
    let is_message = key.rsplit('.').next() == Some("message");
    !is_message && (names::is_review(key) || names::suggests_review(key) && count_words(text) > 1)
}

/// Adds the candidate that these `items` make, and then those within them.
fn survey(
    items: &[&RawValue],
    path: String,
    depth: usize,
    options: &Options,
    found: &mut Vec<Candidate>,
) {
    let mut candidate = Candidate {
        path,
        ..Candidate::default()
    };
    let mut lists = IndexMap::<_, Vec<_>>::new();
    for &item in items {
        // A row of cells.
        let cells = tree::array(item).unwrap_or_else(|| vec![item]);
        let texts = cells.iter().filter_map(|cell| tree::string(cell));
        if candidate.is_called_a_list() || candidate.path == options.list.as_deref().unwrap_or("") {
            candidate.words += texts.map(|text| count_words(&text)).sum::<usize>();
        }
        for (key, value) in cells.into_iter().flat_map(tree::leaves) {
            if let Some(text) = tree::string(value) {
                candidate.words += count_words(&text);
                candidate.has_review_key |= is_review_key(&key, &text, options);
            }
            if let Some(elements) = tree::elements(value).filter(|_| depth < NESTING) {
                let list = lists.entry(key).or_default();
                list.extend(elements.into_iter().take(SAMPLED - list.len()));
            }
        }
    }
    let (path, is_review) = (candidate.path.clone(), candidate.has_review_key);
    found.push(candidate);
    for (key, items) in lists {
        // A review's own lists hold its replies and photos.
        if !is_review || options.list.is_some() || key.to_lowercase().ends_with("reviews") {
            let depth = depth + key.split('.').count();
            survey(&items, tree::joined(&path, &key), depth, options, found);
        }
    }
}

/// The value itself comes first.
fn candidates(value: &RawValue, options: &Options) -> Vec<Candidate> {
    let mut items = tree::elements(value).unwrap_or_else(|| vec![value]);
    items.truncate(SAMPLED);
    let mut found = Vec::new();
    survey(&items, String::new(), 0, options, &mut found);
    found
}

/// Whether an object is plainly one review.
pub fn is_record(value: &RawValue, options: &Options) -> bool {
    let is_review =
        |key: &str| options.names_review(key) || names::is_review(key) && key != "message";
    let mut leaves = tree::leaves(value).into_iter();
    leaves.any(|(key, value)| tree::is_scalar(value) && is_review(&key))
        && !candidates(value, options)
            .iter()
            .any(Candidate::is_called_reviews)
}

fn listed<'a>(lists: impl IntoIterator<Item = &'a Candidate>) -> String {
    let names = lists.into_iter().map(|list| shortened(&list.path, 60));
    let mut names = Vec::from_iter(names.map(|name| format!("{name:?}")));
    if names.len() > LISTED {
        let more = format!("and {} more", names.len() - LISTED);
        names.splice(LISTED.., [more]);
    }
    names.join(", ")
}

/// The paths of the lists that hold a file's reviews. With none, its values are the reviews.
#[derive(Default)]
pub struct Lists {
    pub paths: HashSet<String>,
    /// What comes before any dot in them.
    pub ways: HashSet<String>,
}

impl Lists {
    /// From a file's first value. A value that is `alone` is more likely a wrapper than a record.
    pub fn find(value: &RawValue, alone: bool, file: &mut Intake<'_>) -> anyhow::Result<Self> {
        let found = candidates(value, file.options);
        let (own, lists) = (&found[0], &found[1..]);
        let chosen: Vec<_> = match &file.options.list {
            Some(given) => match lists
                .iter()
                .find(|list| names::same_name(&list.path, given))
            {
                Some(list) => vec![list],
                None if lists.is_empty() => bail!("holds no list for --list to name"),
                None => bail!(
                    "no list {given:?} for --list; the lists are {}",
                    listed(lists)
                ),
            },
            None => likeliest(own, lists, alone)?,
        };
        if !chosen.is_empty() {
            let place = listed(chosen.iter().copied());
            file.note(format!(
                "reading the list at {place}; --list chooses another"
            ));
        }
        let ways = chosen.iter().flat_map(|list| {
            let dots = list.path.match_indices('.');
            dots.map(|(at, _)| list.path[..at].into())
        });
        Ok(Self {
            ways: ways.collect(),
            paths: chosen.iter().map(|list| list.path.clone()).collect(),
        })
    }

    /// The elements of the one list, if no other list lies on the way to it.
    pub fn only_list<'a>(&self, value: &'a RawValue) -> Option<Vec<&'a RawValue>> {
        match self.paths.len() {
            0 => tree::array(value),
            1 => {
                let mut leaves = tree::leaves(value).into_iter();
                tree::array(leaves.find(|(key, _)| self.paths.contains(key))?.1)
            }
            _ => None,
        }
    }
}

fn likeliest<'a>(
    own: &Candidate,
    lists: &'a [Candidate],
    alone: bool,
) -> anyhow::Result<Vec<&'a Candidate>> {
    let can_be_it = |list: &&Candidate| {
        let name = list.name();
        let is_wrapped = list.is_called_a_list() || alone && !names::is_other_prose(&name);
        let beats_own = match list.rank() {
            (false, false) => !own.has_review_key && list.words > own.words,
            (false, true) => !own.has_review_key,
            (true, _) => true,
        };
        is_wrapped && beats_own
    };
    let mut rivals: Vec<_> = lists.iter().filter(can_be_it).collect();
    let best = rivals.iter().map(|list| list.rank()).max();
    rivals.retain(|list| Some(list.rank()) == best);
    if best.is_some_and(|rank| rank != (false, false)) {
        // Such as a list for each product. A list within one of them is a part of its records.
        let paths: HashSet<_> = rivals.iter().map(|list| &*list.path).collect();
        let is_outermost = |list: &&Candidate| {
            let mut dots = list.path.match_indices('.');
            !dots.any(|(at, _)| paths.contains(&list.path[..at]))
        };
        return Ok(rivals.iter().copied().filter(is_outermost).collect());
    }
    let most = rivals.iter().map(|list| list.words).max().unwrap_or(0);
    rivals.retain(|list| 2 * list.words > most);
    if rivals.len() > 1 {
        bail!(
            "several lists could hold the reviews, so name one with --list: {}",
            listed(rivals)
        );
    }
    Ok(rivals)
}
