//! The size and shape of a lexicon (Tables 1 to 3, Figures 17 to 20).

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;
use tagtone_core::ccg::CategoryBuf;

use crate::lexicon::Lexicon;

/// What §4.1 counts. Ties in each list are in the order of the names' bytes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Statistics<'a> {
    /// Running words.
    pub tokens: u64,
    /// Distinct words.
    pub words: usize,
    /// Distinct pairs of a word and a category.
    pub entries: usize,
    /// Distinct categories.
    pub categories: usize,
    /// The words with the most categories.
    pub most_ambiguous: Vec<AmbiguousWord<'a>>,
    /// The categories with the most distinct words.
    pub commonest: Vec<CategoryCount<'a>>,
    /// Each complexity that occurs, from the lowest.
    pub complexities: Vec<ComplexityCount>,
}

/// A row of Table 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct AmbiguousWord<'a> {
    /// The word.
    pub word: &'a str,
    /// How many categories it has.
    pub categories: usize,
}

/// A row of Table 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct CategoryCount<'a> {
    /// The category.
    pub category: &'a str,
    /// How many distinct words have it.
    pub words: usize,
    /// How many running words have it.
    pub tokens: u64,
}

/// A bar of Figure 17.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct ComplexityCount {
    /// How many categories a category holds, itself included.
    pub complexity: usize,
    /// How many distinct categories have it.
    pub categories: usize,
    /// How many running words have it.
    pub tokens: u64,
}

impl<'a> Statistics<'a> {
    /// Counts a lexicon, keeping the `top` first words and categories.
    pub fn of(lexicon: &'a Lexicon, top: usize) -> Self {
        let mut by_category = BTreeMap::new();
        for (_, category, tokens) in lexicon.entries() {
            let row = by_category.entry(category).or_insert(CategoryCount {
                category,
                words: 0,
                tokens: 0,
            });
            row.words += 1;
            row.tokens = row.tokens.saturating_add(tokens);
        }
        let mut commonest: Vec<_> = by_category.into_values().collect();
        let complexities = complexities(&commonest);
        let categories = commonest.len();
        let tokens = commonest
            .iter()
            .map(|row| row.tokens)
            .fold(0, u64::saturating_add);
        commonest.sort_by_key(|row| Reverse((row.words, row.tokens)));
        commonest.truncate(top);

        let words = lexicon.words().map(|(word, entries)| AmbiguousWord {
            word,
            categories: entries.len(),
        });
        let mut most_ambiguous: Vec<_> = words.collect();
        most_ambiguous.sort_by_key(|row| Reverse(row.categories));
        most_ambiguous.truncate(top);

        let (words, entries) = (lexicon.words().len(), lexicon.entries().count());
        Self {
            tokens,
            words,
            entries,
            categories,
            most_ambiguous,
            commonest,
            complexities,
        }
    }
}

fn complexities(categories: &[CategoryCount]) -> Vec<ComplexityCount> {
    let mut bars = BTreeMap::new();
    for row in categories {
        let parsed = CategoryBuf::parse(row.category);
        let complexity = parsed.map_or(1, |category| category.as_category().complexity());
        let bar = bars.entry(complexity).or_insert(ComplexityCount {
            complexity,
            categories: 0,
            tokens: 0,
        });
        bar.categories += 1;
        bar.tokens = bar.tokens.saturating_add(row.tokens);
    }
    bars.into_values().collect()
}
