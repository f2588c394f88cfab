//! The translations that are written out, in `glossary.txt`.

/// Each word or start of a word, and its English.
fn entries() -> impl Iterator<Item = (&'static str, &'static str)> {
    let lines = include_str!("glossary.txt")
        .lines()
        .filter(|line| !line.starts_with('#'));
    let lists = lines.filter_map(|line| line.split_once(": "));
    lists.flat_map(|(english, words)| words.split(' ').map(move |word| (word, english)))
}

pub struct Glossary(Vec<(&'static str, &'static str)>);

impl Glossary {
    pub fn new() -> Self {
        Self(entries().collect())
    }

    /// Its words, and its starts as words.
    pub fn words(&self) -> impl Iterator<Item = &'static str> {
        self.0.iter().map(|&(word, _)| word.trim_end_matches('*'))
    }

    /// A whole word comes before any start, and a longer start before a shorter.
    pub fn english(&self, word: &str) -> Option<&'static str> {
        let fit = |listed: &str| match listed.strip_suffix('*') {
            Some(start) => word.starts_with(start).then_some(start.len()),
            None => (listed == word).then_some(usize::MAX),
        };
        let found = self
            .0
            .iter()
            .filter_map(|&(listed, english)| Some((fit(listed)?, english)));
        found
            .max_by_key(|&(fit, _)| fit)
            .map(|(_, english)| english)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_closest_fit_wins_and_no_word_is_listed_twice() {
        let glossary = Glossary::new();
        for (word, english) in [
            ("lieferzeit", Some("delivery")),
            ("limpia", Some("clean")),
            ("limpieza", Some("cleaning")),
            ("acme", None),
        ] {
            assert_eq!(glossary.english(word), english);
        }
        let mut seen = std::collections::HashSet::new();
        assert!(entries().all(|(word, _)| seen.insert(word)));
    }
}
