//! `tagtone lexicon`

use serde_json::json;
use tagtone_tests::Sandbox;

const TREEBANK: &str = "\
1\tDogs\tdog\tNOUN\tNNS\t_\t2\tnsubj\t_\t_
2\tchase\tchase\tVERB\tVBP\t_\t0\troot\t_\t_
3\tcafé cats\tcat\tNOUN\tNNS\t_\t2\tobj\t_\t_
";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::default();
    sandbox.write("a.conllu", TREEBANK);
    sandbox
}

#[test]
fn tag_writes_either_kind_of_atom() {
    let sandbox = sandbox();
    let pos = "Dogs|NNS|NN chase|VBP|(VB\\NN)/NN café_cats|NNS|NN\n";
    assert_eq!(sandbox.run("lexicon tag a.conllu").text(), pos);
    assert_eq!(
        sandbox.pipe("lexicon tag --atoms ccgbank", TREEBANK).text(),
        "Dogs|NNS|N chase|VBP|(S[dcl]\\NP)/NP café_cats|NNS|N\n"
    );
    sandbox.write(
        "latin.conllu",
        TREEBANK.chars().map(|c| c as u8).collect::<Vec<_>>(),
    );
    sandbox
        .run("lexicon tag latin.conllu")
        .assert_refused(&["latin.conllu:3", "--encoding"]);
    assert_eq!(
        sandbox
            .run("lexicon tag latin.conllu --encoding latin1")
            .text(),
        pos
    );
}

#[test]
fn derivations_in_auto_format_read_back() {
    let sandbox = sandbox();
    sandbox
        .run("lexicon tag a.conllu --format auto -o a.auto")
        .text();
    assert_eq!(
        sandbox.read("a.auto"),
        "ID=a.conllu:1 PARSER=TAGTONE NUMPARSE=1\n(<T VB 1 2> (<L NN NNS NNS Dogs NN>) (<T VB\\NN 0 2> \
         (<L (VB\\NN)/NN VBP VBP chase (VB\\NN)/NN>) (<L NN NNS NNS café_cats NN>) ) )\n"
    );
    assert_eq!(
        sandbox.run("lexicon tag a.auto").text(),
        sandbox.run("lexicon tag a.conllu").text()
    );
}

#[test]
fn a_broken_tree_leaves_the_old_output() {
    let sandbox = sandbox();
    sandbox.write(
        "b.conllu",
        format!("{TREEBANK}\n{}", TREEBANK.replace("\t0\t", "\t1\t")),
    );
    sandbox.write("out", "old");
    sandbox
        .run("lexicon build b.conllu -o out")
        .assert_refused(&["b.conllu:5", "cycle"]);
    assert_eq!(sandbox.read("out"), "old");
    let run = sandbox.run("lexicon tag b.conllu --skip-broken");
    assert_eq!(run.text().lines().count(), 1);
    assert!(run.err.contains("skipped b.conllu:5"), "{run:?}");
}

#[test]
fn a_copied_profile_changes_the_categories() {
    let sandbox = sandbox();
    sandbox.write(
        "mine.toml",
        sandbox
            .run("lexicon profile ud")
            .text()
            .replace("\"obj\", ", ""),
    );
    let run = sandbox.run("lexicon tag a.conllu --profile mine.toml");
    assert!(
        run.text().ends_with("|VB\\NN café_cats|NNS|VB\\VB\n"),
        "{run:?}"
    );
    assert!(run.err.contains("\"obj\" (1)"), "{run:?}");
}

#[test]
fn a_built_lexicon_has_statistics_and_can_be_compared() {
    let sandbox = sandbox();
    sandbox
        .run("lexicon build a.conllu a.conllu -o pos.tsv")
        .text();
    let stats = sandbox
        .run("lexicon stats pos.tsv --format jsonl")
        .json()
        .remove(0);
    assert_eq!(
        [&stats["tokens"], &stats["entries"], &stats["categories"]],
        [6, 3, 2]
    );
    sandbox.write("gold", "Dogs|NNS|N chase|VBP|S[dcl]\\NP");
    let scores = sandbox
        .run("lexicon compare pos.tsv gold --format jsonl")
        .json()
        .remove(0);
    assert_eq!(
        scores["all_words"],
        json!({"precision": 1.0 / 3.0, "recall": 0.5, "f_score": 0.4})
    );
    sandbox.run("lexicon stats a.conllu --plots figures").text();
    assert!(sandbox.read("figures/growth.svg").contains("<polyline"));
    assert!(
        sandbox
            .read("figures/complexity.svg")
            .contains("Tokens by complexity")
    );
}

#[test]
fn check_counts_derivations_coverage_and_agreement() {
    let sandbox = sandbox();
    sandbox.write("list", "N\n");
    sandbox.write("gold", "Dogs|X|NP chase|X|(S[b]\\NP)/NP café_cats|X|N");
    let run = sandbox
        .run("lexicon check a.conllu --atoms ccgbank --inventory list --gold gold --format jsonl");
    let figures = run.json().remove(0);
    assert_eq!(figures["derived"], json!({"count": 1, "total": 1}));
    assert_eq!(figures["in_inventory"], json!({"count": 2, "total": 3}));
    assert_eq!(figures["agreement"]["exact"]["count"], 1);
    assert_eq!(figures["agreement"]["features_aside"]["count"], 2);
    sandbox
        .run("lexicon check gold")
        .assert_refused(&["no dependency trees"]);
}
