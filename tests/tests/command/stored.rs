//! What users stored with version 0.1.0: their rules, and a report's JSON.

use serde_json::Value;
use tagtone_tests::Sandbox;

/// Each field's path, such as `.findings[].name`.
fn fields(value: &Value, path: &str) -> Vec<String> {
    match value {
        Value::Object(object) => (object.iter())
            .flat_map(|(key, inner)| fields(inner, &format!("{path}.{key}")))
            .collect(),
        Value::Array(items) if !items.is_empty() => (items.iter())
            .flat_map(|inner| fields(inner, &format!("{path}[]")))
            .collect(),
        _ => vec![path.into()],
    }
}

#[test]
fn rules_of_version_1_are_followed_and_the_json_keeps_its_fields() {
    let sandbox = Sandbox::default();
    sandbox.write(
        "in.csv",
        include_str!("../../fixtures/examples/reviews.csv"),
    );
    sandbox.write("topics", include_str!("../../fixtures/stored/topics-1.txt"));
    sandbox.write("merge", include_str!("../../fixtures/stored/merge-1.txt"));
    let options = "--by product --date posted --rating stars --topics topics --merge merge";
    let found = sandbox
        .run(&format!("report in.csv {options} --format json"))
        .json()
        .remove(0);
    let row = |table: &str, key: &str, name: &str| {
        let mut rows = found[table].as_array().unwrap().iter();
        rows.find(|row| row[key] == name).expect(name)
    };
    assert!(row("topics", "name", "Power")["reviews"].as_u64() >= Some(2));
    assert!(row("topics", "name", "Help")["reviews"].as_u64() >= Some(1));
    assert_eq!(
        row("aspects", "aspect", "display")["spellings"][0],
        "screen"
    );

    let stored: Value =
        serde_json::from_str(include_str!("../../fixtures/stored/report-1.json")).unwrap();
    let known = fields(&found, "");
    assert_eq!(found["version"], stored["version"]);
    for field in fields(&stored, "") {
        assert!(
            known.iter().any(|known| known.starts_with(&field)),
            "{field}"
        );
    }
}
