//! `tagtone ccg`

use serde_json::json;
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
