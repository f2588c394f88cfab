//! The thesis's own examples, and each step of its §3.6.

use tagtone_core::ccg::CategoryBuf;
use tagtone_lexicon::{Atoms, Options};

use crate::{categories, conll, derived};

const FOX: &str = "The DT 4 NMOD | quick JJ 4 NMOD | brown JJ 4 NMOD | fox NN 5 SBJ | \
    jumped VBD 0 ROOT | over IN 5 ADV | the DT 9 NMOD | lazy JJ 9 NMOD | dog NN 6 PMOD";

#[track_caller]
fn assert_categories(tree: &str, expected: &str) {
    assert_eq!(categories(&conll(tree), Atoms::Pos), expected);
}

#[test]
fn composition_simplifies_over() {
    let over = |composition| {
        let options = Options {
            composition,
            collapse: false,
            ..Options::default()
        };
        derived(&conll(FOX), options).remove(5).category
    };
    assert_eq!(over(true), r"(VBD\VBD)/NN");
    assert_eq!(over(false), r"((VBD\NN)\(VBD\NN))/NN");
    assert_eq!(
        CategoryBuf::parse(&over(false))
            .unwrap()
            .as_category()
            .complexity(),
        9
    );
}

#[test]
fn figures_6_and_8() {
    let tree = conll("He PRP 3 SBJ | quickly RB 3 MNR | ate VBD 0 ROOT | it PRP 3 OBJ");
    assert_eq!(categories(&tree, Atoms::Pos), r"NN VB/VB (VB\NN)/NN NN");
    let plain = Options {
        composition: false,
        ..Options::default()
    };
    assert_eq!(
        categories(&tree, plain),
        r"NN ((VB\NN)/NN)/((VB\NN)/NN) (VB\NN)/NN NN"
    );
}

#[test]
fn figure_11() {
    assert_categories(
        "Small-business NN 2 NMOD | interests NNS 3 SBJ | have VBP 0 ROOT | lobbied VBN 3 VC | \
         against IN 4 ADV | the DT 11 NMOD | so-called JJ 11 NMOD | Section NN 9 NMOD | \
         89 CD 11 NMOD | tax NN 11 NMOD | rules NNS 5 PMOD",
        r"NN/NN NN (VB\NN)/VB VB (VB\VB)/NN NN/NN NN/NN (NN/NN)/(NN/NN) NN/NN NN/NN NN",
    );
}

#[test]
fn figure_12_from_native_tut() {
    let tree = "************** FRASE TEST-1 **************
1 Slitta (SLITTARE VERB MAIN IND PRES INTRANS 3 SING) [0;TOP-VERB]
2 a (A PREP MONO) [1;PREP-RMOD-LOC+IN]
3 Tirana (TIRANA NOUN PROPER) [2;PREP-ARG]
4 la (IL ART DEF F SING) [1;VERB-SUBJ]
5 decisione (DECISIONE NOUN COMMON F SING) [4;DET+DEF-ARG]
5.10 t [] (GENERIC-T PRON PERS) [5;NOUN-SUBJ]
6 sullo (SU PREP MONO) [5;PREP-RMOD]
6.1 sullo (IL ART DEF M SING) [6;PREP-ARG]
7 stato (STATO NOUN COMMON M SING) [6.1;DET+DEF-ARG]
8 di (DI PREP MONO) [7;PREP-RMOD]
9 emergenza (EMERGENZA NOUN COMMON F SING) [8;PREP-ARG]";
    assert_eq!(
        categories(tree, Atoms::Pos),
        r"VB/NN (VB\VB)/NN NN NN/NN NN (NN\NN)/NN NN (NN\NN)/NN NN"
    );
}

#[test]
fn the_nearest_argument_is_taken_first_and_the_right_before_the_left() {
    assert_categories(
        "She PRP 2 SBJ | put VBD 0 ROOT | it PRP 2 OBJ | on IN 2 PUT | ice NN 4 PMOD",
        r"NN ((VB\NN)/IN)/NN NN IN/NN NN",
    );
}

#[test]
fn the_comma_of_a_list_coordinates() {
    assert_categories(
        "Mary NNP 2 SBJ | kissed VBD 0 ROOT | Sam NNP 2 OBJ | , , 3 P | John NNP 3 COORD | \
         and CC 3 COORD | Bill NNP 6 CONJ",
        r"NN (VB\NN)/NN NN/CC CC/NN NN/CC CC/NN NN",
    );
}

#[test]
fn the_last_number_heads_a_sum_of_money() {
    let tree = conll("I PRP 2 SBJ | won VBD 0 ROOT | $ $ 2 OBJ | 6 CD 5 DEP | billion CD 3 DEP");
    let options = Options {
        collapse: false,
        ..Options::default()
    };
    assert_eq!(
        categories(&tree, options),
        r"PRP (VBD\PRP)/CD CD/CD CD/CD CD"
    );
}

#[test]
fn a_hyphenated_word_of_conll_2008_is_one_word() {
    let tree = "1\t190-point\t_\tJJ\t_\t190\t190\tCD\t3\tHMOD\t_
2\t_\t_\t_\t_\t-\t-\tHYPH\t1\tHYPH\t_
3\t_\t_\t_\t_\tpoint\tpoint\tNN\t4\tNMOD\t_
4\tplunge\t_\tNN\t_\tplunge\tplunge\tNN\t0\tROOT\t_";
    let words = derived(tree, Atoms::Pos);
    let words: Vec<_> = words
        .iter()
        .map(|word| [&word.form, &word.category])
        .collect();
    assert_eq!(words, [["190-point", "NN/NN"], ["plunge", "NN"]]);
}

#[test]
fn a_wrong_tag_is_corrected() {
    let words = derived(&conll("the NNP 2 NMOD | end NN 0 ROOT"), Atoms::Pos);
    assert_eq!(words[0].pos, "DT");
}

#[test]
fn a_noun_heads_the_adjective_before_it() {
    let tree = "1 vede (VEDERE VERB MAIN) [0;TOP-VERB]
2 molti (MOLTO ADJ QUALIF M PL) [1;VERB-OBJ]
3 cani (CANE NOUN COMMON M PL) [2;DET+QUANTIF-ARG]";
    assert_eq!(categories(tree, Atoms::Pos), "VB/NN NN/NN NN");
}

#[test]
fn function_words_of_ud_become_heads() {
    assert_categories(
        "Dogs NOUN 3 nsubj | have AUX 3 aux | barked VERB 0 root | at ADP 5 case | me PRON 3 obl",
        r"NN (VB\NN)/VB VB (VB\VB)/NN NN",
    );
}
