//! JSON as APIs, pandas and scrapers write it.

use serde_json::{Value, json};
use tagtone_tests::Sandbox;

use crate::{TO_JSON, analyze, texts};

const REVIEWS: [&str; 3] = ["The tea was hot and fresh", "Slow service", "A cold room"];

fn keyed(keys: [&str; 3], values: [Value; 3]) -> Value {
    Value::Object(keys.map(String::from).into_iter().zip(values).collect())
}

#[test]
fn the_reviews_are_found_in_every_wrapper_and_layout() {
    let records = REVIEWS
        .map(|text| json!({"stars": 4, "comment": text, "replies": [{"text": "Thank you"}]}));
    let (numbers, ids) = (["0", "1", "2"], ["ra", "rb", "rc"]);
    let (strings, fours) = (REVIEWS.map(Value::from), [4; 3].map(Value::from));
    let rows = REVIEWS.map(|text| json!([4, text]));
    let documents = [
        json!({"reviews": records, "nextPageToken": "x"}),
        json!({"message": "Your request went well", "links": [{"href": "x"}], "data": {"shop": {"said": records}}}),
        json!({"result": {"name": "Quay", "parts": [{"long": "1 Long Quay Road, Old Town"}], "reviews": records}}),
        json!({"data": {"edges": REVIEWS.map(|text| json!({"node": {"body": text}}))}}),
        json!({"features": REVIEWS.map(|text| json!({"properties": {"review_text_published": text}}))}),
        json!({"answers": REVIEWS.map(|text| json!({"q1": text}))}),
        json!({"status": "ok", "reviews": REVIEWS}),
        json!({"ios": records[..1], "android": records[1..]}),
        json!([{"shop": "A", "reviews": records[..2]}, {"shop": "B", "reviews": []}, {"shop": "C", "reviews": records[2..]}]),
        json!([records[..1], records[1..]]),
        json!({"reviews": keyed(ids, records.clone())}),
        json!({"values": [["stars", "review"], rows[0], rows[1], rows[2]]}),
        // pandas' columns, index, split, table and values, then a series and a dictionary of lists.
        json!({"stars": keyed(numbers, fours.clone()), "said": keyed(numbers, strings.clone())}),
        json!({"stars": keyed(ids, fours), "review": keyed(ids, strings.clone())}),
        keyed(numbers, records.clone()),
        keyed(ids, records.clone()),
        json!({"columns": ["stars", "review"], "index": [0, 1, 2], "data": rows}),
        json!({"schema": {"fields": [{"name": "comment", "type": "string"}]}, "data": records}),
        json!(rows),
        keyed(numbers, strings),
        json!({"stars": [4, 4, 4], "review": REVIEWS}),
    ];
    for document in documents {
        for text in [format!("{document}"), format!("{document:#}")] {
            assert_eq!(texts(&analyze("a.json", &text)), REVIEWS, "{text}");
        }
    }
}

#[test]
fn values_may_follow_one_another() {
    let written: [fn(&str) -> String; 4] = [
        |text| format!("{:#}\n", json!({"text": text})),
        |text| format!("{}\n", json!({"page": 1, "reviews": [{"text": text}]})),
        |text| format!("{}\n", json!([{"Review": [text]}])),
        |text| format!("{}\n", json!({"review": [text], "stars": [4]})),
    ];
    for text in written.map(|write| REVIEWS.map(write).concat()) {
        assert_eq!(
            texts(&Sandbox::default().pipe(TO_JSON, &text)),
            REVIEWS,
            "{text}"
        );
    }
    analyze(
        "a.jsonl",
        "{\"reviews\": [{\"text\": \"a\"}]}\n{\"error\": \"Too many requests\"}",
    )
    .assert_refused(&["a.jsonl:2:", "no list"]);
}

#[test]
fn a_records_own_lists_are_not_unwrapped() {
    let lines =
        REVIEWS.map(|text| format!("{}\n", json!({"said": text, "entities": [{"text": "tea"}]})));
    assert_eq!(texts(&analyze("a.jsonl", lines.concat())), REVIEWS);
}

#[test]
fn a_list_in_doubt_is_named_by_the_user() {
    let document = json!({"north": [{"q": "Weak tea"}], "south": [{"q": "Cold room"}]}).to_string();
    analyze("a.json", &document).assert_refused(&["--list", "\"north\", \"south\""]);
    assert_eq!(
        texts(&analyze("a.json --list south", &document)),
        ["Cold room"]
    );
    analyze("a.json --list east", &document).assert_refused(&["\"east\"", "\"north\""]);
}

#[test]
fn a_wrappers_own_values_can_be_columns() {
    let shops = json!({"shops": [{"shop": "A", "reviews": ["Weak tea"]}, {"shop": "B", "reviews": ["Cold room"]}]});
    let reviews = analyze("a.json --keep shop", shops.to_string()).json();
    assert!(
        reviews
            .iter()
            .map(|review| &review["columns"]["shop"])
            .eq(["A", "B"])
    );
}

#[test]
fn a_wrapper_may_be_longer_than_a_record() {
    let record = json!({"text": "Weak tea", "photo": "0".repeat(4_000_000)});
    let document = json!({"reviews": [record, record, record]});
    assert_eq!(analyze("a.json", document.to_string()).json().len(), 3);
}

#[test]
fn what_json_lacks_is_named_on_its_line() {
    for (value, cause) in [
        ("NaN", "NaN"),
        ("-Infinity", "Infinity"),
        (r#""\ud83e""#, "half a character"),
    ] {
        let record = format!(r#"{{"text": "a", "reply": {value}}}"#);
        for (before, after) in [
            ("{\"text\": \"a\"}\n", ""),
            ("[\n", "]"),
            ("{\"reviews\": [\n", "]}"),
        ] {
            analyze("a.json", format!("{before}{record}{after}"))
                .assert_refused(&["a.json:2:", cause]);
        }
    }
    let cut = analyze(
        "a.jsonl --skip-errors",
        "{\"text\": \"Weak\"\n{\"text\": \"Cold room\"}",
    );
    assert_eq!(texts(&cut), ["Cold room"]);
}

#[test]
fn nesting_has_its_stated_limit() {
    let nested = |depth: usize| {
        format!(
            r#"{{"text": "a", "x": {}{}}}"#,
            "[".repeat(depth - 1),
            "]".repeat(depth - 1)
        )
    };
    assert_eq!(texts(&analyze("a.json", nested(127))), ["a"]);
    analyze("a.json", nested(128)).assert_refused(&["a.json:1:", "limit of 127"]);
    let wrapped = format!("{}1{}", "{\"a\": [".repeat(20_000), "]}".repeat(20_000));
    analyze("a.json", wrapped).assert_refused(&["limit of 127"]);
}
