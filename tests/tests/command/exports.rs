//! Reviews as shops and spreadsheets export them.

use std::io::{Cursor, Write};

use serde_json::{Value, json};
use tagtone_tests::{Sandbox, gzip, utf16, xlsx};

use crate::{ANALYZE, TO_JSON, analyze, aspects, texts};

const REVIEWS: [&str; 5] = [
    "Great pizza, rude staff; the café is \"fine\" & cheap.",
    "",
    "The screen is great.\nThe battery is not",
    "5",
    "The staff at this place is rude but the pizza is great",
];

/// A header, then a row for each review, which stands between its title and the seller's reply.
fn table(review: &'static str) -> Vec<Vec<&'static str>> {
    let rows = REVIEWS.iter().zip(["1", "2", "3", "4", "5"]);
    let rows = rows.map(|(text, id)| {
        vec![
            id,
            "So so",
            text,
            "Thank you for telling us about your visit to our shop",
        ]
    });
    [vec!["id", "title", review, "seller reply"]]
        .into_iter()
        .chain(rows)
        .collect()
}

fn separated(rows: &[Vec<&str>], delimiter: &str) -> String {
    let cell = |text: &&str| match text.contains(['"', '\n'])
        || text.contains(delimiter.trim_end_matches(' '))
    {
        true => format!("\"{}\"", text.replace('"', "\"\"")),
        false => text.to_string(),
    };
    rows.iter()
        .map(|row| Vec::from_iter(row.iter().map(cell)).join(delimiter) + "\n")
        .collect()
}

#[test]
fn the_same_reviews_in_every_form_give_the_same_result() {
    let rows = table("Review");
    let csv = separated(&rows, ",");
    let objects =
        REVIEWS.map(|text| json!({"summary": "So so", "reviewText": text, "by": {"name": "x"}}));
    let lines = String::from_iter(objects.iter().map(|object| format!("{object}\n")));
    let titled = [vec![vec!["Reviews"], vec![]], rows.clone()].concat();
    let headless: Vec<_> = rows[1..].iter().map(|row| row[..3].to_vec()).collect();
    let marked_up = csv.replace('&', "&amp;").replace("pizza", "<b>pizza</b>");
    let latin1: Vec<_> = csv.chars().map(|character| character as u8).collect();

    let expected = analyze("plain.csv", &csv);
    assert_eq!(texts(&expected), REVIEWS);
    assert!(
        expected.err.contains("column 3 \"Review\"")
            && expected.err.contains("5 reviews read, 1 empty")
    );
    let forms: Vec<(&str, Vec<u8>)> = vec![
        ("semicolons.CSV", separated(&rows, ";").into()),
        ("bars.csv", separated(&rows, "|").into()),
        ("spaced.csv", separated(&rows, ", ").into()),
        (
            "stated.csv",
            format!("sep=;\n{}", separated(&rows, ";")).into(),
        ),
        (
            "tabs.tsv",
            separated(&table("verified_reviews"), "\t").into(),
        ),
        (
            "excel.txt",
            utf16(&separated(&titled, "\t").replace('\n', "\r\n")),
        ),
        (
            "windows.csv",
            format!("\u{FEFF}{}", csv.replace('\n', "\r\n")).into(),
        ),
        ("mac.csv", csv.replace('\n', "\r").into()),
        ("latin.csv --encoding latin-1", latin1),
        ("titled.csv", separated(&titled, ",").into()),
        (
            "notes.csv",
            format!("Customer reviews, March,,\nExported,2024-03-01,,\n,,,\n{csv}").into(),
        ),
        ("headless.csv", separated(&headless, ",").into()),
        ("content.csv", separated(&table("  CONTENT "), ",").into()),
        (
            "unnamed.csv",
            separated(&table("body"), ",")
                .replace("id,title", ",")
                .into(),
        ),
        ("repeated.csv", csv.replace("seller reply", "title").into()),
        (
            "unknown.csv",
            separated(&table("what they wrote"), ",").into(),
        ),
        (
            "gaps.csv",
            (csv.replace("\n2,", "\n\n,,,\n  \n2,") + ",,,\n").into(),
        ),
        (
            "joined.csv",
            csv.replace("\n4,", "\nid,title,Review,seller reply\n4,")
                .into(),
        ),
        ("numbered.csv --column 3", csv.clone().into()),
        ("html.csv", marked_up.replace(".\nThe", ".<br />The").into()),
        ("escaped.csv", csv.replace(".\nThe", "._x000D_\nThe").into()),
        ("packed.csv.gz", gzip(&csv)),
        ("lines.jsonl", lines.clone().into()),
        ("lines.json.gz", gzip(&lines)),
        ("array.json", serde_json::to_vec_pretty(&objects).unwrap()),
        (
            "indented.json",
            format!("\n\n    {}", json!(REVIEWS)).into(),
        ),
        ("strings.json", serde_json::to_vec(&REVIEWS).unwrap()),
        (
            "nested.json",
            serde_json::to_vec(&REVIEWS.map(|text| json!({"review": {"text": text, "stars": 1}})))
                .unwrap(),
        ),
        ("book.xlsx", xlsx(&[("Sheet1", &rows)])),
        (
            "covered.xlsx.gz",
            gzip(xlsx(&[("About", &[vec!["Our export"]]), ("Data", &titled)])),
        ),
    ];
    for (arguments, contents) in forms {
        assert_eq!(
            analyze(arguments, contents).json(),
            expected.json(),
            "{arguments}"
        );
    }
    assert_eq!(
        Sandbox::default().pipe(TO_JSON, &csv).json(),
        expected.json()
    );
}

#[test]
fn one_column_loses_neither_a_row_nor_a_comma() {
    let reviews = [
        "Great pizza",
        "Good screen, bad keys",
        "Nice view, rude staff",
        "\"Fine\" is too kind",
    ];
    for header in ["", "Review\n", "All of our reviews from March.\n\nreview\n"] {
        assert_eq!(
            texts(&analyze(
                "one.csv",
                format!("{header}{}", reviews.join("\n"))
            )),
            reviews,
            "{header}"
        );
    }
}

#[test]
fn a_column_is_chosen_by_what_it_holds_or_not_at_all() {
    let stars = "Review,Comment\n5,Great pizza here\n";
    assert_eq!(texts(&analyze("stars.csv", stars)), ["Great pizza here"]);
    for (header, named) in [
        ("food,people", "people"),
        ("Review,Body", "body"),
        ("text,text", "3"),
    ] {
        let csv = format!("id,{header}\n1,The pizza is great.,The staff is rude.\n");
        analyze("two.csv", &csv).assert_refused(&["two.csv", "--column", "1 \"id\""]);
        assert_eq!(
            texts(&analyze(&format!("two.csv --column {named}"), &csv)),
            ["The staff is rude."]
        );
    }
    analyze("a.csv --column remarks", stars).assert_refused(&["\"remarks\"", "2 \"Comment\""]);
    analyze("a.xlsx --sheet B", xlsx(&[("A", &table("text"))]))
        .assert_refused(&["--sheet", "\"A\""]);
}

#[test]
fn a_bad_row_is_named_by_its_line_or_skipped_and_counted() {
    for (row, cause) in [
        (b"2,caf\xE9".as_slice(), "--encoding"),
        (b"2,good, but cold", "needs quotes"),
        (b"2", "ends before the review"),
        (b"2,\"a, \"b\" c\"", "--no-quotes"),
    ] {
        for end in [b"\n".as_slice(), b"\r\n", b"\r"] {
            let csv = [
                b"id,review".as_slice(),
                b"1,\"two",
                b"lines\"",
                row,
                b"3,last",
            ]
            .join(end);
            analyze("bad.csv", &csv).assert_refused(&["bad.csv:4:", cause]);
            let run = analyze("bad.csv --skip-errors", &csv);
            assert!(
                run.json().iter().map(|review| &review["row"]).eq(&[1, 3]),
                "{cause}"
            );
            assert!(
                run.err.contains("bad.csv:4:") && run.err.contains("1 bad row skipped"),
                "{}",
                run.err
            );
        }
    }
}

#[test]
fn what_would_swallow_the_rest_of_a_file_is_never_skipped() {
    let open_quote = "id\treview\n1\t\"Great pizza\n2\tRude staff\n";
    analyze("a.tsv --skip-errors", open_quote).assert_refused(&["a.tsv:2:", "--no-quotes"]);
    assert_eq!(
        texts(&analyze("a.tsv --no-quotes", open_quote)),
        ["\"Great pizza", "Rude staff"]
    );
    analyze("a.json --skip-errors", "[{\"text\": \"a\"},\n{\"text\": ")
        .assert_refused(&["a.json:2:"]);
    analyze("a.json", b"[\n\"a\",\n\"caf\xE9\"]").assert_refused(&["a.json:3:", "--encoding"]);
    analyze("a.json", "[".repeat(100_000)).assert_refused(&["a.json:1:"]);
    let packed = gzip(separated(&table("text"), ","));
    analyze("a.csv.gz --skip-errors", &packed[..packed.len() - 20]).assert_refused(&["a.csv.gz"]);
    analyze("a.xlsx", "id,review").assert_refused(&["a.xlsx", "not an XLSX"]);
    analyze("a.csv", &utf16("review\na")[2..]).assert_refused(&["a.csv:1:", "--encoding"]);
}

#[test]
fn what_is_past_a_limit_is_refused_by_its_name() {
    let megabyte = "a".repeat(999_999) + "\n";
    let long = [gzip("review\n\""), gzip(&megabyte).repeat(11)].concat();
    analyze("long.csv.gz", long).assert_refused(&["long.csv.gz:2:", "10 MB"]);
    analyze("long.json", format!("[\"{}\"]", "a".repeat(10_000_001))).assert_refused(&["10 MB"]);
    let wide = |columns: usize| format!("review{0}\nGood{0}\n", ",a".repeat(columns - 1));
    assert_eq!(texts(&analyze("wide.csv", wide(16_384))), ["Good"]);
    analyze("wide.csv", wide(16_385)).assert_refused(&["wide.csv:1:", "16384 columns"]);
    let blank = gzip(" ".repeat(999_999) + "\n").repeat(1000);
    analyze("bomb.txt.gz", blank).assert_refused(&["bomb.txt.gz", "limit of 100 MB"]);

    let options = zip::write::SimpleFileOptions::default();
    let mut part = zip::ZipWriter::new(Cursor::new(Vec::new()));
    part.start_file("part", options).unwrap();
    part.write_all(megabyte.as_bytes()).unwrap();
    let mut part = part.finish_into_readable().unwrap();
    let mut bomb = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..1000 {
        bomb.raw_copy_file_rename(part.by_index(0).unwrap(), index.to_string())
            .unwrap();
    }
    analyze("bomb.xlsx", bomb.finish().unwrap().into_inner()).assert_refused(&["limit of 100 MB"]);
}

#[test]
fn other_columns_are_carried_along_and_stay_text() {
    let csv = "start,review,,Shop\n-5,pizza,x,=HYPERLINK(1)\n";
    let all = json!({"start": "-5", "column 3": "x", "Shop": "=HYPERLINK(1)"});
    assert_eq!(analyze("a.csv --keep-all", csv).json()[0]["columns"], all);
    let objects = "{\"text\": \"a\"}\n{\"text\": \"b\", \"stars\": 4}\n{\"stars\": 1}";
    let stars = analyze("a.jsonl --keep STARS", objects).json();
    assert!(stars.iter().map(|review| &review["columns"]["stars"]).eq(&[
        Value::Null,
        json!(4),
        json!(1)
    ]));
    let book = xlsx(&[("A", &[vec!["day", "review"], vec!["@45322", "pizza"]])]);
    assert_eq!(
        analyze("a.xlsx --keep day", book).json()[0]["columns"]["day"],
        "2024-01-31"
    );
    analyze("a.csv --keep town", csv).assert_refused(&["\"town\"", "--keep"]);

    let sandbox = Sandbox::default();
    sandbox.write("a.csv", csv);
    let run = sandbox.run(&format!(
        "{ANALYZE} a.csv --keep start --keep shop --format csv"
    ));
    let lines: Vec<_> = run.text().lines().collect();
    assert!(
        lines[0].ends_with("confidence,input start,Shop")
            && lines[1].ends_with(",-5,'=HYPERLINK(1)"),
        "{lines:?}"
    );
    sandbox.write("b.csv", "review,town\npizza,x\n");
    sandbox
        .run(&format!("{ANALYZE} a.csv b.csv --keep-all --format csv"))
        .assert_refused(&["b.csv:2:", "--keep"]);
}

#[test]
fn markup_is_never_an_aspect_and_offsets_slice_what_is_printed() {
    let text =
        "the <img src=x> pizza<br>café &amp; <script>staff</script>_x000D_ is great. ".repeat(9);
    for (option, printed) in [("", "pizza\ncafé & <script>"), (" --keep-markup", &*text)] {
        let review = &Sandbox::default()
            .run_on_text(&format!("{TO_JSON} --offsets bytes{option}"), &text)
            .json()[0];
        let text = review["text"].as_str().unwrap();
        assert!(text.contains(printed) && !aspects(review).is_empty());
        for aspect in aspects(review) {
            let [start, end] = ["start", "end"].map(|key| aspect[key].as_u64().unwrap() as usize);
            assert_eq!(aspect["term"], text[start..end]);
            assert!(
                !["<", ">", "img", "br", "script", "x000D"]
                    .iter()
                    .any(|part| text[start..end].contains(part))
            );
        }
    }
}

#[test]
fn unsure_aspects_can_be_left_out_and_foreign_reviews_are_counted() {
    let reviews = "The screen is great, but the staff is rude\nPizza, café and battery\n"
        .repeat(15)
        + "La comida es muy buena pero el servicio es lento";
    let (all, sure) = (
        analyze("a.txt", &reviews),
        analyze("a.txt --min-confidence 0.4", &reviews).json(),
    );
    assert!(
        all.err
            .contains("cannot read, by the look of it: Spanish 1"),
        "{}",
        all.err
    );
    let (all, kept) = (all.json(), sure.iter().flat_map(aspects).count());
    let expected = all
        .iter()
        .flat_map(aspects)
        .filter(|aspect| aspect["confidence"].as_f64() >= Some(0.4));
    assert!(expected.eq(sure.iter().flat_map(aspects)));
    assert!(sure.len() == 31 && 0 < kept && kept < all.iter().flat_map(aspects).count());
    analyze("a.txt --min-confidence 80", "").assert_refused(&["0 to 1"]);
}
