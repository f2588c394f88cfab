//! New text for the teacher to label, where there is little: the start of one line, and the end of
//! another, joined at a word that both have. It needs no knowledge of the language.

use fastrand::Rng;
use std::collections::HashMap;

/// A longer line would cost the teacher more than it teaches.
const LONGEST_BYTES: usize = 260;

/// It gives up after this many draws for each line wanted.
const DRAWS: usize = 10;

/// Up to `count` lines.
pub fn splice<'a>(lines: impl Iterator<Item = &'a str>, count: usize, seed: u64) -> Vec<String> {
    let (mut cuts, mut at_word) = (Vec::new(), HashMap::<_, Vec<_>>::new());
    for line in lines {
        for (space, _) in line.match_indices(' ') {
            let (start, end) = line.split_at(space + 1);
            let word = end.split(' ').next().unwrap_or_default();
            cuts.push((start, word, end));
            at_word.entry(word).or_default().push((start, end));
        }
    }
    let mut random = Rng::with_seed(seed);
    let draw = |_| {
        let &(start, word, own_end) = random.choice(&cuts)?;
        let &(other_start, end) = random.choice(&at_word[word])?;
        let is_new = start != other_start && end != own_end;
        (is_new && start.len() + end.len() <= LONGEST_BYTES).then(|| format!("{start}{end}"))
    };
    (0..DRAWS * count).filter_map(draw).take(count).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    #[test]
    fn lines_cross_at_a_word_that_they_share() {
        let lines = ["El té está frío", "La app está bien", "Nada en común"];
        let spliced = splice(lines.into_iter(), 30, 1);
        assert_eq!(spliced.len(), 30);
        assert_eq!(
            Vec::from_iter(BTreeSet::from_iter(spliced)),
            ["El té está bien", "La app está frío"]
        );
        assert!(splice(lines[1..].iter().copied(), 30, 1).is_empty());
    }
}
