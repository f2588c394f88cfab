//! Finding a table's header, and the columns that hold its reviews.

use tagtone_tests::Sandbox;

use crate::{TO_JSON, analyze, aspects, texts};

const TEA: &str = "The tea was hot and the scones were fresh";
const WAIT: &str = "We waited an hour for a dirty table";

#[test]
fn the_two_halves_of_a_review_are_read_as_one() {
    for names in [
        "pros,cons",
        "Liked,Disliked",
        "Positive_Review,Negative_Review",
        "What did you like most?,What did you like least?",
    ] {
        let csv = format!("id,{names}\n1,Good tea,{WAIT}\n2,,Cold room\n");
        let expected = [format!("Good tea\n\n{WAIT}"), "Cold room".into()];
        assert_eq!(texts(&analyze("a.csv", &csv)), expected, "{names}");
        assert_eq!(
            texts(&Sandbox::default().pipe(&format!("{TO_JSON} --input-format csv"), &csv)),
            expected
        );
    }
}

#[test]
fn no_sentence_runs_across_two_columns() {
    let (title, body) = ("the pizza is great but the", "staff is rude screen battery");
    let csv = format!("title,body\n{title},{body}\n");
    let found = |run: tagtone_tests::Run| {
        let (reviews, fields) = (run.json(), ["term", "polarity", "confidence"]);
        let found = reviews.iter().flat_map(aspects);
        Vec::from_iter(found.map(|aspect| fields.map(|field| aspect[field].clone())))
    };
    let apart = found(analyze("a.txt", format!("{title}\n{body}")));
    assert!(!apart.is_empty());
    assert_eq!(
        found(analyze("a.csv --column title --column body", &csv)),
        apart
    );
    analyze("a.csv --column body --column 2", &csv).assert_refused(&["twice"]);
}

#[test]
fn text_that_is_left_unread_is_named() {
    let csv = format!("review,advice\n{TEA},{WAIT}\n");
    let run = analyze("a.csv --quiet", &csv);
    assert_eq!(texts(&run), [TEA]);
    assert!(
        run.err.contains("--column review --column advice"),
        "{run:?}"
    );
    assert_eq!(analyze("a.csv --quiet --column review", &csv).err, "");
    let titled = analyze("a.csv", format!("title,review\nLovely,{TEA}\n"));
    assert!(titled.err.contains("--column title --column review"));
}

#[test]
fn a_products_description_is_not_its_review() {
    for (name, reviews) in [
        ("buyer_feedback", ["Weak tea", "Fine cups"]),
        ("said", ["The tea is weak", "The cups are fine"]),
    ] {
        let rows = reviews.map(|review| format!("{TEA} and {WAIT},{review}\n"));
        let csv = format!("blurb,{name}\n{}", rows.concat());
        assert_eq!(texts(&analyze("a.csv", csv)), reviews);
    }
}

#[test]
fn a_surveys_header_rows_are_no_reviews() {
    let ids = r#""{""ImportId"":""endDate""}","{""ImportId"":""QID7""}""#;
    for (header, date) in [
        (
            "Submitted,Is there one thing about your stay with us to change?".into(),
            "Submitted",
        ),
        (
            "Submitted,Describe your visit in a few words.".into(),
            "Submitted",
        ),
        (format!("EndDate,Q7\nEnd Date,Comments\n{ids}"), "EndDate"),
        (
            "EndDate,Q7\nEnd Date,Say how your visit went".into(),
            "EndDate",
        ),
        (
            "Ended,How was your visit?\n,Open-Ended Response".into(),
            "Ended",
        ),
    ] {
        let csv = format!(
            "{header}\n2023/06/14 3:05:09 PM GMT+1,{TEA}\n2023/06/15 9:00:00 AM GMT+1,{WAIT}\n"
        );
        assert_eq!(texts(&analyze("a.csv", &csv)), [TEA, WAIT], "{header}");
        let report = Sandbox::default().pipe(&format!("report --date {date} --format json"), &csv);
        assert_eq!(report.json()[0]["reviews"], 2, "{header}");
    }
    let alone = format!("What did you think of the café?\n{TEA}\n");
    assert_eq!(texts(&analyze("a.csv", alone)), [TEA]);
    let headless = format!("five,{TEA}\n4,{WAIT}\n");
    assert_eq!(texts(&analyze("a.csv", headless)), [TEA, WAIT]);
    let asked = ["Why is the tea so weak?", TEA];
    assert_eq!(texts(&analyze("a.csv", asked.join("\n"))), asked);
}

#[test]
fn a_kind_called_comment_is_no_header() {
    for (header, kinds) in [
        ("kind,Q9\n", ["Praise", "Query", "Feedback"]),
        ("kind,Q9\n", ["Comment", "Query", "Praise"]),
        ("", ["Comment", "Query", "Praise"]),
    ] {
        let reviews = [TEA, WAIT, "Weak tea"];
        let rows = kinds
            .iter()
            .zip(reviews)
            .map(|(kind, review)| format!("{kind},{review}\n"));
        let csv = header.to_owned() + &String::from_iter(rows);
        assert_eq!(texts(&analyze("a.csv", &csv)), reviews, "{csv}");
    }
}

#[test]
fn joined_exports_must_have_the_same_columns() {
    let joined = |second: &str| {
        analyze(
            "a.csv",
            format!("\u{FEFF}shop,review\nA,{TEA}\n{second}\nB,{WAIT}\n"),
        )
    };
    for second in ["\u{FEFF}shop,review", "\u{FEFF}\"Shop\",\"Review\""] {
        assert_eq!(texts(&joined(second)), [TEA, WAIT]);
    }
    joined("review,shop").assert_refused(&["a.csv:3:", "second header"]);
}

#[test]
fn a_quote_that_swallows_rows_is_told_from_a_review_of_several_lines() {
    for separator in ["\t", ","] {
        let run = |rows: &str| analyze("a.csv --quiet", rows.replace('|', separator));
        let swallowed = run("id|review\n1|\"Best ever\n2|Weak tea\n3|A pot of 12\"\n4|Fine\n");
        assert!(swallowed.err.contains("line 2") && swallowed.err.contains("--no-quotes"));
        let sound = run("id|review\n1|\"Hot, fresh\nand, well, cheap\"\n2|Fine\n");
        assert_eq!((sound.json().len(), &*sound.err), (2, ""));
        let listing = run("id|review\n1|\"Sold out of\ntea,milk\"\n2|Fine\n");
        assert_eq!((listing.json().len(), &*listing.err), (2, ""));
    }
}

#[test]
fn marks_totals_and_empty_columns_do_not_pass_for_reviews() {
    let csv = format!("shop,stars,said,comment\nA,5,{TEA},seen\nB,1,{WAIT},seen\nTotal,6,,\n");
    assert_eq!(texts(&analyze("a.csv", csv)), [TEA, WAIT]);
    let empty = analyze("a.csv --quiet", "id,review\n1,\n2,\n");
    assert!(empty.err.contains("every review is empty"), "{empty:?}");
    let bare = analyze("a.csv --quiet", "branch\nHarbour\nStation\n");
    assert!(bare.err.contains("holds no prose"), "{bare:?}");
}

#[test]
fn a_column_added_to_a_survey_and_a_space_after_most_commas_change_nothing() {
    let ids = r#""{""ImportId"":""a""}","{""ImportId"":""b""}""#;
    let survey = format!("Start,Q1,Seen\nWhen,Tell us more,x\n{ids},x\n1,{TEA},x\n2,{WAIT},x\n");
    let spaced = format!("id, review\n1, {TEA}\n2,\"{WAIT}\"\n");
    for csv in [survey, spaced] {
        assert_eq!(texts(&analyze("a.csv", csv)), [TEA, WAIT]);
    }
}
