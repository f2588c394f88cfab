//! Each review goes to the model for its language, and one report holds them all.

use serde_json::{Value, json};
use tagtone_core::Blob;
use tagtone_tests::Sandbox;

use super::opinions;

/// Each says that the delivery was late.
const LATE: [(&str, &str); 6] = [
    ("en", "The delivery was late and nobody told us."),
    ("es", "Una entrega tardía y nadie nos avisó."),
    ("fr", "Livraison en retard et personne ne nous a prévenus."),
    (
        "de",
        "Die Lieferung war leider verspätet und niemand hat sich gemeldet.",
    ),
    ("it", "Consegna in ritardo e nessuno ci ha avvisati."),
    ("pt", "A entrega atrasou e ninguém nos avisou."),
];
const DANISH: &str =
    "Jeg er meget utilfreds med leveringen, og kundeservice svarede ikke på mine spørgsmål.";

fn holding(lines: &[&str]) -> Sandbox {
    let sandbox = Sandbox::default();
    sandbox.write("a.txt", lines.join("\n"));
    sandbox
}

fn languages(reviews: &[Value]) -> Vec<&str> {
    let tags = reviews
        .iter()
        .map(|review| review["language"].as_str().unwrap());
    tags.collect()
}

#[test]
fn the_built_in_models_name_their_languages_and_share_their_topics() {
    let multi = Blob::parse(tagtone_models::MULTI).unwrap();
    assert!(
        multi
            .languages()
            .eq(tagtone_models::MULTI_LANGUAGES.iter().copied())
    );
    for (name, bytes) in tagtone_models::ALL {
        assert!(
            Blob::parse(bytes)
                .unwrap()
                .topics()
                .iter()
                .eq(multi.topics().iter()),
            "{name}"
        );
    }
    assert!(multi.size() < 10_000_000);
}

#[test]
fn a_mixed_file_gets_the_answers_of_each_language_s_model() {
    let sandbox = holding(&LATE.map(|(_, text)| text));
    let [chosen, small, multi] = ["", " --model small", " --model multi"].map(|model| {
        sandbox
            .run(&format!("analyze a.txt --format jsonl{model}"))
            .json()
    });
    assert_eq!(languages(&chosen), LATE.map(|(tag, _)| tag));
    assert_eq!(chosen, [&small[..1], &multi[1..]].concat());
    assert_ne!(small[0], multi[0]);
    for review in &chosen {
        assert_eq!(opinions(review)[0]["polarity"], "negative", "{review}");
    }
}

#[test]
fn a_short_review_takes_its_own_file_s_language_on_any_number_of_threads() {
    let sandbox = holding(&[&["Top!"], &[LATE[3].1; 300][..], &["5/5"]].concat());
    sandbox.write("b.txt", ["Top!", LATE[0].1].join("\n"));
    for threads in [1, 3] {
        let command =
            format!("analyze a.txt b.txt --model toy.tagtone --format jsonl --threads {threads}");
        assert_eq!(
            languages(&sandbox.run(&command).json()),
            [&["de"; 302][..], &["en"; 2]].concat()
        );
    }
}

#[test]
fn a_named_language_overrides_and_a_wrong_name_is_refused() {
    let sandbox = holding(&[LATE[0].1]);
    let [named, multi] = ["--language Español", "--model multi"].map(|option| {
        sandbox
            .run(&format!("analyze a.txt --format jsonl {option}"))
            .json()
    });
    assert_eq!(languages(&named), ["es"]);
    assert_eq!(named[0]["opinions"], multi[0]["opinions"]);
    sandbox
        .run("analyze a.txt --language da")
        .assert_refused(&["no built-in model reads Danish"]);
    sandbox
        .run("analyze a.txt --language elvish")
        .assert_refused(&["\"elvish\" is no language"]);
}

#[test]
fn the_language_is_the_last_column_and_leaves_a_kept_one_its_name() {
    let sandbox = Sandbox::default();
    sandbox.write("a.csv", format!("review,Language\n{},FR\n", LATE[2].1));
    let run = sandbox.run("analyze a.csv --format csv --keep-all");
    let lines = Vec::from_iter(run.text().lines());
    assert!(
        lines[0].ends_with(",Language,found language") && lines[1].ends_with(",FR,fr"),
        "{lines:?}"
    );
}

#[test]
fn one_finding_holds_every_language_and_an_unread_one_is_left_out() {
    let sandbox = holding(&[&LATE.map(|(_, text)| text)[..], &[DANISH]].concat());
    let run = sandbox.run("report a.txt --by language --format json");
    assert!(
        run.err.contains("had no part in the figures: Danish 1"),
        "{}",
        run.err
    );
    let report = &run.json()[0];
    assert_eq!(
        ["reviews", "counted", "not_english"].map(|field| &report[field]),
        [7, 6, 1]
    );
    assert_eq!(
        report["languages"][0],
        json!({"language": "da", "name": "Danish", "reviews": 1, "read": false})
    );
    let first = &report["findings"][0];
    assert_eq!(
        (&first["topic"], &first["reviews"]),
        (&json!("delivery"), &json!(6)),
        "{first}"
    );
    let groups = report["groups"].as_array().unwrap();
    assert!(groups.len() == 6 && groups.iter().any(|group| group["name"] == "Portuguese"));
}

#[test]
fn a_file_that_no_model_reads_is_refused_unless_a_model_is_named() {
    let sandbox = holding(&[DANISH]);
    sandbox
        .run("report a.txt")
        .assert_refused(&["no model reads", "Danish 1"]);
    let run = sandbox.run("report a.txt --model toy.tagtone --format json");
    assert_eq!(run.json()[0]["counted"], 1);
    assert!(run.err.contains("cannot read: Danish 1"), "{}", run.err);
}
