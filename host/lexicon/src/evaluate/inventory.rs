//! A fixed list of categories, such as the 425 that CCGbank's supertaggers use.

use std::collections::HashSet;

use tagtone_core::ccg::CategoryBuf;

use super::without_features;
use crate::error::Result;
use crate::source::Source;
use crate::tagged::read_category;

/// A set of categories, features aside.
#[derive(Clone, Debug)]
pub struct Inventory(HashSet<CategoryBuf>);

impl Inventory {
    /// Reads one category from each line.
    pub fn read(source: &Source) -> Result<Self> {
        let read = |(line, text)| {
            Ok(read_category(source, line, text)?
                .as_category()
                .without_features())
        };
        let categories: HashSet<_> = source.content_lines().map(read).collect::<Result<_>>()?;
        if categories.is_empty() {
            return Err(source.error("it has no categories"));
        }
        Ok(Self(categories))
    }

    /// Whether the list has this category, features aside.
    pub fn contains(&self, category: &str) -> bool {
        without_features(category).is_some_and(|bare| self.0.contains(&bare))
    }
}
