//! `tagtone report`, on sentences that the shipped model cannot get wrong.

use serde_json::{Value, json};
use tagtone_tests::{Run, Sandbox};

const REVIEWS: &str = "\
shop,day,review
North,2024-01-15,The battery is terrible. The screen is great.
north ,2024-01-20,The batteries are terrible.
South,2024-03-05,The Battery is great. The battery is great.
South,,The screen is great. The keyboard is terrible.
=1+1,2024-03-31,I bought it on Tuesday.
";

fn report(arguments: &str, reviews: &str) -> Run {
    let sandbox = Sandbox::default();
    sandbox.write("in.csv", reviews);
    sandbox.run(&format!("report in.csv {arguments}"))
}

/// Each row's name, and its positive and negative counts.
fn counts(rows: &Value, name: &str) -> Value {
    let row = |row: &Value| json!([row[name], row["positive"], row["negative"]]);
    rows.as_array().unwrap().iter().map(row).collect()
}

#[test]
fn spellings_are_merged_and_a_review_counts_once() {
    let found = &report("--format json --by shop --date day", REVIEWS).json()[0];
    assert_eq!(
        (&found["version"], &found["reviews"]),
        (&json!(1), &json!(5))
    );
    assert_eq!(
        counts(&found["aspects"], "aspect"),
        json!([["battery", 1, 2], ["screen", 2, 0], ["keyboard", 0, 1]])
    );
    let battery = &found["aspects"][0];
    assert_eq!(battery["spellings"], json!(["battery", "batteries"]));
    assert_eq!(
        counts(&battery["groups"], "name"),
        json!([["North", 0, 2], ["South", 1, 0]])
    );
    assert_eq!(
        counts(&battery["periods"], "name"),
        json!([["2024-01", 0, 2], ["2024-03", 1, 0]])
    );
    assert_eq!(
        counts(&found["periods"], "name"),
        json!([["2024-01", 1, 2], ["2024-02", 0, 0], ["2024-03", 1, 0]])
    );
}

#[test]
fn a_group_is_one_however_its_letters_are_encoded() {
    let reviews = "shop,review\nCafé,Great pizza\nCAFE\u{301},Great pizza\nＣａｆé,Great pizza\n";
    let found = &report("--format json --by shop", reviews).json()[0];
    assert_eq!(counts(&found["groups"], "name"), json!([["Café", 3, 0]]));
}

#[test]
fn a_full_stop_makes_no_new_group() {
    let reviews =
        "shop,review\nHarbour,Great pizza\nHarbour.,Great pizza\n1.5,Great pizza\n15,Great pizza\n";
    let found = &report("--format json --by shop", reviews).json()[0];
    assert_eq!(
        counts(&found["groups"], "name"),
        json!([["Harbour", 2, 0], ["1.5", 1, 0], ["15", 1, 0]])
    );
}

#[test]
fn one_run_writes_the_page_the_table_and_the_top() {
    let sandbox = Sandbox::default();
    sandbox.write("in.csv", REVIEWS.replace("South", "=South"));
    let run = sandbox.run("report in.csv --by shop -o page.html -o table.csv -o table.json");
    let (praised, faulted) = run.text().split_once("Most faulted").unwrap();
    assert!(praised.find("screen").unwrap() < praised.find("battery").unwrap());
    assert!(faulted.find("battery").unwrap() < faulted.find("keyboard").unwrap());
    let table = sandbox.read("table.csv");
    assert!(table.starts_with(
        "aspect,group,mentions,positive,negative,neutral,praise,fault,spellings\nbattery,,3,1,2,0,"
    ));
    assert!(table.contains("\nbattery,'=South,1,1,0,0,"), "{table}");
    assert!(
        sandbox.read("page.html").contains("The ")
            && sandbox.read("table.json").contains("\"battery\"")
    );
}

#[test]
fn a_users_file_merges_more() {
    let sandbox = Sandbox::default();
    sandbox.write("in.csv", REVIEWS);
    let merged = |contents: &str| {
        sandbox.write("names.txt", contents);
        sandbox.run("report in.csv --merge names.txt --format json")
    };
    for contents in [
        "# mine\n\nHardware: Screens, keyboard\n",
        "\u{FEFF}Hardware;screen\r\nhardware;the keyboard",
    ] {
        let found = &merged(contents).json()[0];
        assert_eq!(
            counts(&found["aspects"], "aspect"),
            json!([["Hardware", 2, 1], ["battery", 1, 2]])
        );
    }
    merged("a: screen\nb: screens").assert_refused(&["names.txt:2:", "already merged"]);
    merged("battery charge").assert_refused(&["names.txt:1:", "stands alone"]);
}

#[test]
fn an_ambiguous_date_is_settled_by_the_others_or_by_the_user() {
    let dated = |days: &str, option: &str| {
        let rows: String = days
            .split(' ')
            .map(|day| format!("{day},Great pizza\n"))
            .collect();
        report(
            &format!("--format json --date day --period month{option}"),
            &format!("day,review\n{rows}"),
        )
    };
    let first = |run: Run| run.json()[0]["periods"][0]["name"].clone();
    dated("03/03/2024 01/02/2024", "")
        .assert_refused(&["\"01/02/2024\" on line 3", "--date-order"]);
    assert_eq!(first(dated("01/02/2024", " --date-order dmy")), "2024-02");
    assert_eq!(first(dated("01/02/2024", " --date-order mdy")), "2024-01");
    assert_eq!(first(dated("01/02/2024 31/03/2024", "")), "2024-02");
    assert_eq!(first(dated("01/02/2024 03/31/2024", "")), "2024-01");
    dated("31/03/2024 03/31/2024", "").assert_refused(&["line 2", "line 3", "--date-order"]);
    dated("2024-01-01 soon", "").assert_refused(&["in.csv:3:", "\"soon\" is not a date"]);
    assert_eq!(
        dated("2024-01-01 soon", " --skip-errors").json()[0]["skipped"],
        1
    );
}

#[test]
fn a_failed_report_leaves_the_old_one() {
    let sandbox = Sandbox::default();
    sandbox.write("old.html", "old");
    for (contents, option, cause) in [
        (REVIEWS, " --by town", "\"town\" for --by"),
        ("review\n", "", "no reviews"),
        (REVIEWS, " -o a.pdf", "--format"),
    ] {
        sandbox.write("in.csv", contents);
        sandbox
            .run(&format!("report in.csv -o old.html{option}"))
            .assert_refused(&[cause]);
        assert_eq!(sandbox.read("old.html"), "old");
    }
}

#[test]
fn the_page_quotes_a_long_review_in_excerpts() {
    let filler = "It was a Tuesday and it rained. ".repeat(200);
    let run = report(
        "--format html",
        &format!("review\n{filler}The pizza is great. {filler}"),
    );
    assert!(run.text().contains(r#"["pizza",0,0]"#));
    assert!((10..40).contains(&run.out.matches("Tuesday").count()));
}
