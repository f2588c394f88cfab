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
fn the_readme_example_holds_on_every_kernel_and_precision() {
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
        "small"
    );
    sandbox
        .run("analyze --text x --model large")
        .assert_refused(&["large", "small, nano"]);
}

/// The floors lie a little under the pass rates in the model cards.
#[test]
fn the_shipped_models_keep_their_behaviour() {
    let sandbox = Sandbox::default();
    for (kind, floors) in [
        ("capitals", [19, 18]),
        ("contrast", [13, 13]),
        ("negation", [21, 21]),
        ("no-aspect", [19, 19]),
        ("opposites", [19, 17]),
    ] {
        let path = format!(
            "{}/../models/behaviour/{kind}.jsonl",
            env!("CARGO_MANIFEST_DIR")
        );
        let sentences = std::fs::read_to_string(path).unwrap();
        for (model, floor) in ["small", "nano"].into_iter().zip(floors) {
            let run = sandbox.pipe(
                &format!("analyze --format jsonl --model {model}"),
                &sentences,
            );
            let passed = sentences
                .lines()
                .zip(run.json())
                .filter(|(line, answer)| {
                    terms(&serde_json::from_str(line).unwrap()) == terms(answer)
                })
                .count();
            assert!(passed >= floor, "{model} passes {passed} of {kind}");
        }
    }
}
