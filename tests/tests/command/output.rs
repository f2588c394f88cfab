use tagtone_tests::Sandbox;

use crate::{ANALYZE, TO_JSON, aspects, reviews, slice};

#[test]
fn offsets_slice_the_text_in_every_unit() {
    let sandbox = Sandbox::default();
    let text = format!("  {}", reviews(40).join("\r\n"));
    for unit in ["chars", "bytes", "utf16"] {
        let arguments = format!("{TO_JSON} --explain --offsets {unit}");
        let review = &sandbox.run_on_text(&arguments, &text).json()[0];
        assert_eq!(review["text"], text);
        assert!(aspects(review).len() > 40);
        for aspect in aspects(review) {
            assert_eq!(aspect["term"], slice(&text, unit, aspect));
            for attended in aspect["attends"].as_array().unwrap() {
                assert_eq!(attended["word"], slice(&text, unit, attended));
                assert!(attended["supertag"].is_string());
            }
        }
    }
}

#[test]
fn csv_and_pretty_hold_the_same_aspects_as_json() {
    let sandbox = Sandbox::default();
    sandbox.write("in.txt", reviews(20).join("\n"));
    let answers = sandbox.run(&format!("{TO_JSON} in.txt")).json();
    let expected: Vec<_> = answers.iter().flat_map(aspects).collect();

    assert_eq!(
        sandbox.run(&format!("{ANALYZE} in.txt -o out.csv")).text(),
        ""
    );
    let mut table = csv::Reader::from_path(sandbox.path("out.csv")).unwrap();
    assert_eq!(
        table.headers().unwrap(),
        vec![
            "row",
            "text",
            "term",
            "start",
            "end",
            "polarity",
            "confidence"
        ]
    );
    let rows: Vec<_> = table.records().map(Result::unwrap).collect();
    let places = rows
        .iter()
        .filter(|row| !row[2].is_empty())
        .map(|row| format!("{} {} {:?}", &row[3], &row[4], &row[5]));
    assert!(
        places.eq(expected
            .iter()
            .map(|a| format!("{} {} {}", a["start"], a["end"], a["polarity"])))
    );
    assert!((1..=20).all(|number| rows.iter().any(|row| row[0] == number.to_string())));

    let pretty = sandbox.run(&format!("{ANALYZE} in.txt"));
    for polarity in ["positive", "negative", "neutral"] {
        let count = expected
            .iter()
            .filter(|aspect| aspect["polarity"] == polarity)
            .count();
        assert_eq!(pretty.text().matches(polarity).count(), count);
    }
}

#[test]
fn a_review_stays_text_in_a_terminal_and_a_spreadsheet() {
    let sandbox = Sandbox::default();
    for format in ["pretty", "jsonl", "csv"] {
        let run = sandbox.run_on_text(
            &format!("{ANALYZE} --format {format}"),
            "=1+1 \u{1B}[2J \u{9B}pizza",
        );
        assert!(!run.text().contains(['\u{1B}', '\u{9B}']), "{format}");
        assert!(format != "csv" || (run.out.contains(",'=1+1") && !run.out.contains(",=")));
    }
}

#[test]
fn a_failed_run_leaves_the_old_output_and_no_input_is_overwritten() {
    let sandbox = Sandbox::default();
    sandbox.write("in.jsonl", "{\"text\": \"pizza\"}\nbroken");
    sandbox.write("out.jsonl", "old");
    sandbox
        .run(&format!("{ANALYZE} in.jsonl -o out.jsonl"))
        .assert_refused(&["in.jsonl:2"]);
    assert_eq!(sandbox.read("out.jsonl"), "old");
    assert_eq!(sandbox.path("").read_dir().unwrap().count(), 3);

    sandbox.write("in.txt", "pizza");
    sandbox
        .run(&format!("{ANALYZE} in.txt -o ./in.txt"))
        .assert_refused(&["also an input"]);
    assert_eq!(sandbox.read("in.txt"), "pizza");
}

#[test]
fn given_words_get_one_label_each_that_matches_the_aspects() {
    let sandbox = Sandbox::default();
    let text = "The wi-fi did n't work . The café is great , but the staff is rude";
    let review = &sandbox
        .run_on_text(&format!("{TO_JSON} --words"), text)
        .json()[0];
    assert!(
        review["words"]
            .as_array()
            .unwrap()
            .iter()
            .eq(text.split(' '))
    );
    let labels: Vec<String> = serde_json::from_value(review["labels"].clone()).unwrap();
    assert_eq!(labels.len(), text.split(' ').count());

    let mut terms = Vec::<String>::new();
    for (word, label) in text.split(' ').zip(&labels) {
        match &label[..1] {
            "B" => terms.push(word.into()),
            "I" => *terms.last_mut().unwrap() += &format!(" {word}"),
            _ => assert_eq!(label, "O"),
        }
    }
    assert!(!terms.is_empty());
    assert!(
        aspects(review)
            .iter()
            .map(|aspect| &aspect["term"])
            .eq(&terms)
    );
}

fn text_cell(options: &str, text: &str) -> (String, String) {
    let run = Sandbox::default().run_on_text(&format!("{ANALYZE} --format csv{options}"), text);
    let mut rows = csv::Reader::from_reader(run.text().as_bytes()).into_records();
    (rows.next().unwrap().unwrap()[1].into(), run.err.clone())
}

#[test]
fn no_formula_is_live_even_where_cells_end_at_semicolons() {
    for (text, cell) in [
        ("＝2+2 tea", "'＝2+2 tea"),
        ("tea;=2+2;-A1", "tea；=2+2；-A1"),
        ("tea\n@SUM(A1)\t+SUM(A1)", "tea @SUM(A1) +SUM(A1)"),
        (
            "tea ;-) ok; \n- hot (very)\n+fresh",
            "tea ;-) ok; \n- hot (very)\n+fresh",
        ),
    ] {
        assert_eq!(text_cell("", text).0, cell);
    }
    let marked = Sandbox::default().run_on_text(&format!("{ANALYZE} --format csv --bom"), "café");
    assert!(marked.text().starts_with("\u{FEFF}row,"));
}

#[test]
fn a_cell_is_cut_to_what_a_spreadsheet_holds_and_says_so() {
    let longest = "é".repeat(32_767);
    assert_eq!(
        text_cell(" --quiet", &longest),
        (longest.clone(), String::new())
    );
    for text in [
        format!("={}", &longest[2..]),
        format!("{}👍", &longest[2..]),
    ] {
        let (cell, warning) = text_cell(" --quiet", &text);
        assert!(cell.encode_utf16().count() == 32_767 && cell.ends_with("é [cut]"));
        assert!(
            warning.contains("1 review") && warning.contains("32,767"),
            "{warning}"
        );
    }
}
