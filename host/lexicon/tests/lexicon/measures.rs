//! Chapter 4's measures, on texts small enough to count by eye.

use tagtone_lexicon::derivation::Failure;
use tagtone_lexicon::evaluate::{
    Agreement, Derivability, Growth, Inventory, Misaligned, Share, Similarity, Statistics,
};
use tagtone_lexicon::{Atoms, Lexicon, Reader, Source};

use crate::{conll, tagged};

const TEXT: &str = "dogs|N|NN run|V|VB\\NN\nrun|N|NN dogs|N|NN cats|N|NN";

fn lexicon(text: &str) -> Lexicon {
    let mut lexicon = Lexicon::default();
    tagged(text)
        .iter()
        .for_each(|sentence| lexicon.add_sentence(sentence));
    lexicon
}

#[test]
fn a_lexicon_is_counted() {
    let lexicon = lexicon(TEXT);
    let it = Statistics::of(&lexicon, 1);
    assert_eq!(
        (it.tokens, it.words, it.entries, it.categories),
        (5, 3, 4, 2)
    );
    assert_eq!(
        (it.most_ambiguous[0].word, it.most_ambiguous[0].categories),
        ("run", 2)
    );
    assert_eq!(
        (
            it.commonest[0].category,
            it.commonest[0].words,
            it.commonest[0].tokens
        ),
        ("NN", 3, 4)
    );
    let bars: Vec<_> = it
        .complexities
        .iter()
        .map(|bar| (bar.complexity, bar.tokens))
        .collect();
    assert_eq!(bars, [(1, 4), (3, 1)]);
}

#[test]
fn growth_counts_categories_by_how_often_they_were_seen() {
    let mut growth = Growth::default();
    tagged(TEXT)
        .iter()
        .for_each(|sentence| growth.add_sentence(sentence));
    assert_eq!(
        [1, 2, 3].map(|tokens| growth.categories_after(tokens)),
        [[1, 0, 0], [2, 0, 0], [2, 1, 0]]
    );
}

#[test]
fn appendix_c_maps_atoms_and_keeps_slashes() {
    let ours = lexicon(r"kicked|V|(VB\NN)/NN red|J|NN/NN to|T|TO/VB odd|J|JJ");
    let gold = lexicon(r"kicked|V|(S[dcl]\NP)/NP red|J|NP\NP to|T|S[to]/S[b]");
    let similarity = Similarity::of(&ours, &gold);
    assert_eq!(
        (similarity.all_words.precision, similarity.all_words.recall),
        (0.5, 2.0 / 3.0)
    );
    assert!((similarity.all_words.f_score - 4.0 / 7.0).abs() < 1e-9);
    assert_eq!(
        (
            similarity.shared_words.precision,
            similarity.words_only_ours
        ),
        (2.0 / 3.0, 1)
    );
}

#[test]
fn a_fallback_is_always_a_miss() {
    let ours = tagged("a|X|S[b] b|X|NP c|X|FALLBACK");
    let agreement = Agreement::of(&ours, &tagged("a|X|S[q] b|X|NP c|X|FALLBACK")).unwrap();
    assert_eq!(agreement.exact, Share { count: 1, total: 3 });
    assert_eq!(agreement.features_aside, Share { count: 2, total: 3 });
    let inventory = Inventory::read(&Source::new("list", "S[dcl]\nFALLBACK")).unwrap();
    assert_eq!(
        ["S[b]", "NP", "FALLBACK"].map(|it| inventory.contains(it)),
        [true, false, false]
    );
    assert_eq!(
        Agreement::of(&ours, &tagged("a|X|N z|X|N")),
        Err(Misaligned::Words {
            sentence: 1,
            word: 2
        })
    );
}

#[test]
fn the_check_fails_on_crossing_arcs_and_shuffled_categories() {
    let trees = [
        "The DT 3 NMOD | old JJ 3 NMOD | dog NN 4 SBJ | sat VBD 0 ROOT | on IN 4 LOC | a DT 7 NMOD | mat NN 5 PMOD",
        "Men NN 2 SBJ | came VBD 0 ROOT | with IN 1 NMOD | hats NN 3 PMOD",
    ];
    let (mut check, mut failures) = (Derivability::new(0), Vec::new());
    let source = Source::new("test", &trees.map(conll).join("\n"));
    let outcome = Reader::new(Atoms::Pos).each_derived(&source, |_, derived| {
        failures.push(check.add(&derived));
        anyhow::Ok(())
    });
    outcome.unwrap();
    assert_eq!(failures, [None, Some(Failure::CrossingArcs(0))]);
    assert_eq!((check.derived.count, check.shuffled.count), (1, 0));
}
