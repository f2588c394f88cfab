//! `tagtone ccg`

use serde_json::{Value, json};
use tagtone_tests::Sandbox;

#[test]
fn parse_prints_each_category_in_its_own_notation() {
    let sandbox = Sandbox::default();
    let run = sandbox.run(r"ccg parse S[dcl]\NP/NP (s:b\np) PRP$");
    assert_eq!(run.text(), "(S[dcl]\\NP)/NP\ns:b\\np\nPRP$\n");
    assert_eq!(
        sandbox.run("ccg parse --notation pmb -- -LRB-").text(),
        "-LRB-\n"
    );
    assert_eq!(
        sandbox
            .pipe("ccg parse --notation ccgbank", "np/n\r\n\r\npp")
            .text(),
        "NP/N\nPP\n"
    );
    assert_eq!(
        sandbox.run(r"ccg parse --format jsonl S\NP/NP").json(),
        [
            json!({"category": r"(S\NP)/NP", "result": r"S\NP", "argument": "NP", "arity": 2, "complexity": 5})
        ]
    );
}

#[test]
fn a_malformed_category_is_refused_with_its_place() {
    let sandbox = Sandbox::default();
    sandbox
        .run("ccg parse (S/NP")
        .assert_refused(&["`(S/NP`", "expected `)` at offset 5"]);
    sandbox
        .pipe("ccg parse", "N\nS//N")
        .assert_refused(&["standard input:2", "offset 2"]);
}

#[test]
fn derive_draws_as_the_literature_does() {
    let expected = r"
Dogs      chase       cats
----  --------------  ----
 N    (S[dcl]\NP)/NP   NP
--un  ------------------->
 NP        S[dcl]\NP
-------------------------<
          S[dcl]
";
    let run = Sandbox::default().run(r"ccg derive Dogs|N chase|VBP|(S[dcl]\NP)/NP cats|NP");
    assert_eq!(run.text(), &expected[1..]);
}

#[test]
fn derive_fails_where_nothing_combines() {
    let sandbox = Sandbox::default();
    for arguments in [
        "NP NP",
        "NP/N N --goal S",
        r"N S\NP --no-unary",
        "A/B B/C --degree 0",
    ] {
        sandbox
            .run(&format!("ccg derive {arguments}"))
            .assert_refused(&["no derivation"]);
    }
    sandbox
        .run(&format!("ccg derive{}", " N".repeat(251)))
        .assert_refused(&["more than 250"]);
}

#[test]
fn derive_grows_its_chart_for_a_long_sentence() {
    let sentence = format!("{}N", "N/N ".repeat(60));
    let answer = Sandbox::default()
        .pipe("ccg derive --format jsonl", sentence)
        .json()
        .remove(0);
    assert_eq!(answer["derivation"]["category"], "N");
    assert_eq!(answer["derivation"]["children"][1]["start"], 1);
}

#[test]
fn a_sequence_that_is_too_hard_gets_its_cause_and_the_run_goes_on() {
    let lines = format!("{}\nNP NP[conj]\n", "N ".repeat(251));
    let run = Sandbox::default().pipe("ccg derive --format jsonl", lines);
    let answers = Vec::from_iter(
        run.out
            .lines()
            .map(|line| serde_json::from_str::<Value>(line).unwrap()),
    );
    assert_eq!(
        answers[0],
        json!({"derivation": null, "error": "there are more than 250 categories"})
    );
    assert_eq!(answers[1]["derivation"]["category"], "NP");
    assert!(run.err.contains("line 1"), "{}", run.err);
}

fn words(node: &Value) -> Vec<&str> {
    match node["children"].as_array() {
        Some(children) => children.iter().flat_map(words).collect(),
        None => vec![node["word"].as_str().unwrap()],
    }
}

#[test]
fn each_sentence_of_a_text_is_derived_from_the_treebanks_words() {
    let text = "John's dog doesn't bark. Mr. Lee likes it.";
    let sandbox = Sandbox::default();
    let answers = sandbox
        .run_on_text("ccg derive --format jsonl", text)
        .json();
    let expected = ["John 's dog does n't bark .", "Mr. Lee likes it ."];
    assert_eq!(
        Vec::from_iter(
            answers
                .iter()
                .map(|answer| words(&answer["derivation"]).join(" "))
        ),
        expected
    );
    assert!(
        answers
            .iter()
            .all(|answer| answer["derivation"]["category"] == "S[dcl]")
    );
    assert_eq!(answers[1]["text"], "Mr. Lee likes it.");

    let given = sandbox
        .pipe(
            "ccg derive --words --format jsonl --text",
            expected.join("\n"),
        )
        .json();
    assert!(
        given
            .iter()
            .zip(&answers)
            .all(|(given, raw)| given["derivation"] == raw["derivation"])
    );
    assert_eq!(given[1]["line"], 2);
    let given_up = sandbox.run_on_text("ccg derive --phrases 3", text);
    assert_eq!(given_up.err.matches("--phrases allows more").count(), 2);
}

#[test]
fn auto_output_names_the_heads() {
    let run = Sandbox::default().run(r"ccg derive --format auto big|N/N dogs|N bark|S[dcl]\NP .|.");
    let tree = run.text().lines().nth(1).unwrap().replace(" X X", "");
    let expected = r"(<T S[dcl] 0 2> (<T S[dcl] 1 2> (<T NP 0 1> (<T N 1 2> (<L N/N big N/N>) (<L N dogs N>) ) ) (<L S[dcl]\NP bark S[dcl]\NP>) ) (<L . . .>) )";
    assert_eq!(tree, expected);
}
