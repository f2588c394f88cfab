//! Trees in, categories out.

mod ccgbank;
mod measures;
mod properties;
mod reading;
mod stored;
mod thesis;

use tagtone_lexicon::{Options, Reader, Source, TaggedWord};

/// CoNLL-X from `form tag head relation` for each word, with ` | ` between words. A tag may be
/// `coarse:fine`.
fn conll(tree: &str) -> String {
    let row = |(index, word): (usize, &str)| {
        let [form, tag, head, relation] = word.split_whitespace().collect::<Vec<_>>()[..] else {
            panic!("{word:?} is not four fields");
        };
        let (coarse, fine) = tag.split_once(':').unwrap_or((tag, tag));
        format!(
            "{}\t{form}\t_\t{coarse}\t{fine}\t_\t{head}\t{relation}\t_\t_\n",
            index + 1
        )
    };
    tree.split(" | ").enumerate().map(row).collect()
}

/// The words of a treebank's one sentence, which must have a derivation.
#[track_caller]
fn derived(treebank: &str, options: impl Into<Options>) -> Vec<TaggedWord> {
    let mut words = Vec::new();
    let outcome =
        Reader::new(options).each_derived(&Source::new("test", treebank), |_, derived| {
            words = derived.words();
            assert_eq!(derived.derivation().err(), None, "{words:?}");
            anyhow::Ok(())
        });
    outcome.unwrap();
    words
}

#[track_caller]
fn categories(treebank: &str, options: impl Into<Options>) -> String {
    let words = derived(treebank, options);
    words
        .iter()
        .map(|word| word.category.as_str())
        .collect::<Vec<_>>()
        .join(" ")
}

fn tagged(text: &str) -> Vec<Vec<TaggedWord>> {
    Reader::default()
        .tagged(&Source::new("test", text))
        .unwrap()
}

fn refusal(text: &str) -> String {
    Reader::default()
        .tagged(&Source::new("test", text))
        .unwrap_err()
        .to_string()
}
