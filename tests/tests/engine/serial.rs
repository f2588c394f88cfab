//! The firmware's application, on a board that is only memory.

use std::ops::Range;

use serde_json::{Value, json};
use tagtone_core::{Blob, Kernel, Network, Polarity};
use tagtone_firmware::{Board, Lines, MAX_LINE, Received, serve};

const STORED: &[u8] = include_bytes!("../../fixtures/format-1/toy-int8.tagtone");
const WITH_OPINIONS: &[u8] = include_bytes!("../../fixtures/format-2/toy-int8.tagtone");

/// In the input, this byte stands for an overrun.
const OVERRUN: u8 = 0xFE;

struct Loopback<'a> {
    input: &'a [u8],
    output: Vec<u8>,
    now: u32,
}

impl Board for Loopback<'_> {
    const NAME: &'static str = "loopback";
    const CLOCK_UNIT: &'static str = "ticks";

    fn read(&mut self) -> Received {
        match self.input.split_off_first() {
            None => Received::Closed,
            Some(&OVERRUN) => Received::Lost,
            Some(&byte) => Received::Byte(byte),
        }
    }

    fn write(&mut self, bytes: &[u8]) {
        self.output.extend(bytes);
    }

    fn clock(&mut self) -> u32 {
        self.now = self.now.wrapping_add(7);
        self.now
    }

    fn stack_used(&self) -> usize {
        100
    }
}

fn answers(model: &[u8], input: &[u8]) -> Vec<Value> {
    // The clock wraps during the first timing.
    let mut board = Loopback {
        input,
        output: Vec::new(),
        now: u32::MAX - 10,
    };
    serve(&mut board, model, &mut vec![0; 1 << 15], &mut Lines::new());
    let output = String::from_utf8(board.output).unwrap();
    output
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// What `tagtone analyze --offsets bytes` would say of the text.
fn hosts_answer(model: &[u8], text: &str) -> Value {
    let network = Network::in_place(Blob::parse(model).unwrap(), Kernel::best());
    let found = crate::read_one(&network, text);
    let term = |at: Range<usize>| json!({"start": at.start, "end": at.end, "term": text[at]});
    let verdict = |at, polarity: Polarity, confidence: f32| {
        let mut verdict = term(at);
        verdict["polarity"] = json!(polarity.as_str());
        verdict["confidence"] = json!(f64::from((confidence * 1000.0).round()) / 1000.0);
        verdict
    };
    let aspects = found.aspects.iter();
    let aspects = aspects.map(|it| verdict(it.range(), it.polarity, it.confidence));
    let opinions = found.opinions.iter().map(|it| {
        let mut opinion = verdict(it.range(), it.polarity, it.confidence);
        opinion["topic"] = json!(network.blob().topics().get(it.topic).unwrap());
        opinion["aspect"] = json!(it.aspect.map(|aspect| term(aspect.range())));
        opinion
    });
    let mut answer = json!({"aspects": Value::from_iter(aspects)});
    if network.blob().has_opinions() {
        answer["opinions"] = opinions.collect();
    }
    answer
}

/// Holds the board to the host on awkward lines, short and long, and gives the answers.
fn agreed_answers(model: &[u8]) -> Vec<Value> {
    let rng = &mut fastrand::Rng::with_seed(1);
    let check = |length: usize| {
        let text = tagtone_tests::random_text(rng, length) + " \"café\" \\ a\tb";
        let answer = answers(model, format!("{text}\n").as_bytes()).remove(0);
        assert_eq!(answer, hosts_answer(model, &text));
        answer
    };
    (0..30).chain((30..180).step_by(10)).map(check).collect()
}

fn items<'a>(answers: &'a [Value], list: &'a str) -> impl Iterator<Item = &'a Value> {
    answers
        .iter()
        .flat_map(move |answer| answer[list].as_array().unwrap())
}

fn needs_escaping(item: &Value) -> bool {
    item["term"].as_str().unwrap().contains(['"', '\\'])
}

#[test]
fn each_line_gets_the_hosts_aspects() {
    assert!(items(&agreed_answers(STORED), "aspects").any(needs_escaping));
}

#[test]
fn each_line_gets_the_hosts_opinions_however_many() {
    let answers = agreed_answers(WITH_OPINIONS);
    let opinions = || items(&answers, "opinions");
    assert!(opinions().any(needs_escaping));
    assert!(opinions().any(|it| it["aspect"].is_null()));
    assert!(opinions().any(|it| it["aspect"].is_object()));
    // The board keeps 16, and finds more by a second analysis.
    let counts = answers.chunks(1).map(|one| items(one, "opinions").count());
    assert!(counts.max() > Some(16));
}

#[test]
fn padding_may_follow_the_model() {
    for model in [STORED, WITH_OPINIONS] {
        let lines = b"/info\nrude staff\n";
        let partition = [model, &[0xFF; 4096]].concat();
        assert_eq!(answers(&partition, lines), answers(model, lines));
    }
}

#[test]
fn it_says_whether_it_finds_opinions_and_counts_them() {
    for (model, has_opinions) in [(STORED, false), (WITH_OPINIONS, true)] {
        let text = "The pizza is great, but staffing is rude!";
        let found = answers(model, format!("/info\n/time {text}\n").as_bytes());
        let host = hosts_answer(model, text);
        let count = |list| host[list].as_array().map_or(0, Vec::len);
        assert_eq!(found[0]["has_opinions"], has_opinions);
        assert_eq!(found[1]["found"], count("aspects"));
        assert_eq!(found[1]["opinions"], count("opinions"));
        assert_eq!(count("opinions") > 0, has_opinions);
    }
}

#[test]
fn any_line_end_gives_one_answer() {
    let expected = answers(STORED, b"pizza\n\nstaff\n");
    assert_eq!((expected.len(), &expected[1]), (3, &json!({"aspects": []})));
    assert_eq!(answers(STORED, b"pizza\r\n\r\nstaff\r\n"), expected);
    assert_eq!(answers(STORED, b"pizza\r\rstaff\r"), expected);
}

#[test]
fn a_bad_line_gets_an_error_and_the_next_one_works() {
    let good = answers(STORED, b"rude staff\n").remove(0);
    for (line, error) in [
        (vec![b'a'; MAX_LINE + 1], json!("too_long")),
        (vec![b'a'; MAX_LINE], Value::Null),
        (b"caf\xe9".to_vec(), json!("not_utf8")),
        (vec![b'a', OVERRUN, b'b'], json!("bytes_lost")),
    ] {
        let found = answers(STORED, &[&line[..], b"\nrude staff\n"].concat());
        assert_eq!(
            (&found[0]["error"], &found[1..]),
            (&error, std::slice::from_ref(&good))
        );
    }
    assert_eq!(answers(&STORED[..100], b"pizza\n")[0]["error"], "model");
}

#[test]
fn it_reports_its_model_and_times_itself() {
    let found = answers(STORED, b"/info\n/time pizza\n/test\n /info\n");
    assert_eq!(
        [&found[0]["protocol"], &found[0]["model_bytes"]],
        [1, STORED.len()]
    );
    assert_eq!(
        [&found[0]["board"], &found[0]["model"]],
        ["loopback", "toy"]
    );
    assert_eq!(
        (&found[1]["time"], &found[1]["unit"]),
        (&json!(7), &json!("ticks"))
    );
    assert!(found[2]["passed"].to_string().contains("portable") && found[2]["failed"] == json!([]));
    assert!(found[3]["aspects"].is_array());
}
