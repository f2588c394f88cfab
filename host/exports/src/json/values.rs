//! From a file's values to its records, through any wrappers.

use anyhow::{anyhow, bail};
use serde_json::Value;
use serde_json::value::RawValue;

use super::lists::Lists;
use super::objects::{Object, Objects, TEXT, flattened};
use super::tree::{self, LineCounter};

/// Takes a file's values one after another, and passes on the records in them.
pub struct Values<'a, 'f> {
    objects: Objects<'a, 'f>,
    lists: Option<Lists>,
}

impl<'a, 'f> Values<'a, 'f> {
    pub fn new(objects: Objects<'a, 'f>) -> Self {
        Self {
            objects,
            lists: None,
        }
    }

    /// If they are known already.
    pub fn with(self, lists: Option<Lists>) -> Self {
        Self { lists, ..self }
    }

    /// Takes a whole document, which may be a list.
    pub fn push_document(
        &mut self,
        value: &RawValue,
        counter: &mut LineCounter<'_>,
    ) -> anyhow::Result<()> {
        let elements = tree::elements(value).unwrap_or_else(|| vec![value]);
        elements
            .into_iter()
            .try_for_each(|element| self.push(element, counter))
    }

    /// Takes a line's object, or an array's element.
    pub fn push(&mut self, value: &RawValue, counter: &mut LineCounter<'_>) -> anyhow::Result<()> {
        let lists = match &mut self.lists {
            Some(lists) => lists,
            unknown => unknown.insert(Lists::find(value, false, self.objects.file)?),
        };
        let mut walk = Walk {
            lists,
            objects: &mut self.objects,
            counter,
            around: Vec::new(),
        };
        walk.enter(value, "")
    }

    /// Takes a bad row.
    pub fn refuse(&mut self, line: usize, error: anyhow::Error) -> anyhow::Result<()> {
        self.objects.push(line, 0, Err(error))
    }

    pub fn finish(self, outcome: anyhow::Result<()>) -> anyhow::Result<()> {
        self.objects.finish(outcome)
    }
}

struct Walk<'w, 'a, 'f, 't> {
    lists: &'w Lists,
    objects: &'w mut Objects<'a, 'f>,
    counter: &'w mut LineCounter<'t>,
    /// The wrappers' own values that an option names, such as the product of a list of reviews.
    around: Vec<(String, Value)>,
}

impl Walk<'_, '_, '_, '_> {
    /// An element of a list at this path, or a page of such elements.
    fn enter(&mut self, element: &RawValue, path: &str) -> anyhow::Result<()> {
        let page =
            tree::array(element).filter(|page| !page.iter().any(|item| tree::is_scalar(item)));
        for item in page.unwrap_or_else(|| vec![element]) {
            if self.lists.paths.is_empty() || self.lists.paths.contains(path) {
                let line = self.counter.line_of(item);
                let record = self.record(item);
                self.objects.push(line, item.get().len(), record)?;
            } else {
                self.unwrap(item, path)?;
            }
        }
        Ok(())
    }

    fn unwrap(&mut self, wrapper: &RawValue, path: &str) -> anyhow::Result<()> {
        let (leaves, outer) = (tree::leaves(wrapper), self.around.len());
        let options = self.objects.file.options;
        let named = leaves.iter().filter(|(key, _)| options.names_other(key));
        self.around.extend(
            named.filter_map(|(key, value)| Some((key.clone(), tree::parsed(value).ok()?))),
        );
        // A last page may be `{}`, and a product within a list may have no reviews.
        let mut is_known =
            wrapper.get().starts_with('{') && (leaves.is_empty() || !path.is_empty());
        for (key, value) in leaves {
            let path = tree::joined(path, &key);
            if self.lists.paths.contains(&path) || self.lists.ways.contains(&path) {
                let elements = tree::elements(value);
                is_known = elements.is_some() || value.get() == "null";
                for element in elements.unwrap_or_default() {
                    self.enter(element, &path)?;
                }
            }
        }
        self.around.truncate(outer);
        if is_known {
            return Ok(());
        }
        let error = anyhow!("has no list of reviews where the file's first value has one");
        self.objects
            .push(self.counter.line_of(wrapper), 0, Err(error))
    }

    fn record(&self, value: &RawValue) -> anyhow::Result<Object> {
        let mut record = match tree::parsed(value)? {
            Value::Object(object) => flattened(object),
            Value::Array(_) => {
                bail!("an array within the array; each element must be an object or a string")
            }
            review => Object::from_iter([(TEXT.into(), review)]),
        };
        for (key, value) in self.around.iter().rev() {
            record.entry(key).or_insert_with(|| value.clone());
        }
        Ok(record)
    }
}
