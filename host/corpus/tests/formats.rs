//! Every format gives the same aspects, however the file was saved, and names its faults.

use std::io::Write;
use tagtone_corpus::{Labelled, parse, read};

const TAGGED: &str = "Café's crème wasn't bad, rude bar staff.####Café=O 's=O crème=T-POS was=O n't=O bad=O ,=O rude=O bar=T-NEG staff=T-NEG .=O\n";
const COLUMNS: &str = "Café\tO\n's\tO\ncrème\tB-POS\nwas\tO\nn't\tO\nbad\tO\n,\tO\nrude\tO\nbar\tB-NEG\nstaff\tI-NEG\n.\tO\n";
const TRIPLETS: &str = "Café 's crème wasn 't bad , rude bar staff .####[([2], [5], 'POS'), ([8, 9], [7], 'NEG'), ([8, 9], [5], 'POS'), ([-1], [5], 'NEG')]####Food\n";
const JSON: &str = r#"{"row": 1, "text": "Café's crème wasn't bad, rude bar staff.", "aspects": [{"term": "bar staff", "polarity": "Negative"}, {"term": "crème", "start": 7, "end": 12, "polarity": "positive", "confidence": 0.9}]}
"#;
const XML: &str = r#"<?xml version="1.0"?>
<sentences><sentence><text>Café&apos;s crème wasn't bad, rude bar staff.</text>
<aspectTerm term="crème" polarity="positive" from="7" to="12"/>
<aspectTerm term="Café" polarity="conflict" from="0" to="4"/>
<Opinion target="bar staff" polarity="negative" from="30" to="39"/>
<Opinion target="bar staff" polarity="negative" from="30" to="39"/>
<Opinion target="NULL" polarity="negative" from="0" to="0"/>
</sentence></sentences>
"#;

fn aspects(record: &Labelled) -> Vec<String> {
    record
        .spans
        .iter()
        .map(|span| format!("{} {}", record.term(span), span.polarity))
        .collect()
}

fn read_bytes(name: &str, bytes: &[u8]) -> Result<Vec<Labelled>, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    read(&path).map_err(|error| error.to_string())
}

#[test]
fn every_format_saved_every_way_reads_alike() {
    for text in [TAGGED, COLUMNS, TRIPLETS, JSON, XML] {
        let mut packed = flate2::write::GzEncoder::new(Vec::new(), Default::default());
        packed.write_all(text.as_bytes()).unwrap();
        let files = [
            ("gold", text.into()),
            (
                "gold",
                format!("\u{FEFF}{}", text.replace('\n', "\r\n")).into_bytes(),
            ),
            ("gold", text.replace('\n', "\r").into_bytes()),
            ("gold", format!("\n \n{text}\n\n").into_bytes()),
            (
                "gold",
                format!("\u{FEFF}{text}")
                    .encode_utf16()
                    .flat_map(u16::to_le_bytes)
                    .collect(),
            ),
            ("gold.GZ", packed.finish().unwrap()),
        ];
        for (name, bytes) in files {
            let records = read_bytes(name, &bytes).unwrap();
            assert_eq!(records.len(), 1);
            assert_eq!(records[0].text, "Café's crème wasn't bad, rude bar staff.");
            assert_eq!(
                aspects(&records[0]),
                ["crème positive", "bar staff negative"]
            );
        }
    }
}

#[test]
fn tokens_win_when_the_sentence_before_them_differs() {
    let records = parse("Another tweet####a=O ==O b=T-NEU c=T-POS").unwrap();
    assert_eq!(records[0].text, "a = b c");
    assert_eq!(aspects(&records[0]), ["b c neutral"]);
}

#[test]
fn columns_keep_supertags_and_split_neighbouring_aspects() {
    let records = parse("tea B-POS N\ncake B-NEG N\\N\n\nYes O\n").unwrap();
    assert_eq!(aspects(&records[0]), ["tea positive", "cake negative"]);
    assert_eq!(
        (
            records[0].supertags[1].token.clone(),
            records[0].supertags[1].category.as_str()
        ),
        (4..8, "N\\N")
    );
    assert_eq!((records[1].line, records[1].supertags.len()), (4, 0));
}

#[test]
fn a_fault_is_named_by_line() {
    let cases = [
        (
            format!("{TAGGED}\nok####ok=GOOD"),
            3,
            "\"GOOD\" is not a tag",
        ),
        (format!("{TAGGED}no labels"), 2, "expected a sentence"),
        (format!("{COLUMNS}extra\tO\tN"), 12, "some have none"),
        (
            "N O Tea\nS\\NP O won".to_owned(),
            2,
            "looks like a supertag",
        ),
        (
            "Just a plain review of mine.".to_owned(),
            1,
            "expected a word, its tag",
        ),
        (
            TRIPLETS.replace("[2]", "[20]"),
            1,
            "not a span of the 11 tokens",
        ),
        (
            format!("{JSON}{}", JSON.replace("7, ", "8, ")),
            2,
            "are \"rème\", not \"crème\"",
        ),
        (JSON.replace("12,", "99,"), 1, "a text that has 40"),
        (
            JSON.replace("\"bar staff\"", "\"ba\""),
            1,
            "not in the text",
        ),
        (JSON.replace("Negative", "bad"), 1, "not a polarity"),
        (
            XML.replace("to=\"12\"", "to=\"11\""),
            3,
            "are \"crèm\", not \"crème\"",
        ),
        (XML.replace("</sentence>", ""), 8, "expected 'sentence' tag"),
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
fn an_empty_or_undecodable_file_is_refused_by_name() {
    assert!(
        read_bytes("gold.txt", b"\n")
            .unwrap_err()
            .ends_with("gold.txt: holds no labelled text")
    );
    assert!(
        read_bytes("gold.txt", b"tea O\ncaf\xE9 O\n")
            .unwrap_err()
            .contains("gold.txt:2: not UTF-8")
    );
}
