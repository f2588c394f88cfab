//! Changes a real blob anywhere, seals it again, and runs whatever still loads.

#![no_main]

use tagtone_core::{Analyzer, Blob, Event, Input, Kernel, Network, Options};
use xxhash_rust::xxh32::xxh32;

const MODELS: [&[u8]; 4] = [
    include_bytes!("../../fixtures/format-2/toy-themes.tagtone"),
    include_bytes!("../../fixtures/format-2/toy-themes-int8.tagtone"),
    include_bytes!("../../fixtures/format-1/toy.tagtone"),
    include_bytes!("../../fixtures/format-1/toy-int8.tagtone"),
];

/// After the magic, the version, the length and the checksum.
const BODY: usize = 20;

libfuzzer_sys::fuzz_target!(|input: (u8, i8, Vec<(u8, u16, u8)>)| {
    let (model, growth, changes) = input;
    let model = MODELS[usize::from(model) % MODELS.len()];
    let mut bytes = model.to_vec();
    bytes.resize(
        model
            .len()
            .saturating_add_signed(64 * isize::from(growth / 32)),
        0,
    );
    for (section, at, value) in changes {
        let (at, length) = (usize::from(at), bytes.len());
        // Most bytes are weights, so most changes go to the directory or to a section's header.
        let at = match usize::from(section % 8) {
            0 => BODY + at,
            section @ 2.. if model[8] == 2 => {
                let offset = model[BODY + 12 + 16 * (section - 2)..]
                    .first_chunk()
                    .unwrap();
                u32::from_le_bytes(*offset) as usize + at % 64
            }
            _ => BODY + at % 128,
        };
        bytes[BODY + (at - BODY) % (length - BODY)] = value;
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
    let options = Options::default()
        .explain(true)
        .themes(true)
        .low_memory(true);
    let mut scratch = vec![0; Analyzer::scratch_size(network, options)];
    let mut analyzer = Analyzer::new(network, options, &mut scratch).unwrap();
    let check = |theme: &[f32]| {
        assert_eq!(theme.len(), network.blob().theme_width());
        assert!(theme.iter().all(|value| value.abs() < 1.001));
    };
    analyzer.read([Input::Text(text)], |_, event| match event {
        Event::Aspect(aspect) => assert!(text.get(aspect.range()).is_some()),
        Event::Word(word) => assert!(word.explanation().unwrap().attention().count() > 0),
        Event::Opinion(opinion) => assert!(text.get(opinion.range()).is_some()),
        Event::Theme(theme) => check(theme),
        _ => {}
    });
    analyzer.phrase_themes([text, ""], |_, theme| check(theme));
}
