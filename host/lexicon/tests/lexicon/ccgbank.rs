//! Universal Dependencies to CCGbank's analyses.

use tagtone_lexicon::{Atoms, Reader, Source};

use crate::{categories, conll};

#[track_caller]
fn assert_categories(tree: &str, expected: &str) {
    assert_eq!(categories(&conll(tree), Atoms::Ccgbank), expected);
}

#[test]
fn a_copula_takes_its_adjective() {
    assert_categories(
        "The DET:DT 2 det | pizza NOUN:NN 4 nsubj | was AUX:VBD 4 cop | cold ADJ:JJ 0 root | . PUNCT:. 4 punct",
        r"NP[nb]/N N (S[dcl]\NP)/(S[adj]\NP) S[adj]\NP .",
    );
}

#[test]
fn auxiliaries_choose_the_form_of_their_verbs() {
    assert_categories(
        "It PRON:PRP 4 nsubj:pass | has AUX:VBZ 4 aux | been AUX:VBN 4 aux:pass | sold VERB:VBN 0 root",
        r"NP (S[dcl]\NP)/(S[pt]\NP) (S[pt]\NP)/(S[pss]\NP) S[pss]\NP",
    );
}

#[test]
fn prepositions_modify_nouns_and_verbs() {
    assert_categories(
        "Men NOUN:NNS 4 nsubj | of ADP:IN 3 case | taste NOUN:NN 1 nmod | dine VERB:VBP 0 root | \
         at ADP:IN 6 case | noon NOUN:NN 4 obl",
        r"N (NP\NP)/NP N S[dcl]\NP ((S\NP)\(S\NP))/NP N",
    );
}

#[test]
fn a_relative_pronoun_takes_a_clause_with_a_gap() {
    assert_categories(
        "food NOUN:NN 0 root | that PRON:WDT 4 obj | I PRON:PRP 4 nsubj | ate VERB:VBD 1 acl:relcl",
        r"N (NP\NP)/(S[dcl]/NP) NP (S[dcl]\NP)/NP",
    );
}

#[test]
fn like_phrases_are_conjoined() {
    assert_categories(
        "We PRON:PRP 2 nsubj | want VERB:VBP 0 root | to PART:TO 4 mark | eat VERB:VB 2 xcomp | \
         and CCONJ:CC 6 cc | drink VERB:VB 4 conj",
        r"NP (S[dcl]\NP)/(S[to]\NP) (S[to]\NP)/(S[b]\NP) S[b]\NP conj S[b]\NP",
    );
}

#[test]
fn a_question_about_a_predicate_is_inverted_and_one_about_a_subject_is_not() {
    assert_categories(
        "What PRON:WP 0 root | is AUX:VBZ 1 cop | tea NOUN:NN 1 nsubj | ? PUNCT:. 1 punct",
        r"S[wq]/(S[q]/NP) (S[q]/NP)/NP N .",
    );
    assert_categories(
        "Who PRON:WP 2 nsubj | made VERB:VBD 0 root | tea NOUN:NN 2 obj | ? PUNCT:. 2 punct",
        r"S[wq]/(S[dcl]\NP) (S[dcl]\NP)/NP N .",
    );
}

#[test]
fn a_token_of_white_space_is_punctuation() {
    let treebank = conll("Cats NOUN:NNS 3 nsubj | GAP SPACE:_SP 1 dep | purr VERB:VBP 0 root");
    let found = categories(&treebank.replace("GAP", "  "), Atoms::Ccgbank);
    assert_eq!(found, r"N : S[dcl]\NP");
}

#[test]
fn a_line_that_lost_a_tab_is_blamed_on_its_columns() {
    let treebank = conll("Cats NOUN:NNS 2 nsubj | purr VERB:VBP 0 root").replace("purr\t", "purr ");
    let error = Reader::new(Atoms::Ccgbank)
        .tagged(&Source::new("cats", &treebank))
        .unwrap_err();
    assert!(
        error.to_string().contains("cats:2") && error.to_string().contains("found 9"),
        "{error}"
    );
}
