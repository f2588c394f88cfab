//! Every format that has opinions gives the same ones, and PyABSA's give the same aspects.

use tagtone_corpus::{Labelled, parse};

const TEXT: &str = "Dear, but the tea wasn't bad. Tea rooms are rare.";

const JSON: &str = r#"{"text": "Dear, but the tea wasn't bad. Tea rooms are rare.", "opinions": [{"term": "wasn't bad", "polarity": "positive", "topic": "drink", "aspect": {"term": "tea", "start": 14, "end": 17}}, {"term": "Dear", "polarity": "negative", "topic": "price", "aspect": null}]}"#;
const ACOS: &str =
    "Dear , but the tea was n't bad . Tea rooms are rare .\t4,5 drink 2 5,8\t-1,-1 price 0 0,1";
const ASQP: &str = r#"Dear , but the tea was n't bad . Tea rooms are rare .####[['tea', 'drink', 'positive', "was n't bad"], ['NULL', 'price', 'negative', 'Dear']]"#;
const MEMD: &str = r#"[
  {"raw_words": "Dear , but the tea was n't bad . Tea rooms are rare .", "quadruples": [
    {"aspect": {"from": 4, "to": 5}, "opinion": {"from": 5, "to": 8}, "category": "drink", "sentiment": "POS"},
    {"aspect": {"from": -1, "to": -1}, "opinion": {"from": 0, "to": 1}, "category": "price", "sentiment": "NEG"}]}
]"#;
const OATS: &str = r#"<Reviews><sentence><text>Dear, but the tea wasn't bad. Tea rooms are rare.</text>
<Opinion category="drink" polarity="Positive" target="tea" target_from="14" target_to="17" opinion_phrase="was n't bad"/>
<Opinion category="price" polarity="Negative" target="NULL" target_from="0" target_to="0" opinion_phrase="Dear"/>
</sentence></Reviews>"#;

fn opinions(record: &Labelled) -> Vec<String> {
    let term = |range: &Option<_>| range.clone().map_or("-", |range| &record.text[range]);
    let opinions = record.opinions.iter().flatten();
    opinions
        .map(|one| {
            format!(
                "{}|{}|{}|{}",
                term(&one.aspect),
                term(&one.words),
                one.polarity,
                one.topic.as_deref().unwrap_or("-")
            )
        })
        .collect()
}

#[test]
fn every_format_of_quads_reads_alike() {
    for file in [JSON, ACOS, ASQP, MEMD, OATS] {
        let [record] = parse(&format!("\n{file}\n\n")).unwrap().try_into().unwrap();
        assert_eq!(record.text, TEXT);
        assert_eq!(
            opinions(&record),
            ["-|Dear|negative|price", "tea|wasn't bad|positive|drink"],
            "{file}"
        );
        assert_eq!(record.lacks_aspects, file == JSON);
        assert_eq!(record.spans.len(), usize::from(file != JSON));
    }
}

#[test]
fn triplets_keep_their_opinions_and_say_whether_any_aspect_is_implicit() {
    let named = "Hi####[]\nvery good green tea####[([2, 3], [0, 1], 'POS')]";
    let records = parse(named).unwrap();
    assert_eq!(opinions(&records[1]), ["green tea|very good|positive|-"]);
    assert!(records.iter().all(|record| record.lacks_implicit_aspects));
    let records = parse(&format!("{named}\nDear####[([-1], [0], 'NEG')]####Home")).unwrap();
    assert_eq!(opinions(&records[2]), ["-|Dear|negative|-"]);
    assert!(!records[0].lacks_implicit_aspects);
}

#[test]
fn an_implied_opinion_is_kept_and_a_file_without_words_has_none() {
    assert_eq!(
        opinions(&parse("we left\t-1,-1 staff 0 -1,-1").unwrap()[0]),
        ["-|-|negative|staff"]
    );
    let record = &parse("Good tea####[['tea', 'drink', 'positive']]").unwrap()[0];
    assert_eq!((record.spans.len(), &record.opinions), (1, &None));
}

#[test]
fn pyabsa_s_copies_of_a_sentence_become_one() {
    let three_lines =
        "Hot $T$ , stale cake\ngreen tea\nPositive\nHot green tea , stale $T$\ncake\nNegative\n";
    let columns = "Hot O -100\ngreen B-ASP Positive\ntea I-ASP Positive\n, O -100\nstale O -100\ncake B-ASP -100\n\n\
                   Hot O -100\ngreen B-ASP -100\ntea I-ASP -100\n, O -100\nstale O -100\ncake B-ASP Negative\n";
    for file in [three_lines, columns] {
        let [record] = parse(file).unwrap().try_into().unwrap();
        let aspects = record
            .spans
            .iter()
            .map(|span| format!("{} {}", record.term(span), span.polarity));
        assert_eq!(
            Vec::from_iter(aspects),
            ["green tea positive", "cake negative"]
        );
        assert_eq!(record.text, "Hot green tea, stale cake");
    }
}

#[test]
fn a_fault_is_named_by_line() {
    let cases = [
        (
            format!("{ACOS}\nok\t0,9 drink 2 0,1"),
            2,
            "0 to 9 is not a span of the 1 tokens",
        ),
        (
            format!("{ACOS}\nok\t0,1 drink 5 0,1"),
            2,
            "expected 0, 1 or 2",
        ),
        (
            MEMD.replace("\"sentiment\": \"NEG\"", "\"x\": 1"),
            4,
            "missing field `sentiment`",
        ),
        (MEMD.replace("\"to\": 8", "\"to\": 80"), 2, "not a span"),
        (
            OATS.replace("=\"Dear\"", "=\"Cheap\""),
            3,
            "is not in the text",
        ),
        ("Good $T$\ntea\n1".into(), 3, "files differ"),
        (
            "Good $T$\ntea\nPositive\nBad $T$\ntea".into(),
            4,
            "on three lines",
        ),
        ("{\"text\": \"Hi\"}".into(), 1, "`aspects` or `opinions`"),
    ];
    for (text, line, cause) in cases {
        let fault = parse(&text).unwrap_err();
        assert!(
            fault.line == line && fault.cause.contains(cause),
            "{fault} for {text}"
        );
    }
}

#[test]
fn a_misquoted_quad_is_kept_without_its_words() {
    let records = tagtone_corpus::parse(&ASQP.replace("'Dear'", "'Cheap'")).unwrap();
    let opinions = records[0].opinions.as_ref().unwrap();
    let wordless = opinions.iter().filter(|opinion| opinion.words.is_none());
    assert_eq!(wordless.count(), 1);
}
