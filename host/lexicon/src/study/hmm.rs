//! A bigram hidden Markov model that tags words with categories or parts of speech (§4.2.3).

use std::collections::{BTreeMap, HashMap};

use indexmap::IndexSet;

/// The tag before and after every sentence.
const BOUNDARY: usize = 0;
/// Words seen at most this often teach what unknown words are like.
const RARE: f32 = 3.0;
/// How many last characters of an unknown word are looked at.
const LONGEST_ENDING: usize = 3;
/// How many rare tokens an ending needs, to be trusted.
const FEWEST_TOKENS: f32 = 10.0;
/// A path this far behind the best, in log probability, is dropped.
const BEAM: f32 = 7.0;

type Counts = BTreeMap<usize, f32>;
/// Tags, each with the log probability that it emits some word.
type Emissions = Vec<(usize, f32)>;

/// A tagger. Letter case is ignored.
#[derive(Clone, Debug)]
pub struct Hmm {
    tags: IndexSet<String>,
    /// The log probability of tag `b` after tag `a`, at `a * tags.len() + b`.
    transitions: Vec<f32>,
    words: HashMap<String, Emissions>,
    endings: HashMap<String, Emissions>,
}

#[derive(Clone, Copy)]
struct Path {
    tag: usize,
    score: f32,
    /// Its place in the column before.
    previous: usize,
}

impl Hmm {
    /// Learns from sentences of words and their tags. `None` if there are no words.
    pub fn train<'a, S>(sentences: impl IntoIterator<Item = S>) -> Option<Self>
    where
        S: IntoIterator<Item = (&'a str, &'a str)>,
    {
        let mut tags = IndexSet::from([String::new()]);
        let mut followers = vec![Counts::new()];
        let mut words: HashMap<String, Counts> = HashMap::new();
        for sentence in sentences {
            let mut previous = BOUNDARY;
            for (word, tag) in sentence {
                let tag = tags.insert_full(tag.to_owned()).0;
                followers.resize(tags.len(), Counts::new());
                *words
                    .entry(word.to_lowercase())
                    .or_default()
                    .entry(tag)
                    .or_default() += 1.0;
                *followers[previous].entry(tag).or_default() += 1.0;
                previous = tag;
            }
            *followers[previous].entry(BOUNDARY).or_default() += 1.0;
        }
        let totals: Vec<f32> = followers.iter().map(total).collect();
        let emissions = |counts: HashMap<String, Counts>| {
            let of = |counts: Counts| {
                counts
                    .into_iter()
                    .map(|(tag, n)| (tag, (n / totals[tag]).ln()))
                    .collect()
            };
            counts
                .into_iter()
                .map(|(key, counts)| (key, of(counts)))
                .collect()
        };
        (!words.is_empty()).then(|| Self {
            tags,
            transitions: transitions(&followers, &totals),
            endings: emissions(endings_of_rare(&words)),
            words: emissions(words),
        })
    }

    /// The likeliest tags of a sentence, by Viterbi's algorithm with a beam.
    pub fn tag(&self, sentence: &[impl AsRef<str>]) -> Vec<&str> {
        let mut columns = vec![vec![Path {
            tag: BOUNDARY,
            score: 0.0,
            previous: 0,
        }]];
        for word in sentence {
            let before = &columns[columns.len() - 1];
            let emissions = self.emissions(&word.as_ref().to_lowercase());
            let mut column: Vec<Path> = emissions
                .iter()
                .map(|&(tag, emission)| self.extend(before, tag, emission))
                .collect();
            let best = column
                .iter()
                .map(|path| path.score)
                .fold(f32::MIN, f32::max);
            column.retain(|path| path.score >= best - BEAM);
            columns.push(column);
        }
        let mut path = self.extend(&columns[sentence.len()], BOUNDARY, 0.0);
        let mut tags = vec![""; sentence.len()];
        for (tag, column) in tags.iter_mut().zip(&columns[1..]).rev() {
            path = column[path.previous];
            *tag = &self.tags[path.tag];
        }
        tags
    }

    fn emissions(&self, word: &str) -> &Emissions {
        let guess = || endings(word).find_map(|ending| self.endings.get(ending));
        self.words
            .get(word)
            .or_else(guess)
            .expect("every word has the empty ending")
    }

    /// The best way from the column before to `tag`.
    fn extend(&self, before: &[Path], tag: usize, emission: f32) -> Path {
        let mut best = Path {
            tag,
            score: f32::MIN,
            previous: 0,
        };
        for (previous, path) in before.iter().enumerate() {
            let score = path.score + self.transitions[path.tag * self.tags.len() + tag] + emission;
            if score > best.score {
                best = Path {
                    tag,
                    score,
                    previous,
                };
            }
        }
        best
    }
}

fn total(counts: &Counts) -> f32 {
    counts.values().sum()
}

/// Witten-Bell smoothing: a tag that has had many different followers is likelier to get a new one.
fn transitions(followers: &[Counts], totals: &[f32]) -> Vec<f32> {
    let tokens: f32 = totals.iter().sum();
    let mut table = Vec::with_capacity(totals.len().pow(2));
    for (counts, seen) in followers.iter().zip(totals) {
        let kinds = counts.len() as f32;
        table.extend(totals.iter().enumerate().map(|(next, frequency)| {
            let count = counts.get(&next).unwrap_or(&0.0);
            ((count + kinds * frequency / tokens) / (seen + kinds)).ln()
        }));
    }
    table
}

/// From the longest to the empty one.
fn endings(word: &str) -> impl Iterator<Item = &str> {
    let skipped = word.chars().count().saturating_sub(LONGEST_ENDING);
    word.char_indices()
        .skip(skipped)
        .map(|(start, _)| &word[start..])
        .chain([""])
}

fn endings_of_rare(words: &HashMap<String, Counts>) -> HashMap<String, Counts> {
    // In a tiny corpus no word may be rare.
    let rare = words.values().map(total).fold(f32::MAX, f32::min).max(RARE);
    let mut by_ending: HashMap<String, Counts> = HashMap::new();
    for (word, counts) in words.iter().filter(|(_, counts)| total(counts) <= rare) {
        for ending in endings(word) {
            let pooled = by_ending.entry(ending.to_owned()).or_default();
            counts
                .iter()
                .for_each(|(tag, count)| *pooled.entry(*tag).or_default() += count);
        }
    }
    by_ending.retain(|ending, counts| ending.is_empty() || total(counts) >= FEWEST_TOKENS);
    by_ending
}

#[cfg(test)]
mod tests {
    use super::Hmm;

    fn trained(text: &str) -> Option<Hmm> {
        Hmm::train(
            text.lines()
                .map(|line| line.split(' ').filter_map(|token| token.split_once('/'))),
        )
    }

    #[test]
    fn the_tag_before_settles_an_ambiguous_word() {
        let hmm = trained("the/D cook/N left/V\nwe/P cook/V\nthey/P left/V").unwrap();
        assert_eq!(hmm.tag(&["The", "cook"]), ["D", "N"]);
        assert_eq!(hmm.tag(&["they", "cook"]), ["P", "V"]);
    }

    #[test]
    fn an_unknown_word_is_guessed_from_its_ending() {
        let text: String = ('a'..='l')
            .map(|c| format!("{c}ing/V\n{c}ly/R\n"))
            .collect();
        let hmm = trained(&text).unwrap();
        assert_eq!(
            [hmm.tag(&["zapping"]), hmm.tag(&["éerily"])],
            [["V"], ["R"]]
        );
    }

    #[test]
    fn the_least_input_is_handled() {
        assert!(trained("").is_none());
        let hmm = trained(&"go/V\n".repeat(9)).unwrap();
        assert_eq!(hmm.tag(&["unseen", ""]), ["V", "V"]);
        assert!(hmm.tag(&[""; 0]).is_empty());
    }
}
