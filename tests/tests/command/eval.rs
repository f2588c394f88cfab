//! `eval`, on labels that are made from a model's own answers.

use serde_json::{Value, json};
use tagtone_tests::{Run, Sandbox};

use crate::{TO_JSON, aspects, opinionated, opinions, reviews};

fn eval(sandbox: &Sandbox, gold: &[Value], options: &str) -> Run {
    let lines: String = gold.iter().map(|review| format!("{review}\n")).collect();
    sandbox.write("gold.jsonl", lines);
    sandbox.run(&format!("eval gold.jsonl {options}"))
}

fn perfect() -> Value {
    json!({"precision": 100.0, "recall": 100.0, "f1": 100.0})
}

#[test]
fn spans_are_scored_with_and_without_their_polarity() {
    let sandbox = Sandbox::default();
    let mut gold = sandbox.pipe(TO_JSON, reviews(30).join("\n")).json();
    let score = |gold: &[Value]| {
        eval(&sandbox, gold, "--model toy.tagtone --format jsonl")
            .json()
            .remove(0)
    };
    assert_eq!(score(&gold)["exact"], perfect());

    let total = gold.iter().flat_map(aspects).count() as f64;
    let review = gold.iter_mut().find(|review| !aspects(review).is_empty());
    let polarity = &mut review.unwrap()["aspects"][0]["polarity"];
    *polarity = json!(if polarity == "neutral" {
        "positive"
    } else {
        "neutral"
    });
    let scores = score(&gold);
    assert_eq!(scores["spans"], perfect());
    let f1 = scores["exact"]["f1"].as_f64().unwrap();
    assert!((f1 - 100.0 * (total - 1.0) / total).abs() < 0.01, "{f1}");
    assert_eq!(scores.get("opinions"), None);
}

#[test]
fn a_labelled_span_gets_the_verdict_of_a_given_aspect() {
    let sandbox = Sandbox::default();
    let given = format!("{TO_JSON} --aspect pizza --aspect battery");
    let mut gold = sandbox.pipe(&given, reviews(30).join("\n")).json();
    let score = |gold: &[Value]| {
        eval(&sandbox, gold, "--model toy.tagtone --format jsonl").json()[0]["given"].take()
    };
    assert_eq!(score(&gold), json!({"accuracy": 100.0, "macro_f1": 100.0}));

    let total = gold.iter().flat_map(aspects).count() as f64;
    let polarity = &mut gold[0]["aspects"][0]["polarity"];
    *polarity = json!(if polarity == "neutral" {
        "positive"
    } else {
        "neutral"
    });
    let accuracy = score(&gold)["accuracy"].as_f64().unwrap();
    assert!(
        (accuracy - 100.0 * (total - 1.0) / total).abs() < 0.01,
        "{accuracy}"
    );
}

#[test]
fn markup_is_read_as_analyze_reads_it() {
    let sandbox = opinionated();
    let texts = reviews(30).join("\n").replace("rude", "rude & great");
    let analyze = "analyze --model opinions.tagtone --format jsonl";
    let mut gold = sandbox.pipe(analyze, texts).json();
    for review in &mut gold {
        let text = review["text"].as_str().unwrap().to_owned();
        let written = |text: &str| text.replace('&', "&amp;").replace('é', "&eacute;");
        let escape = |entry: &mut Value| {
            entry["term"] = written(entry["term"].as_str().unwrap()).into();
            for key in ["start", "end"] {
                let before = text.chars().take(entry[key].as_u64().unwrap() as usize);
                entry[key] = written(&String::from_iter(before)).chars().count().into();
            }
        };
        review["text"] = written(&text).into();
        for key in ["aspects", "opinions"] {
            for entry in review[key].as_array_mut().unwrap() {
                escape(entry);
                entry
                    .get_mut("aspect")
                    .filter(|aspect| !aspect.is_null())
                    .map(escape);
            }
        }
    }
    let scores = &eval(&sandbox, &gold, "--model opinions.tagtone --format jsonl").json()[0];
    assert_eq!(
        [&scores["exact"], &scores["opinions"]["triplets"]],
        [&perfect(); 2]
    );
}

#[test]
fn opinions_are_scored_in_three_ways() {
    let sandbox = opinionated();
    let analyze = "analyze --model opinions.tagtone --format jsonl";
    let mut gold = sandbox.pipe(analyze, reviews(30).join("\n")).json();
    let are_perfect = |gold: &[Value]| {
        let scores = &eval(&sandbox, gold, "--model opinions.tagtone --format jsonl").json()[0];
        ["triplets", "overlap", "topics"].map(|way| {
            let scores = &scores["opinions"][way];
            (!scores.is_null()).then(|| *scores == perfect())
        })
    };
    let change = |gold: &mut [Value], key: &str, value: Value| {
        let lists = gold
            .iter_mut()
            .map(|review| review["opinions"].as_array_mut().unwrap());
        lists
            .flatten()
            .for_each(|opinion| opinion[key] = value.clone());
    };
    assert_eq!(are_perfect(&gold), [Some(true); 3]);
    change(&mut gold, "aspect", Value::Null);
    assert_eq!(are_perfect(&gold), [false, true, true].map(Some));
    let topic = gold.iter().flat_map(opinions).next().unwrap()["topic"].clone();
    change(&mut gold, "topic", topic);
    assert_eq!(are_perfect(&gold), [false, true, false].map(Some));
    change(&mut gold, "topic", json!("LAPTOP#GENERAL"));
    assert_eq!(are_perfect(&gold), [Some(false), Some(true), None]);

    let table = eval(&sandbox, &gold, "--model opinions.tagtone");
    assert!(
        table
            .text()
            .contains("by overlap            100.00  100.00  100.00"),
        "{table:?}"
    );
    assert!(table.out.contains("none of the model's topics"));
    let older = eval(&sandbox, &gold, "--model toy.tagtone");
    assert!(older.text().contains("opinions are not scored"));
}

#[test]
fn a_file_of_opinions_alone_has_no_score_for_aspects_and_may_be_called_model_labelled() {
    let sandbox = opinionated();
    let gold =
        [json!({"text": "Too dear", "opinions": [{"term": "dear", "polarity": "negative"}]})];
    let scores = &eval(&sandbox, &gold, "--model opinions.tagtone --format jsonl").json()[0];
    assert_eq!(
        (scores.get("exact"), &scores["opinions"]["gold"]),
        (None, &json!(1))
    );
    assert_eq!(scores["model_labelled"], false);
    eval(&sandbox, &gold, "--model toy.tagtone").assert_refused(&["gold.jsonl", "only opinions"]);

    sandbox.write("model-labelled.jsonl", sandbox.read("gold.jsonl"));
    for arguments in ["gold.jsonl --model-labelled", "model-labelled.jsonl"] {
        let run = |format| {
            sandbox.run(&format!(
                "eval {arguments} --model opinions.tagtone --format {format}"
            ))
        };
        assert_eq!(run("jsonl").json()[0]["model_labelled"], true);
        assert!(run("pretty").text().contains("not accuracy"));
    }
}
