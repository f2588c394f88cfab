//! The kinds of workbook, and their merged cells.

use serde_json::{Value, json};
use tagtone_tests::{Run, Sandbox, ods, xlsx_merging};

use crate::{analyze, texts};

const XLS: &[u8] = include_bytes!("../../fixtures/exports/visits.xls");

fn kept(run: &Run) -> Value {
    let reviews = run.json().into_iter();
    reviews.map(|review| review["columns"].clone()).collect()
}

#[test]
fn xls_and_ods_are_read_whatever_they_are_called() {
    let reviews = ["The café is cosy", "Slow service"];
    let open = ods(&[
        vec!["id", "review"],
        vec!["1", reviews[0]],
        vec!["2", reviews[1]],
    ]);
    for (name, book) in [
        ("a.xls", XLS),
        ("a.ods", &open),
        ("misnamed.xlsx", XLS),
        ("unnamed", &open),
    ] {
        assert_eq!(texts(&analyze(name, book)), reviews, "{name}");
    }
    assert_eq!(
        kept(&analyze("a.xls --keep shop --keep day", XLS)),
        json!([{"shop": "Quayside", "day": "2023-06-14"}, {"shop": "Quayside", "day": "2023-06-15"}])
    );
    analyze("text.xls", "id\treview\n").assert_refused(&["--input-format csv"]);
    analyze("cut.xls", &XLS[..1500]).assert_refused(&["cut.xls", "damaged"]);
}

#[test]
fn a_merged_cell_stands_in_each_of_its_rows_but_a_review_counts_once() {
    let rows = [
        vec!["shop", "review", "id"],
        vec!["Quayside", "Good tea", "1"],
        vec!["", "Stale cake", "2"],
        vec!["", "", "3"],
        vec!["", "Cold room", "4"],
    ];
    let run = analyze(
        "a.xlsx --keep shop",
        xlsx_merging(&[("A", &rows)], &["A2:A4", "B3:B4"]),
    );
    assert_eq!(texts(&run), ["Good tea", "Stale cake", "", "Cold room"]);
    let shops = ["Quayside", "Quayside", "Quayside", ""].map(|shop| json!({"shop": shop}));
    assert_eq!(kept(&run), json!(shops));
}

#[test]
fn a_report_finds_a_date_in_a_merged_cell() {
    let rows = [
        vec!["day", "review"],
        vec!["2024-01-31", "Good tea"],
        vec!["", "Stale cake"],
    ];
    let sandbox = Sandbox::default();
    sandbox.write("a.xlsx", xlsx_merging(&[("A", &rows)], &["A2:A3"]));
    let found = &sandbox
        .run("report a.xlsx --model toy.tagtone --format json")
        .json()[0];
    assert_eq!(found["periods"][0]["reviews"], 2);
}
