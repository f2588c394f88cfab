//! Columns of dates, as `report --date` reads them.

use tagtone_tests::{Run, Sandbox};

fn dated(cells: &[&str], options: &str) -> Run {
    let rows = cells.iter().zip(1..);
    let rows: String = rows
        .map(|(cell, visit)| format!("{cell},Great soup on visit {visit}\n"))
        .collect();
    let arguments = format!("report --input-format csv --format json --date day{options}");
    Sandbox::default().pipe(&arguments, format!("day,review\n{rows}"))
}

fn periods(run: &Run) -> Vec<String> {
    let report = run.json().remove(0);
    let periods = report["periods"].as_array().into_iter().flatten();
    Vec::from_iter(periods.map(|period| period["name"].as_str().unwrap().into()))
}

#[test]
fn a_date_is_read_whole_and_the_trend_is_no_finer_than_it() {
    let quarters = dated(&["2023-Q3", "Q4 2023"], "");
    assert_eq!(periods(&quarters), ["2023-Q3", "2023-Q4"]);
    assert_eq!(periods(&dated(&["202306150930"], "")), ["2023-06-15"]);
    dated(&["2023-06-15", "order 12-05-2023"], "").assert_refused(&[":3:", "not a date"]);
}

#[test]
fn dates_that_may_have_the_year_first_are_not_guessed() {
    let cells = ["23-05-30", "23-06-14", "23-07-01"];
    dated(&cells, "").assert_refused(&["--date-order ymd"]);
    let given = dated(&cells, " --date-order ymd --period month");
    assert_eq!(periods(&given), ["2023-05", "2023-06", "2023-07"]);
}

#[test]
fn a_review_with_no_true_date_counts_and_is_said_to_be_undated() {
    let run = dated(&["0001-01-01", "1970-01-01", "2023-06-15"], "");
    assert_eq!(periods(&run), ["2023-06-15"]);
    assert!(run.err.contains("2 reviews with a placeholder"), "{run:?}");
    for (cells, cause) in [
        (["3 weeks ago", "yesterday"], "relative date"),
        (["", "N/A"], "empty in every row"),
    ] {
        let run = dated(&cells, " --quiet");
        assert_eq!(run.json()[0]["reviews"], 2);
        assert!(periods(&run).is_empty());
        assert!(run.err.contains(cause), "{run:?}");
    }
}

#[test]
fn a_run_that_skips_every_row_fails() {
    dated(&["soon", "later"], " --skip-errors").assert_refused(&["every row was skipped"]);
}
