//! `eval`, `bench` and `supertag`.

use serde_json::{Value, json};
use tagtone_tests::Sandbox;

use crate::{TO_JSON, aspects, reviews};

#[test]
fn eval_scores_spans_with_and_without_their_polarity() {
    let sandbox = Sandbox::default();
    let mut gold = sandbox.pipe(TO_JSON, reviews(30).join("\n")).json();
    let score = |gold: &[Value]| {
        let lines: String = gold.iter().map(|review| format!("{review}\n")).collect();
        sandbox.write("gold.jsonl", lines);
        let run = sandbox.run("eval gold.jsonl --model toy.tagtone --format jsonl");
        run.json().remove(0)
    };
    let perfect = json!({"precision": 100.0, "recall": 100.0, "f1": 100.0});
    assert_eq!(score(&gold)["exact"], perfect);

    let total = gold.iter().flat_map(aspects).count() as f64;
    let review = gold.iter_mut().find(|review| !aspects(review).is_empty());
    let polarity = &mut review.unwrap()["aspects"][0]["polarity"];
    *polarity = json!(if polarity == "neutral" {
        "positive"
    } else {
        "neutral"
    });
    let scores = score(&gold);
    assert_eq!(scores["spans"], perfect);
    let f1 = scores["exact"]["f1"].as_f64().unwrap();
    assert!((f1 - 100.0 * (total - 1.0) / total).abs() < 0.01, "{f1}");
}

#[test]
fn bench_names_the_kernel_and_counts_sentences() {
    let sandbox = Sandbox::default();
    sandbox.write("in.txt", "Great pizza. Rude staff.\nThe screen");
    let arguments = "bench in.txt --model toy.tagtone --seconds 0 --kernel portable --format jsonl";
    let result = &sandbox.run(arguments).json()[0];
    assert_eq!(result["kernel"], "portable");
    assert_eq!(result["sentences"], 3);
    sandbox.write("in.txt", "");
    sandbox.run(arguments).assert_refused(&["no sentence"]);
}

#[test]
fn completions_know_the_subcommands_and_their_options() {
    for shell in ["bash", "zsh", "fish"] {
        let run = Sandbox::default().run(&format!("completions {shell}"));
        assert!(
            run.text().contains("report") && run.out.contains("date-order"),
            "{shell}"
        );
    }
}

#[test]
fn supertag_gives_each_word_a_category() {
    let run = Sandbox::default().run_on_text("supertag --model toy.tagtone", "The wi-fi is great.");
    let tagged: Vec<_> = run
        .text()
        .split_whitespace()
        .map(|word| word.split_once('|').unwrap())
        .collect();
    assert!(
        tagged
            .iter()
            .map(|word| word.0)
            .eq(["The", "wi", "-", "fi", "is", "great", "."])
    );
    assert!(
        tagged
            .iter()
            .all(|word| ["N", "NP/N", "S\\NP"].contains(&word.1))
    );
}
