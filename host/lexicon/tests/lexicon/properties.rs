//! What holds for any tree.

use std::ops::Range;

use fastrand::Rng;
use tagtone_lexicon::{Atoms, Derived, Options, Profile, Reader, Source};

use crate::conll;

/// A profile, its tags, and its relations.
const SCHEMES: [(&str, &str, &str); 3] = [
    (
        "ud",
        "NOUN VERB AUX ADJ ADV ADP DET PRON:WP PRON NUM CCONJ SCONJ PART PUNCT SYM",
        "nsubj obj iobj ccomp xcomp conj cc case mark aux cop det amod advmod nmod obl acl:relcl \
         appos parataxis flat fixed expl punct compound",
    ),
    (
        "conll2008",
        "NN VBD VB JJ RB IN DT WP CD CC TO $ , POS",
        "SBJ OBJ PMOD COORD CONJ VC PRD IM SUB NMOD ADV AMOD APPO HMOD HYPH SUFFIX PRN P",
    ),
    (
        "tut",
        "NOUN VERB ADJ ADV PREP ART PRON CONJ NUM PUNCT",
        "SUBJ OBJ ARG INDCOMPL RMOD RMOD+RELCL AUX COORD COORD2ND APPOSITION CONTIN+DENOM SEPARATOR",
    ),
];

/// Splits `span` into phrases and hangs each on `head`, which is counted from 1.
fn attach(random: &mut Rng, heads: &mut [usize], mut span: Range<usize>, head: usize) {
    while !span.is_empty() {
        let end = if head == 0 {
            span.end
        } else {
            random.usize(span.start + 1..=span.end)
        };
        let word = random.usize(span.start..end);
        heads[word] = head;
        attach(random, heads, span.start..word, word + 1);
        attach(random, heads, word + 1..end, word + 1);
        span.start = end;
    }
}

fn projective_heads(random: &mut Rng) -> Vec<usize> {
    let length = random.usize(1..14);
    let mut heads = vec![0; length];
    attach(random, &mut heads, 0..length, 0);
    heads
}

/// Any tree at all: each word hangs on one that was placed before it.
fn any_heads(random: &mut Rng) -> Vec<usize> {
    let mut order: Vec<usize> = (0..random.usize(1..14)).collect();
    random.shuffle(&mut order);
    let mut heads = vec![0; order.len()];
    for placed in 1..order.len() {
        heads[order[placed]] = order[random.usize(..placed)] + 1;
    }
    heads
}

fn for_random_trees(
    heads: fn(&mut Rng) -> Vec<usize>,
    options: Options,
    test: impl Fn(&str, &Derived),
) {
    let mut random = Rng::with_seed(3);
    for (profile, tags, relations) in SCHEMES {
        let [tags, relations] =
            [tags, relations].map(|list| list.split_whitespace().collect::<Vec<_>>());
        let mut reader = Reader {
            profile: Profile::shipped(profile),
            ..Reader::new(options)
        };
        for _ in 0..500 {
            let heads = heads(&mut random);
            let word = |head| {
                let form = random
                    .choice(["a", "b", "to", "that", "it", "$", ",", "("])
                    .unwrap();
                format!(
                    "{form} {} {head} {}",
                    random.choice(&tags).unwrap(),
                    random.choice(&relations).unwrap()
                )
            };
            let tree = heads.into_iter().map(word).collect::<Vec<_>>().join(" | ");
            let outcome =
                reader.each_derived(&Source::new("random", &conll(&tree)), |_, derived| {
                    test(&tree, &derived);
                    anyhow::Ok(())
                });
            outcome.unwrap();
        }
    }
}

#[test]
fn a_projective_tree_always_derives() {
    for composition in [true, false] {
        for_random_trees(
            projective_heads,
            Options {
                composition,
                ..Options::default()
            },
            |tree, derived| {
                assert_eq!(
                    derived.derivation().err(),
                    None,
                    "{tree}\n{:?}",
                    derived.categories()
                );
            },
        );
    }
}

#[test]
fn no_tree_loses_a_word() {
    for atoms in [Atoms::Pos, Atoms::Ccgbank] {
        for_random_trees(any_heads, atoms.into(), |tree, derived| {
            let _ = derived.derivation();
            // Preprocessing joins hyphenated words, and drops the repeat of a contraction.
            let letters = |forms: Vec<&str>| {
                let mut letters: Vec<char> = forms.concat().chars().collect();
                if tree.contains(" ART ") {
                    letters.sort_unstable();
                    letters.dedup();
                }
                letters
            };
            let words = derived.words();
            assert_eq!(
                letters(words.iter().map(|word| word.form.as_str()).collect()),
                letters(
                    tree.split(" | ")
                        .filter_map(|word| word.split(' ').next())
                        .collect()
                ),
                "{tree}"
            );
        });
    }
}
