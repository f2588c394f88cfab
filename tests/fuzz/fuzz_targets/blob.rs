//! Changes a real blob anywhere, seals it again, and runs whatever still loads.

#![no_main]

use tagtone_core::{Analyzer, Blob, Event, Input, Kernel, Network, Options};
use xxhash_rust::xxh32::xxh32;

const MODELS: [&[u8]; 2] = [
    include_bytes!("../../fixtures/format-1/toy.tagtone"),
    include_bytes!("../../fixtures/format-1/toy-int8.tagtone"),
];

/// After the magic, the version, the length and the checksum.
const BODY: usize = 20;

libfuzzer_sys::fuzz_target!(|input: (bool, i8, Vec<(bool, u16, u8)>)| {
    let (is_int8, growth, changes) = input;
    let mut bytes = MODELS[usize::from(is_int8)].to_vec();
    bytes.resize(
        bytes
            .len()
            .saturating_add_signed(64 * isize::from(growth / 32)),
        0,
    );
    for (is_in_header, at, value) in changes {
        let reach = if is_in_header {
            128
        } else {
            bytes.len() - BODY
        };
        bytes[BODY + usize::from(at) % reach] = value;
    }
    let seal = [bytes.len() as u32, xxh32(&bytes[BODY..], 0)].map(u32::to_le_bytes);
    bytes[BODY - 8..BODY].copy_from_slice(seal.as_flattened());

    let Ok(blob) = Blob::parse(&bytes) else {
        return;
    };
    let mut packed = vec![0; blob.packed_size()];
    blob.pack(&mut packed).unwrap();
    Blob::parse(&packed).unwrap();
    let mut weights = vec![0; Network::int8_size(&blob)];
    analyze(&Network::in_place(blob.clone(), Kernel::best()));
    analyze(&Network::int8(blob, Kernel::best(), &mut weights).unwrap());
});

fn analyze(network: &Network) {
    let text = "The pizza is great, but é staffing!";
    let options = Options::default().explain(true).low_memory(true);
    let mut scratch = vec![0; Analyzer::scratch_size(network, options)];
    let mut analyzer = Analyzer::new(network, options, &mut scratch).unwrap();
    analyzer.read([Input::Text(text)], |_, event| match event {
        Event::Aspect(aspect) => assert!(text.get(aspect.range()).is_some()),
        Event::Word(word) => assert!(word.explanation().unwrap().attention().count() > 0),
        _ => {}
    });
}
