//! The models that are built into the command.

use serde_json::{Value, json};
use tagtone_core::Kernel;
use tagtone_tests::Sandbox;

use crate::aspects;

fn terms(review: &Value) -> Vec<Value> {
    let term = |aspect: &Value| json!([aspect["term"], aspect["polarity"]]);
    aspects(review).iter().map(term).collect()
}

#[test]
fn aspects_hold_on_every_kernel_and_precision() {
    let text = "Total environment is fantastic although I hate bar service";
    let chosen = Kernel::available().flat_map(|kernel| {
        ["int8", "f16"]
            .map(|precision| format!(" --kernel {} --precision {precision}", kernel.name()))
    });
    for options in chosen.chain(["".into(), " --model nano".into()]) {
        let run = Sandbox::default().run_on_text(&format!("analyze --format jsonl{options}"), text);
        assert_eq!(
            terms(&run.json()[0]),
            [
                json!(["environment", "positive"]),
                json!(["bar service", "negative"])
            ],
            "{options}"
        );
    }
}

#[test]
fn the_readme_example_has_two_complaints() {
    let text = "My flight was cancelled and I never got a refund.";
    let answer = Sandbox::default()
        .run_on_text("analyze --format jsonl", text)
        .json();
    let opinions = answer[0]["opinions"].as_array().unwrap();
    let gist = |opinion: &Value| {
        json!([
            opinion["aspect"]["term"],
            opinion["term"],
            opinion["polarity"]
        ])
    };
    assert_eq!(
        Vec::from_iter(opinions.iter().map(gist)),
        [
            json!(["flight", "cancelled", "negative"]),
            json!(["refund", "never got", "negative"])
        ]
    );
    assert_eq!(opinions[1]["topic"], "refunds");
}

#[test]
fn a_breakdown_has_no_verb_for_its_aspect() {
    for model in ["small", "nano"] {
        let arguments = format!("analyze --format jsonl --model {model}");
        let run = Sandbox::default().run_on_text(&arguments, "It stopped working after a week.");
        let opinion = &run.json()[0]["opinions"][0];
        assert_eq!(
            json!([opinion["aspect"], opinion["term"], opinion["topic"]]),
            json!([null, "stopped working", "reliability"]),
            "{model}"
        );
    }
}

#[test]
fn a_given_aspect_gets_its_own_verdict() {
    let arguments = "analyze --format jsonl --aspect staff --aspect PIZZA";
    let run = Sandbox::default().run_on_text(arguments, "Great pizza, rude staff.");
    let expected = [json!(["pizza", "positive"]), json!(["staff", "negative"])];
    assert_eq!(terms(&run.json()[0]), expected);
}

#[test]
fn a_model_is_known_by_name_and_a_wrong_name_lists_the_right_ones() {
    let sandbox = Sandbox::default();
    assert_eq!(
        sandbox.run("model info --format jsonl").json()[0]["name"],
        tagtone_models::DEFAULT
    );
    sandbox
        .run("analyze --text x --model large")
        .assert_refused(&["large", "small, nano"]);
}

/// The floors lie at or a little under the pass rates in the model cards.
#[test]
fn the_shipped_models_keep_their_behaviour() {
    for (kind, gist, floors) in [
        ("capitals", terms as Gist, [19, 18]),
        ("contrast", terms, [16, 15]),
        ("negation", terms, [23, 23]),
        ("no-aspect", terms, [19, 19]),
        ("opposites", terms, [19, 17]),
        ("emoji", verdicts, [9, 8]),
        ("events", verdicts, [17, 18]),
        ("glued", verdicts, [9, 9]),
        ("hyphens", verdicts, [8, 8]),
        ("negated-praise", verdicts, [15, 12]),
        ("run-ons", verdicts, [9, 7]),
        ("scores", verdicts, [9, 9]),
    ] {
        for (model, floor) in ["small", "nano"].into_iter().zip(floors) {
            let passed = passes(model, kind, gist);
            assert!(passed >= floor, "{model} passes {passed} of {kind}");
        }
    }
}

/// The part of an answer that a kind of sentence is judged by.
type Gist = fn(&Value) -> Vec<Value>;

fn verdicts(review: &Value) -> Vec<Value> {
    let opinions = review["opinions"].as_array().unwrap();
    Vec::from_iter(opinions.iter().map(|opinion| opinion["polarity"].clone()))
}

/// How many sentences of a kind get answers whose `gist` is that of their labels.
fn passes(model: &str, kind: &str, gist: Gist) -> usize {
    let path = format!(
        "{}/../models/behaviour/{kind}.jsonl",
        env!("CARGO_MANIFEST_DIR")
    );
    let sentences = std::fs::read_to_string(path).unwrap();
    let run = Sandbox::default().pipe(
        &format!("analyze --format jsonl --model {model}"),
        &sentences,
    );
    let pairs = sentences.lines().zip(run.json());
    pairs
        .filter(|(line, answer)| gist(&serde_json::from_str(line).unwrap()) == gist(answer))
        .count()
}
