//! From a tagged document to the features that the classifier sees.

use indexmap::IndexSet;

/// What a token contributes. With supertags or parts of speech for tags, these make the thesis's
/// five sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Features {
    /// `word`
    Words,
    /// `word_tag`
    WordsWithTags,
    /// `tag`
    Tags,
}

/// Gives each distinct feature a number.
#[derive(Clone, Debug)]
pub struct FeatureIndex<'a> {
    features: Features,
    seen: IndexSet<(&'a str, &'a str)>,
}

impl<'a> FeatureIndex<'a> {
    /// An index that has seen nothing.
    pub fn new(features: Features) -> Self {
        Self {
            features,
            seen: IndexSet::new(),
        }
    }

    /// The features that a document of words and tags has, each once however often it occurs.
    pub fn encode(&mut self, tokens: impl IntoIterator<Item = (&'a str, &'a str)>) -> Vec<u32> {
        let number = |(word, tag)| {
            let feature = match self.features {
                Features::Words => (word, ""),
                Features::WordsWithTags => (word, tag),
                Features::Tags => ("", tag),
            };
            self.seen.insert_full(feature).0 as u32
        };
        let mut numbers: Vec<u32> = tokens.into_iter().map(number).collect();
        numbers.sort_unstable();
        numbers.dedup();
        numbers
    }
}

#[cfg(test)]
mod tests {
    use super::{FeatureIndex, Features};

    #[test]
    fn each_set_tells_other_tokens_apart() {
        let encode = |features| {
            let mut index = FeatureIndex::new(features);
            index.encode([("love", "V"), ("plot", "N")]);
            index.encode([("love", "N"), ("love", "N")])
        };
        assert_eq!(encode(Features::Words), [0]);
        assert_eq!(encode(Features::Tags), [1]);
        assert_eq!(encode(Features::WordsWithTags), [2]);
    }
}
