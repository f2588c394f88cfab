//! `core` gives the logits that tch gave for the same weights. The trainer's tests hold tch to the
//! same file.

use serde_json::Value;
use tagtone_core::{Analyzer, Blob, Event, Input, Kernel, Network, Options};

const BLOB: &[u8] = include_bytes!("../fixtures/format-1/toy.tagtone");
const CASES: &str = include_str!("../fixtures/parity/tch-logits.json");

fn assert_close(ours: &[f32], stored: &Value, kernel: Kernel) {
    let stored = serde_json::from_value::<Vec<Vec<f32>>>(stored.clone())
        .unwrap()
        .concat();
    assert_eq!(ours.len(), stored.len());
    for (ours, stored) in ours.iter().zip(stored) {
        assert!(
            (ours - stored).abs() < 1e-3,
            "{kernel:?}: {ours} against {stored}"
        );
    }
}

#[test]
fn core_gives_the_logits_of_tch() {
    let cases: [Value; 3] = serde_json::from_str(CASES).unwrap();
    let options = Options::default().explain(true);
    for kernel in Kernel::available() {
        let network = Network::in_place(Blob::parse(BLOB).unwrap(), kernel);
        let mut scratch = vec![0; Analyzer::scratch_size(&network, options)];
        let mut analyzer = Analyzer::new(&network, options, &mut scratch).unwrap();
        for case in &cases {
            let (mut labels, mut supertags) = (Vec::new(), Vec::new());
            analyzer.read([Input::Text(case["text"].as_str().unwrap())], |_, event| {
                if let Event::Word(word) = event {
                    labels.extend(word.logits());
                    supertags.extend(word.explanation().unwrap().supertag_logits());
                }
            });
            assert_close(&labels, &case["labels"], kernel);
            assert_close(&supertags, &case["supertags"], kernel);
        }
    }
}
