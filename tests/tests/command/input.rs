use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::json;
use tagtone_tests::{Sandbox, utf16};

use crate::{TO_JSON, aspects, reviews};

#[test]
fn the_same_reviews_in_any_form_give_the_same_answers() {
    let (sandbox, reviews) = (Sandbox::default(), reviews(12));
    let objects = |key: &str| -> String {
        let object = |text| format!("{}\n", json!({"id": 1, key: text}));
        reviews.iter().map(object).collect()
    };
    let expected = sandbox.pipe(TO_JSON, reviews.join("\n")).json();
    assert!(expected.iter().map(|review| &review["text"]).eq(&reviews));
    assert!(
        expected
            .iter()
            .map(|review| &review["row"])
            .eq(&Vec::from_iter(1..=12))
    );

    for (arguments, contents) in [
        ("plain.txt", (reviews.join("\n") + "\n").into_bytes()),
        (
            "WINDOWS.TXT",
            format!("\u{FEFF}{}", reviews.join("\r\n")).into(),
        ),
        ("mac.txt", reviews.join("\r").into()),
        ("spaced.txt", reviews.join("\n\n \n").into()),
        ("notepad.txt", utf16(&reviews.join("\r\n"))),
        ("plain.jsonl", objects("text").into()),
        ("capital.ndjson", objects("Text").into()),
        ("other.jsonl --column remark", objects("remark").into()),
        ("named.log --input-format jsonl", objects("text").into()),
    ] {
        sandbox.write(arguments.split(' ').next().unwrap(), contents);
        let found = sandbox.run(&format!("{TO_JSON} {arguments}")).json();
        assert_eq!(found, expected, "{arguments}");
    }
}

#[test]
fn an_answer_depends_on_neither_the_threads_nor_the_order() {
    let (sandbox, mut reviews) = (Sandbox::default(), reviews(900));
    let run = |threads, reviews: &[String]| {
        let arguments = format!("{TO_JSON} --threads {threads}");
        sandbox.pipe(&arguments, reviews.join("\n")).json()
    };
    let alone = run(1, &reviews);
    assert_eq!(alone.len(), 900);
    assert!(run(5, &reviews) == alone);
    reviews.reverse();
    let reversed = run(2, &reviews);
    assert!(
        reversed
            .iter()
            .rev()
            .map(aspects)
            .eq(alone.iter().map(aspects))
    );
}

#[test]
fn empty_text_has_no_aspects_and_an_empty_file_no_rows() {
    let sandbox = Sandbox::default();
    let expected = [json!({"row": 1, "text": "", "language": "en", "aspects": []})];
    assert_eq!(sandbox.run_on_text(TO_JSON, "").json(), expected);
    sandbox.write("null.jsonl", "{\"text\": null}");
    assert_eq!(
        sandbox.run(&format!("{TO_JSON} null.jsonl")).json(),
        expected
    );
    assert_eq!(sandbox.pipe(TO_JSON, "").text(), "");
}

#[test]
fn bad_input_is_named_by_file_and_line_after_the_good_rows() {
    let sandbox = Sandbox::default();
    let good = b"{\"text\": \"pizza\"}\n\n".as_slice();
    let too_long = vec![b'a'; 10_000_001];
    for (line, cause) in [
        (b"{\"text\": \"cut".as_slice(), "JSON"),
        (b"[1]", "JSON object"),
        (b"{\"stars\": 5}", "--column"),
        (b"{\"text\": [\"x\", \"y\"]}", "not a string"),
        (b"{\"text\": \"caf\xE9\"}", "--encoding"),
        (&too_long, "10 MB"),
    ] {
        sandbox.write("bad.jsonl", [good, line].concat());
        let run = sandbox.run(&format!("{TO_JSON} bad.jsonl"));
        run.assert_refused(&["bad.jsonl:3", cause]);
        assert_eq!(run.out.lines().count(), 1, "{cause}");
    }
}

#[test]
fn a_missing_or_foreign_file_is_refused_before_any_is_read() {
    let sandbox = Sandbox::default();
    sandbox.write("good.txt", "pizza");
    sandbox.write("scan.pdf", "%PDF");
    for (name, cause) in [
        ("gone.txt", "gone.txt"),
        ("scan.pdf", "--input-format"),
        (".", "folder"),
    ] {
        let run = sandbox.run(&format!("{TO_JSON} good.txt {name}"));
        run.assert_refused(&[cause]);
        assert_eq!(run.out, "");
    }
}

#[test]
fn several_files_are_named_and_counted_apart() {
    let sandbox = Sandbox::default();
    sandbox.write("a.txt", "pizza\nstaff");
    sandbox.write("b.txt", "screen");
    let found = sandbox.run(&format!("{TO_JSON} a.txt b.txt")).json();
    let place = |review: &serde_json::Value| {
        format!("{}:{}", review["file"].as_str().unwrap(), review["row"])
    };
    assert!(
        found
            .iter()
            .map(place)
            .eq(["a.txt:1", "a.txt:2", "b.txt:1"])
    );
}

#[test]
fn each_piped_line_is_answered_at_once_and_a_closed_pipe_ends_quietly() {
    let sandbox = Sandbox::default();
    let mut command = sandbox.command(TO_JSON);
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for text in ["a", "great pizza"] {
        writeln!(input, "{text}\r").unwrap();
        assert!(
            answers
                .next()
                .unwrap()
                .unwrap()
                .contains(&format!("\"text\":\"{text}\""))
        );
    }
    drop(answers);
    writeln!(input, "nobody is listening").unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(
        output.status.success() && output.stderr.is_empty(),
        "{output:?}"
    );
}
