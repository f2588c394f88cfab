//! The firmware's application, on a board that is only memory.

use serde_json::{Value, json};
use tagtone_core::{Blob, Kernel, Network};
use tagtone_firmware::{Board, Lines, MAX_LINE, Received, serve};

use crate::int8_blob::STORED;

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

#[test]
fn each_line_gets_the_hosts_aspects() {
    let network = Network::in_place(Blob::parse(STORED).unwrap(), Kernel::best());
    let rng = &mut fastrand::Rng::with_seed(1);
    let mut terms = String::new();
    for length in 0..30 {
        let text = tagtone_tests::random_text(rng, length).replace(['\r', '\n'], " ")
            + " \"café\" \\ a\tb";
        let answer = answers(STORED, format!("{text}\n").as_bytes()).remove(0);
        let (found, expected) = (
            answer["aspects"].as_array().unwrap(),
            crate::read_one(&network, &text).aspects,
        );
        assert_eq!(found.len(), expected.len());
        for (found, aspect) in found.iter().zip(expected) {
            let (term, confidence) = (&text[aspect.range()], found["confidence"].as_f64().unwrap());
            assert!((confidence - f64::from(aspect.confidence)).abs() < 6e-4);
            let (start, end, polarity) = (aspect.start, aspect.end, aspect.polarity.as_str());
            assert_eq!(
                *found,
                json!({"term": term, "start": start, "end": end, "polarity": polarity, "confidence": confidence})
            );
            terms += term;
        }
    }
    assert!(terms.contains(['"', '\\']), "no term needed escaping");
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
