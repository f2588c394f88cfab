//! Looks into JSON a level at a time, leaving the rest as text.

use indexmap::IndexMap;
use serde_json::Value;
use serde_json::value::RawValue;

use super::syntax;
use crate::limits::{self, NESTING};
use crate::names;

pub type Members<'a> = IndexMap<String, &'a RawValue>;

pub fn members(value: &RawValue) -> Option<Members<'_>> {
    let text = Some(value.get()).filter(|text| text.starts_with('{'))?;
    serde_json::from_str(text).ok()
}

pub fn array(value: &RawValue) -> Option<Vec<&RawValue>> {
    let text = Some(value.get()).filter(|text| text.starts_with('['))?;
    serde_json::from_str(text).ok()
}

pub fn is_scalar(value: &RawValue) -> bool {
    !value.get().starts_with(['{', '['])
}

/// Scrapers leave a string in a list of one.
pub fn string(value: &RawValue) -> Option<String> {
    match serde_json::from_str::<[String; 1]>(value.get()) {
        Ok([only]) => Some(only),
        Err(_) => serde_json::from_str(value.get()).ok(),
    }
}

/// A record, or one cell of it.
pub fn parsed(value: &RawValue) -> anyhow::Result<Value> {
    limits::check_record(value.get().len())?;
    serde_json::from_str(value.get()).map_err(|error| syntax::within(value.get(), &error))
}

pub fn is_numbered(members: &Members<'_>) -> bool {
    let is_number = |key: &String| key.parse::<u64>().is_ok();
    !members.is_empty() && members.keys().all(is_number)
}

/// Whether an object lists records under their numbers or ids, as pandas and Firebase write them.
fn is_keyed_list(members: &Members<'_>) -> bool {
    let are_ids = || members.len() > 2 || members.keys().all(|key| key.contains(char::is_numeric));
    let is_review = |value: &&RawValue| {
        self::members(value).is_some_and(|inner| inner.keys().any(|key| names::is_review(key)))
    };
    is_numbered(members)
        || members.values().all(|value| value.get().starts_with('{'))
            && are_ids()
            && members.values().next().is_some_and(is_review)
}

/// Those of an array, or of an object that is a list.
pub fn elements(value: &RawValue) -> Option<Vec<&RawValue>> {
    array(value).or_else(|| {
        Some(
            members(value)
                .filter(is_keyed_list)?
                .into_values()
                .collect(),
        )
    })
}

/// The scalars and lists in an object and the objects within it, each with its dotted key.
pub fn leaves(object: &RawValue) -> Vec<(String, &RawValue)> {
    let mut leaves = Vec::new();
    add_leaves(members(object).unwrap_or_default(), "", 1, &mut leaves);
    leaves
}

fn add_leaves<'a>(
    object: Members<'a>,
    path: &str,
    depth: usize,
    leaves: &mut Vec<(String, &'a RawValue)>,
) {
    for (key, value) in object {
        let key = joined(path, &key);
        let inner = members(value).filter(|inner| !is_keyed_list(inner));
        match inner.filter(|_| depth < NESTING && key.len() <= LONGEST_PATH) {
            Some(inner) => add_leaves(inner, &key, depth + 1, leaves),
            None => leaves.push((key, value)),
        }
    }
}

/// Every key below repeats its path, so a long one would multiply the file's size.
const LONGEST_PATH: usize = 1000;

pub fn joined(path: &str, key: &str) -> String {
    match path {
        "" => key.into(),
        _ => format!("{path}.{key}"),
    }
}

/// Finds the lines of values that lie in one text, quickly if they come in order.
pub struct LineCounter<'a> {
    text: &'a [u8],
    at: usize,
    line: usize,
}

impl<'a> LineCounter<'a> {
    pub fn new(text: &'a str, first_line: usize) -> Self {
        Self {
            text: text.as_bytes(),
            at: 0,
            line: first_line,
        }
    }

    pub fn line_of(&mut self, value: &RawValue) -> usize {
        let at = value.get().as_ptr().addr() - self.text.as_ptr().addr();
        let between = &self.text[at.min(self.at)..at.max(self.at)];
        let count = between.iter().filter(|&&byte| byte == b'\n').count();
        self.line = match at < self.at {
            true => self.line - count,
            false => self.line + count,
        };
        self.at = at;
        self.line
    }
}
