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
    let (complaints, praise) = run.text().split_once("\nPraise").unwrap();
    assert!(complaints.find("batter").unwrap() < complaints.find("keyboard").unwrap());
    assert!(praise.find("screen").unwrap() < praise.find("battery").unwrap());
    assert!(
        praise
            .contains(r#"Columns read: text from "review", groups from "shop", dates from "day"."#)
    );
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
fn ratings_in_any_spelling_give_each_finding_its_stars() {
    let sandbox = Sandbox::default();
    let reviews = "score,review\n4,Great pizza\n5 stars,Great pizza\n1/5,Rude staff\n2.0,Rude staff\n,Rude staff\n";
    sandbox.write("in.csv", reviews);
    let run = sandbox.run("report in.csv --rating score --findings found.csv");
    assert!(run.text().contains("3.0 stars of 5") && run.out.contains("an association"));
    assert!(run.out.contains("1 review had no rating"));
    let table = sandbox.read("found.csv");
    let rows = Vec::from_iter(table.lines().map(|line| Vec::from_iter(line.split(','))));
    assert_eq!(rows[0][3..6], ["reviews", "share", "stars"]);
    assert_eq!(
        (rows[1][1], &rows[1][3..6]),
        ("negative", &["3", "0.6", "1.5"][..])
    );
    assert_eq!(
        (rows[2][1], &rows[2][3..6]),
        ("positive", &["2", "0.4", "4.5"][..])
    );
    report("--rating score", &reviews.replace("1/5", "80%"))
        .assert_refused(&["in.csv:4:", "not a rating"]);
}

#[test]
fn files_are_compared_unless_a_column_is_called_file() {
    let sandbox = Sandbox::default();
    sandbox.write("ours.csv", "review\nGreat pizza\nGreat pizza\nRude staff\n");
    sandbox.write("theirs.txt", "Rude staff\n");
    sandbox.write("own.csv", "File,review\nA7,Great pizza\nB2,Great pizza\n");
    let found = &sandbox
        .run("report ours.csv theirs.txt own.csv --by file --format json")
        .json()[0];
    let groups = found["complaints"]["groups"].as_array().unwrap().iter();
    let rates =
        Value::from_iter(groups.map(|group| json!([group["name"], group["reviews"], group["of"]])));
    assert_eq!(rates, json!([["theirs.txt", 1, 1], ["ours.csv", 1, 3]]));
    assert_eq!(
        (&found["groups"][1]["name"], &found["groups"][2]["name"]),
        (&json!("A7"), &json!("B2"))
    );
}

#[test]
fn the_users_topics_are_counted_and_an_idle_rule_gets_a_warning() {
    let sandbox = Sandbox::default();
    sandbox.write("in.csv", REVIEWS);
    sandbox.write("topics.txt", "Power: battery, charger\nParking: car park\n");
    sandbox.write("names.txt", "mouse: trackpad\n");
    let run = sandbox.run("report in.csv --topics topics.txt --merge names.txt --format json -q");
    let found = &run.json()[0];
    let own = found["topics"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|topic| topic["own"] == true);
    assert_eq!(
        counts(&own.cloned().collect(), "name"),
        json!([["Power", 1, 2], ["Parking", 0, 0]])
    );
    assert!(
        run.err.contains("\"Parking\" matches no review") && run.err.contains("trackpad"),
        "{}",
        run.err
    );
    sandbox
        .run("report in.csv --topics topics.txt --findings topics.txt")
        .assert_refused(&["topics.txt"]);
}

#[test]
fn threads_change_nothing() {
    let sample = include_str!("../../../docs/made-up-reviews.csv");
    let page = |threads| {
        report(
            &format!(
                "--by branch --date date --rating rating --format html --model nano --threads {threads}"
            ),
            sample,
        )
    };
    assert!(page(1).text() == page(3).text());
}

/// The columns of dates and of ratings that a report read.
fn roles(run: &Run) -> Value {
    let columns = &run.json()[0]["columns"];
    json!([columns["date"], columns["rating"]])
}

#[test]
fn dates_and_ratings_are_found_unless_the_user_says_no() {
    let reviews = "id,joined,when,helpful score,Seat rating,Stars,review\n\
        45000,2020-01-01,2024-01-31,3,2,4,Great pizza\n45001,2020-01-02,2024-02-15,0,5,2,Rude staff\n";
    let found = report("--format json", reviews);
    assert_eq!(roles(&found), json!(["when", "Stars"]));
    assert_eq!(
        found.out,
        report("--format json --date when --rating Stars", reviews).out
    );
    let plain = report("--format json --no-date --no-rating", reviews);
    assert_eq!(roles(&plain), json!([null, null]));
    assert!(
        report("--format csv", reviews)
            .text()
            .starts_with("aspect,mentions,")
    );
}

#[test]
fn a_column_that_was_only_found_never_stops_a_report() {
    let rows = "2024-01-31,4,Great pizza\n".repeat(200);
    let late = report(
        "--format json --model nano",
        &format!("day,stars,review\n{rows}soon,many,Rude staff\n"),
    );
    assert_eq!(
        (roles(&late), &late.json()[0]["reviews"]),
        (json!(["day", "stars"]), &json!(201))
    );
    for cell in ["soon", "many"] {
        assert!(
            late.err.contains(&format!("in.csv:202: {cell:?} is not a")),
            "{late:?}"
        );
    }
    for [first, second] in [["01/02/2024", "03/04/2024"], ["31/01/2024", "01/31/2024"]] {
        let doubtful = report(
            "--format json",
            &format!("day,review\n{first},Great pizza\n{second},Rude staff\n"),
        );
        assert_eq!(
            (roles(&doubtful), &doubtful.json()[0]["periods"]),
            (json!([null, null]), &json!([]))
        );
        assert!(doubtful.err.contains("no trend") && doubtful.err.contains("--date-order"));
    }
}

#[test]
fn with_a_model_that_finds_no_opinions_its_aspects_stand_in() {
    let sandbox = Sandbox::default();
    sandbox.write(
        "old.tagtone",
        include_bytes!("../../fixtures/format-1/toy.tagtone"),
    );
    sandbox.write("in.txt", crate::reviews(40).join("\n"));
    let found = &sandbox
        .run("report in.txt --model old.tagtone --format json")
        .json()[0];
    assert_eq!(found["topics"][0]["name"], "aspects");
    assert!(found["notes"].to_string().contains("finds no opinions"));
}
