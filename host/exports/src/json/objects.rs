//! From JSON's objects to entries: which keys are the columns, and which hold the review.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, ensure};
use serde_json::{Map, Value};

use crate::columns::{self, Column};
use crate::error::Place;
use crate::intake::{Entry, Intake};
use crate::limits;
use crate::sample::Sample;

/// The key that Tagtone itself writes.
pub const TEXT: &str = "text";

pub type Object = Map<String, Value>;

/// `{"review": {"text": …}}` has the column `review.text`.
pub fn flattened(object: Object) -> Object {
    let mut flat = Object::new();
    for (key, value) in object {
        match value {
            Value::Object(inner) if key.len() <= 100 => {
                flat.extend(
                    flattened(inner)
                        .into_iter()
                        .map(|(name, value)| (format!("{key}.{name}"), value)),
                );
            }
            value => drop(flat.insert(key, value)),
        }
    }
    flat
}

/// Holds the first objects back until their keys show where the reviews are.
pub struct Objects<'a, 'f> {
    pub file: &'a mut Intake<'f>,
    waiting: Sample<(usize, anyhow::Result<Object>)>,
    keys: Option<Keys>,
}

impl<'a, 'f> Objects<'a, 'f> {
    pub fn new(file: &'a mut Intake<'f>) -> Self {
        Self {
            file,
            waiting: Sample::new(),
            keys: None,
        }
    }

    pub fn push(
        &mut self,
        line: usize,
        bytes: usize,
        object: anyhow::Result<Object>,
    ) -> anyhow::Result<()> {
        // Whoever pipes in an object with the expected keys is waiting for its answer.
        let options = self.file.options;
        let is_plain = |object: &Object| {
            let has_review = match &*options.columns {
                [] => object.contains_key(TEXT),
                keys => keys.iter().all(|key| object.contains_key(key)),
            };
            has_review && !options.wants_others()
        };
        let is_settled = self.keys.is_some() || object.as_ref().is_ok_and(is_plain);
        self.waiting.push(bytes, (line, object));
        if is_settled || self.waiting.is_full() {
            self.release()
        } else {
            Ok(())
        }
    }

    /// The records before a failure are still answered.
    pub fn finish(mut self, outcome: anyhow::Result<()>) -> anyhow::Result<()> {
        self.release().and(outcome)
    }

    fn release(&mut self) -> anyhow::Result<()> {
        let waiting = std::mem::replace(&mut self.waiting, Sample::new()).items;
        let objects: Vec<_> = waiting
            .iter()
            .filter_map(|(_, object)| object.as_ref().ok())
            .collect();
        let mut failure = None;
        if self.keys.is_none() && !objects.is_empty() {
            match Keys::new(&objects, self.file) {
                Ok(keys) => self.keys = Some(keys),
                Err(error) => failure = Some(error),
            }
        }
        for (line, object) in waiting {
            let entry = match (object, &mut self.keys) {
                (Err(error), _) => Err(error),
                (Ok(object), Some(keys)) => keys.entry(object, self.file.options.keep_all),
                (Ok(_), None) => return failure.map_or(Ok(()), Err).context(Place(line)),
            };
            self.file.accept(line, entry)?;
        }
        Ok(())
    }
}

struct Keys {
    /// Every key seen so far, and its place among the columns.
    seen: HashMap<String, usize>,
    review: Vec<String>,
    roles: [Option<String>; 3],
    kept: Arc<[String]>,
}

impl Keys {
    fn new(objects: &[&Object], file: &mut Intake<'_>) -> anyhow::Result<Self> {
        let (mut seen, mut columns) = (HashMap::new(), Vec::new());
        for (key, value) in objects.iter().copied().flatten() {
            let index = *seen.entry(key.clone()).or_insert_with(|| {
                columns.push(Column::named(key));
                columns.len() - 1
            });
            columns[index].observe(&as_text(value).unwrap_or_default());
        }
        let mut keys = vec![""; columns.len()];
        seen.iter().for_each(|(key, &index)| keys[index] = key);
        let key = |index: usize| keys[index].to_owned();
        let chosen = file.select(&columns, seen.get(TEXT).copied(), |review| {
            let quoted = Vec::from_iter(review.iter().map(|&index| format!("{:?}", keys[index])));
            let is_usual = matches!(*review, [only] if keys[only] == TEXT);
            (!is_usual).then(|| format!("the reviews are under the key {}", quoted.join(" and ")))
        })?;
        Ok(Self {
            review: chosen.review.into_iter().map(key).collect(),
            roles: chosen.roles.map(|role| role.map(key)),
            kept: chosen.kept.into_iter().map(key).collect(),
            seen,
        })
    }

    fn entry(&mut self, object: Object, keep_all: bool) -> anyhow::Result<Entry> {
        let new: Vec<_> = object
            .keys()
            .filter(|key| !self.seen.contains_key(*key))
            .cloned()
            .collect();
        let mut parts = Vec::new();
        for key in &self.review {
            if let Some(value) = object.get(key) {
                parts.push(as_text(value).with_context(|| format!("{key:?} is not a string"))?);
            }
        }
        // Some exports leave out the key of an empty review. With new keys, it is another layout.
        ensure!(
            !parts.is_empty() || new.is_empty(),
            "no key {:?}, but {:?}; --column names the review's key",
            self.review[0],
            &new[..new.len().min(30)]
        );
        if keep_all && !new.is_empty() {
            limits::check_columns(self.kept.len() + new.len())?;
            self.kept = self.kept.iter().chain(&new).cloned().collect();
        }
        if limits::check_columns(self.seen.len()).is_ok() {
            self.seen.extend(new.into_iter().zip(self.seen.len()..));
        }
        let values = self
            .kept
            .iter()
            .map(|key| object.get(key).cloned().unwrap_or_default())
            .collect();
        let cell = |key: &String| {
            let value = object.get(key).unwrap_or_default();
            as_text(value).unwrap_or_else(|| value.to_string())
        };
        Ok(Entry {
            text: columns::joined(&parts),
            roles: self.roles.each_ref().map(|key| key.as_ref().map(cell)),
            names: self.kept.clone(),
            values,
        })
    }
}

fn as_text(value: &Value) -> Option<String> {
    match value {
        Value::Null => Some(String::new()),
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        // Scrapers leave a review in a list of one, and none in an empty list.
        Value::Array(items) => match &**items {
            [] => Some(String::new()),
            [Value::String(text)] => Some(text.clone()),
            _ => None,
        },
        Value::Object(_) => None,
    }
}
