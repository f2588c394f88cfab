//! The models that are built into the command.

use serde_json::json;
use tagtone_core::Kernel;
use tagtone_tests::Sandbox;

use crate::aspects;

#[test]
fn the_readme_example_holds_on_every_kernel_and_precision() {
    let text = "Total environment is fantastic although I hate bar service";
    let chosen = Kernel::available().flat_map(|kernel| {
        ["int8", "f16"]
            .map(|precision| format!(" --kernel {} --precision {precision}", kernel.name()))
    });
    for options in chosen.chain(["".into(), " --model nano".into()]) {
        let run = Sandbox::default().run_on_text(&format!("analyze --format jsonl{options}"), text);
        let review = &run.json()[0];
        let found: Vec<_> = aspects(review)
            .iter()
            .map(|aspect| json!([aspect["term"], aspect["polarity"]]))
            .collect();
        assert_eq!(
            found,
            [
                json!(["environment", "positive"]),
                json!(["bar service", "negative"])
            ],
            "{options}"
        );
    }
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
