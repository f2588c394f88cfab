//! Opinions and given aspects in `analyze`'s formats, from a model with random weights.

use serde_json::{Value, json};
use tagtone_tests::Sandbox;

use crate::{ANALYZE, TO_JSON, aspects, opinionated, opinions, reviews, slice};

const WITH_OPINIONS: &str = "analyze --model opinions.tagtone";

fn with_reviews() -> Sandbox {
    let sandbox = opinionated();
    sandbox.write("in.txt", reviews(40).join("\n"));
    sandbox
}

fn answers(sandbox: &Sandbox, options: &str) -> Vec<Value> {
    let arguments = format!("{WITH_OPINIONS} in.txt --format jsonl{options}");
    sandbox.run(&arguments).json()
}

#[test]
fn an_opinion_has_its_words_its_topic_and_perhaps_an_aspect_in_every_unit() {
    let sandbox = with_reviews();
    let info = sandbox.run("model info opinions.tagtone --format jsonl");
    let topics = info.json()[0]["topics"].as_array().unwrap().clone();
    for unit in ["chars", "bytes", "utf16"] {
        let mut kinds = [0; 2];
        for review in answers(&sandbox, &format!(" --offsets {unit}")) {
            let text = review["text"].as_str().unwrap();
            for opinion in opinions(&review) {
                assert_eq!(opinion["term"], slice(text, unit, opinion));
                assert!(topics.contains(&opinion["topic"]));
                let aspect = opinion.get("aspect").unwrap();
                assert!(aspect.is_null() || aspect["term"] == slice(text, unit, aspect));
                kinds[usize::from(aspect.is_null())] += 1;
            }
        }
        assert!(!kinds.contains(&0), "{kinds:?}");
    }
}

#[test]
fn csv_and_pretty_hold_the_same_opinions_as_json() {
    let sandbox = with_reviews();
    let answers = answers(&sandbox, "");
    let cell = |value: &Value| match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        number => number.to_string(),
    };
    let rows_of = |review: &Value| {
        let found = Some(opinions(review)).filter(|found| !found.is_empty());
        let row = |opinion: &Value| {
            let own = ["start", "end", "polarity", "topic"].map(|key| cell(&opinion[key]));
            let aspect = ["start", "end"].map(|key| cell(&opinion["aspect"][key]));
            [&[cell(&review["row"])], &own[..], &aspect].concat()
        };
        Vec::from_iter(found.unwrap_or(&[Value::Null]).iter().map(row))
    };
    let csv = sandbox.run(&format!("{WITH_OPINIONS} in.txt --rows opinions"));
    assert_eq!(
        csv.text().lines().next().unwrap(),
        "row,text,term,start,end,polarity,confidence,topic,aspect,aspect_start,aspect_end"
    );
    let rows = csv::Reader::from_reader(csv.text().as_bytes()).into_records();
    let cells = |row: csv::StringRecord| [0, 3, 4, 5, 7, 9, 10].map(|at| row[at].to_owned());
    assert_eq!(
        Vec::from_iter(answers.iter().flat_map(rows_of)),
        Vec::from_iter(rows.map(Result::unwrap).map(cells))
    );

    sandbox.write(
        "in.txt",
        "the pizza is great but the staff is rude\n".repeat(2) + "cafe screen battery is great",
    );
    let pretty = sandbox.run(&format!("{WITH_OPINIONS} in.txt"));
    let answers = self::answers(&sandbox, "");
    let found = Vec::from_iter(answers.iter().flat_map(opinions));
    assert!(!found.is_empty());
    for opinion in found {
        let about = opinion["aspect"]["term"].as_str();
        let start =
            about.map_or(String::new(), |term| format!("{term}: ")) + &cell(&opinion["term"]);
        let is_its = |line: &str| {
            line.trim().starts_with(&start)
                && line.contains(&cell(&opinion["polarity"]))
                && line.ends_with(&cell(&opinion["topic"]))
        };
        assert!(pretty.text().lines().any(is_its), "{opinion} {pretty:?}");
    }
}

#[test]
fn explaining_changes_no_opinion_and_unsure_ones_can_be_left_out() {
    let sandbox = with_reviews();
    let found = |options: &str| {
        let answers = answers(&sandbox, options);
        Vec::from_iter(answers.iter().flat_map(opinions).cloned())
    };
    let confidence = |opinion: &Value| opinion["confidence"].as_f64().unwrap();
    let mut all = found("");
    assert_eq!(found(" --explain"), all);

    let (count, bar) = (all.len(), all.iter().map(confidence).fold(0.0, f64::max));
    all.retain(|opinion| confidence(opinion) == bar);
    assert!(all.len() < count);
    for options in ["", " --explain"] {
        assert_eq!(found(&format!("{options} --min-confidence {bar}")), all);
    }
}

#[test]
fn a_model_without_opinions_does_not_seem_to_have_found_none() {
    let sandbox = with_reviews();
    let review = &sandbox.run_on_text(TO_JSON, "pizza").json()[0];
    assert_eq!(review.get("opinions"), None);
    sandbox
        .run(&format!("{ANALYZE} in.txt --rows opinions"))
        .assert_refused(&["no opinions"]);
}

#[test]
fn a_packed_model_keeps_its_format_and_its_opinions() {
    let sandbox = with_reviews();
    let run = sandbox.run("model pack opinions.tagtone -o int8.tagtone");
    run.text();
    let [plain, whole, packed] = ["toy", "opinions", "int8"].map(|name| {
        let info = sandbox.run(&format!("model info {name}.tagtone --format jsonl"));
        json!(["format", "text_rules", "topics"].map(|key| info.json()[0][key].take()))
    });
    assert_eq!(plain, json!([2, 2, []]));
    assert_eq!(
        (&whole[0], &whole[1], &whole),
        (&json!(2), &json!(2), &packed)
    );
    let table = sandbox.run("model info int8.tagtone");
    assert!(table.text().contains(whole[2][0].as_str().unwrap()));
    let answers = sandbox.run("analyze in.txt --model int8.tagtone --format jsonl");
    assert!(answers.json().iter().flat_map(opinions).count() > 0);
}

#[test]
fn a_given_aspect_is_judged_at_every_mention_of_its_whole_words() {
    let sandbox = opinionated();
    let text = "The Wi-Fi is great, <i>wi-fi</i> is rude. A BATTERY  life, battery, batteries";
    for model in ["toy", "opinions"] {
        let mut run = sandbox.command(&format!("analyze --model {model}.tagtone --format jsonl"));
        run.args([
            "--text",
            text,
            "--aspect",
            "wi-fi",
            "--aspect",
            "battery life",
        ]);
        run.args([
            "--aspect", "Battery", "--aspect", "battery", "--aspect", "i",
        ]);
        let review: Value = serde_json::from_slice(&run.output().unwrap().stdout).unwrap();
        assert_eq!(
            Vec::from_iter(aspects(&review).iter().map(|aspect| &aspect["term"])),
            ["Wi-Fi", "wi-fi", "BATTERY", "BATTERY  life", "battery"]
        );
        let is_winner = |aspect: &Value| aspect["confidence"].as_f64().unwrap() >= 0.333;
        assert!(aspects(&review).iter().all(is_winner));
    }
    let absent = sandbox.run_on_text(&format!("{WITH_OPINIONS} --aspect tea"), text);
    assert!(absent.text().contains("(not mentioned)"));
    sandbox
        .run(&format!("{ANALYZE} --text tea --aspect="))
        .assert_refused(&["--aspect", "empty"]);
}

#[test]
fn a_given_aspect_keeps_just_the_opinions_about_it() {
    let sandbox = with_reviews();
    let is_about = |opinion: &&Value| {
        let term = opinion["aspect"]["term"].as_str().unwrap_or_default();
        let mut words = term.split(|letter: char| !letter.is_alphabetic());
        words.any(|word| ["pizza", "battery"].contains(&&*word.to_lowercase()))
    };
    let text =
        "the pizza is great, the battery is rude. the staff is great but the screen is pizza";
    let words = Vec::from_iter(text.split(' '));
    let rotations = (0..words.len()).map(|at| [&words[at..], &words[..at]].concat().join(" "));
    sandbox.write("in.txt", Vec::from_iter(rotations).join("\n"));
    let all = answers(&sandbox, "");
    let given = answers(&sandbox, " --aspect pizza --aspect battery");
    let kept = Vec::from_iter(given.iter().flat_map(opinions));
    assert_eq!(
        kept,
        Vec::from_iter(all.iter().flat_map(opinions).filter(is_about))
    );
    assert!((1..all.iter().flat_map(opinions).count()).contains(&kept.len()));
}
