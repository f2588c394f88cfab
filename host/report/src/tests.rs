//! The whole report, on made-up answers, so that no model's mistakes are in the way.

use serde_json::{Value, json};
use tagtone_exports::Record;

use crate::made_up::{FARES, LUGGAGE, RUDENESS, day, made_up, report_of, review};
use crate::{Analysed, Format, Request, Rules, terminal};

fn figures(reviews: Vec<Analysed>) -> Value {
    figures_for(reviews, Request::default())
}

fn figures_for(reviews: Vec<Analysed>, request: Request) -> Value {
    serde_json::from_str(&Format::Json.write(&report_of(reviews, request)).unwrap()).unwrap()
}

fn column<'a>(rows: &'a Value, name: &str) -> Vec<&'a Value> {
    rows.as_array()
        .unwrap()
        .iter()
        .map(|row| &row[name])
        .collect()
}

fn named<'a>(rows: &'a Value, part: &str) -> &'a Value {
    let mut rows = rows.as_array().unwrap().iter();
    rows.find(|row| row["name"].as_str().unwrap().contains(part))
        .expect(part)
}

#[test]
fn opinions_that_mean_the_same_are_one_finding_and_bare_verdicts_are_none() {
    let reviews = made_up(1000, 1);
    let saying = |words: &[&str]| {
        let says = |review: &&Analysed| words.iter().any(|word| review.record.text.contains(word));
        json!(reviews.iter().filter(says).count())
    };
    let counts = [
        &["cheap"][..],
        &["delay"],
        &["rude", "unfriendly"],
        &["cramped"],
    ]
    .map(saying);
    let found = figures(reviews);
    let findings = &found["findings"];
    assert_eq!(column(findings, "reviews"), counts.each_ref(), "{findings}");
    assert_eq!(
        column(findings, "polarity"),
        ["positive", "negative", "negative", "negative"]
    );
    assert_eq!(
        (&findings[1]["name"], &findings[1]["topic"]),
        (&json!("flight delayed"), &json!("waiting"))
    );
    assert_eq!(findings[1]["share"], counts[1].as_f64().unwrap() / 1000.0);
    let quotes = findings[1]["quotes"].as_array().unwrap();
    assert!(
        quotes.len() == 3
            && quotes
                .iter()
                .all(|quote| quote.as_str().unwrap().contains("delay"))
    );
    assert!(quotes[0] != quotes[1] && quotes[1] != quotes[2] && quotes[0] != quotes[2]);
    assert!(named(&found["topics"], "overall")["negative"].as_u64() > Some(200));
}

#[test]
fn a_large_finding_shows_its_kinds() {
    let ways = [
        "-|staff|The staff were rude.|staff|rude",
        "-|staff|The staff were unhelpful.|staff|unhelpful",
    ];
    let found = figures(
        (0..50)
            .map(|number| review(&[ways[usize::from(number < 20)]]))
            .collect(),
    );
    assert_eq!(column(&found["findings"], "reviews"), [50]);
    let kinds = &found["findings"][0]["kinds"];
    assert_eq!(column(kinds, "name"), ["staff rude", "staff unhelpful"]);
    assert_eq!(column(kinds, "reviews"), [30, 20]);
}

#[test]
fn ratings_give_stars_and_gains_and_groups_go_by_rate() {
    let found = figures(made_up(2000, 2));
    for (name, cost) in [
        ("delay", 2.0),
        ("rude", 1.0),
        ("cramped", 0.0),
        ("cheap", 0.0),
    ] {
        let number = |field| named(&found["findings"], name)[field].as_f64().unwrap();
        assert!(
            (number("gain") - cost * number("share")).abs() < 0.01,
            "{name}"
        );
    }
    assert!(
        (2.7..2.9).contains(
            &named(&found["findings"], "delay")["stars"]
                .as_f64()
                .unwrap()
        )
    );
    assert_eq!(column(&found["groups"], "name"), ["North", "South"]);
    assert_eq!(
        column(&named(&found["findings"], "rude")["groups"], "name"),
        ["South", "North"]
    );
}

#[test]
fn a_new_complaint_is_rising_and_a_growing_volume_is_not() {
    let mut reviews = made_up(1200, 3);
    // Four times as many reviews in the last two months, and a twentieth of them lose a bag.
    for (number, mut more) in made_up(600, 4).into_iter().enumerate() {
        let text = format!("{} Again.", more.record.text);
        more = Analysed::new(
            Record {
                text,
                ..more.record
            },
            more.aspects,
            more.opinions,
        );
        if number % 15 == 0 {
            more = review(&[LUGGAGE]);
        }
        more.record.date = Some(day(3000 + number, 3600).into());
        reviews.push(more);
    }
    let found = figures(reviews);
    let findings = found["findings"].as_array().unwrap().iter();
    let called = Vec::from_iter(
        findings
            .filter(|row| !row["trend"].is_null())
            .map(|row| (&row["topic"], &row["trend"])),
    );
    assert_eq!(called, [(&json!("delivery"), &json!("rising"))]);
}

#[test]
fn the_order_of_the_rows_changes_nothing() {
    let mut reviews = made_up(600, 5);
    reviews.extend(made_up(100, 5));
    reviews[0].record.group = Some("NORTH".into());
    let written = |reviews| {
        let report = report_of(reviews, Request::default());
        [Format::Html, Format::Json, Format::Csv].map(|format| format.write(&report).unwrap())
    };
    let first = written(reviews.clone());
    fastrand::Rng::with_seed(1).shuffle(&mut reviews);
    assert!(written(reviews) == first);
}

#[test]
fn copies_and_placeholders_count_once_and_short_praise_each_time() {
    let long = |tail| review(&[LUGGAGE, RUDENESS[0], tail]);
    let mut reviews = vec![
        long("What a way to start."),
        long("WHAT a way, to start!"),
        long("What a way to start."),
    ];
    reviews.extend(vec![review(&["-|price|empty value|value|empty"]); 5]);
    reviews.extend(vec![review(&[FARES[0]]); 4]);
    reviews.extend(vec![review(&[]); 2]);
    let found = figures(reviews);
    let counts =
        ["reviews", "counted", "copies", "placeholders", "no_opinion"].map(|name| &found[name]);
    assert_eq!(counts, [14, 8, 2, 4, 3]);
    assert_eq!(column(&found["findings"], "reviews"), [4, 1, 1]);
    assert!(
        found["notes"]
            .to_string()
            .contains("2 copied reviews and 4 repeated placeholders")
    );
    assert_eq!(
        column(&found["aspects"], "aspect"),
        ["fares", "staff", "suitcase"]
    );
    assert_eq!(column(&found["aspects"], "mentions"), [4, 1, 1]);
}

#[test]
fn the_users_topics_go_by_words_and_by_meaning_and_idle_rules_are_told() {
    let reviews = vec![
        review(&["+|delivery|Our bags came quickly.|bags|came quickly"]),
        review(&["-|delivery|My baggage went missing.|baggage|went missing"]),
        review(&["-|staff|I had one bag, but the crew were rude.|crew|rude"]),
        review(&["-|price|They overcharged me for a bag.||overcharged"]),
        review(&["+|food|A tasty bagel.|bagel|tasty"]),
    ];
    let request = Request {
        topics: Some(Rules::Text(
            "# Ours\nHold: bag, missing luggage\nPets: dog".into(),
        )),
        merge: Some(Rules::Text("staff: crew\nstaff: purser".into())),
        ..Request::default()
    };
    let found = figures_for(reviews, request);
    let hold = named(&found["topics"], "Hold");
    assert_eq!(
        ["reviews", "positive", "negative"].map(|name| &hold[name]),
        [4, 1, 2]
    );
    assert_eq!(named(&found["findings"], "rude")["name"], "staff rude");
    let warnings = found["warnings"].as_array().unwrap();
    assert!(
        warnings.len() == 2
            && warnings[0].to_string().contains("purser")
            && warnings[1].to_string().contains("Pets")
    );
}

#[test]
fn the_terminal_says_what_it_cuts() {
    let request = Request {
        by: Some("base".into()),
        period: Some(tagtone_exports::dates::Period::Week),
        ..Request::default()
    };
    let text = terminal(&report_of(made_up(500, 6), request), 1);
    for cut in ["and 2 more", "and 1 more", "after 41 earlier weeks"] {
        assert!(text.contains(cut), "{cut} in {text}");
    }
    assert!(text.contains("South") && !text.contains("North"), "{text}");
}

#[test]
fn a_quote_from_a_long_sentence_keeps_its_opinion_and_whole_characters() {
    for padding in 0..40 {
        let run = "é👍 ".repeat(padding) + &"é".repeat(5 * padding);
        let found = figures(vec![review(&[&format!(
            "-|staff|{run} rude staff {run}|staff|rude"
        )])]);
        let quote = found["findings"][0]["quotes"][0].as_str().unwrap();
        assert!(quote.contains("rude staff") && quote.len() < 160, "{quote}");
    }
}

fn names_for(lines: &[&str]) -> Vec<Value> {
    let found = figures(lines.iter().map(|line| review(&[line])).collect());
    column(&found["findings"], "name")
        .into_iter()
        .cloned()
        .collect()
}

#[test]
fn scraps_and_doubtful_opinions_count_for_their_topics_alone() {
    let mut doubtful = review(&[LUGGAGE]);
    doubtful.opinions[0].confidence = 0.5;
    let scraps = [
        "-|delivery|It would not.||would not",
        "-|delivery|It is in my bag.|bag|in",
    ];
    let mut reviews = vec![
        doubtful,
        review(&["-|refunds|There was no refund.|refund|no"]),
    ];
    reviews.extend(scraps.map(|line| review(&[line])));
    let found = figures(reviews);
    assert_eq!(column(&found["findings"], "name"), ["no refund"]);
    assert_eq!(named(&found["topics"], "delivery")["negative"], 3);
}

#[test]
fn a_name_claims_no_more_than_its_reviews_say() {
    let luggage = ["lost", "soaked", "weighed", "stolen", "ripped"]
        .map(|words| format!("-|delivery|Luggage {words}.|Luggage|{words}"));
    assert_eq!(
        names_for(&luggage.each_ref().map(String::as_str)),
        ["problems with luggage"]
    );
    let charges = [
        "-|price|They charged 55 extra.||charged 55 extra",
        "-|price|They charged 55 extra!||charged 55 extra",
        "-|price|They charged 20 extra.||charged 20 extra",
        "-|price|They charged extra.||charged extra",
    ];
    assert_eq!(names_for(&charges), ["charged extra"]);
    assert_eq!(
        names_for(&["-|connection|My Charge 5 won't sync.|Charge|won't sync"]),
        ["won't sync"]
    );
}

#[test]
fn what_is_said_of_many_things_is_named_after_them_all() {
    let lines = [
        "Apples", "Apples", "Potatoes", "Potatoes", "Tomatoes", "Bananas",
    ]
    .map(|thing| format!("-|food|{thing} were rotten.|{thing}|rotten"));
    let names = names_for(&lines.each_ref().map(String::as_str));
    let [name] = &names[..] else {
        panic!("{names:?}")
    };
    let name = name.as_str().unwrap();
    assert!(
        name.starts_with("rotten (") && name.ends_with(", …)"),
        "{name}"
    );
    assert!(
        name.contains("apples") && name.contains("potatoes"),
        "{name}"
    );
}

#[test]
fn a_complaint_in_a_glowing_review_needs_more_confidence() {
    let complaints = |sentences: &[&str], confidence| {
        let mut analysed = review(sentences);
        analysed.opinions[0].confidence = confidence;
        let found = figures(vec![analysed]);
        column(&found["findings"], "polarity").contains(&&json!("negative"))
    };
    let glowing = [LUGGAGE, FARES[0], FARES[1]];
    assert!(
        complaints(&[LUGGAGE], 0.7) && !complaints(&glowing, 0.7) && complaints(&glowing, 0.89)
    );
}
