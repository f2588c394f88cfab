use std::hint::black_box;

use fastrand::Rng;
use tagtone_core::{Analyzer, Blob, Event, Input, Kernel, Network, Options};
use tagtone_tests::{TOY, random_text, random_theme_blob};

#[test]
fn loading_and_analysing_allocate_nothing() {
    let bytes = random_theme_blob(TOY, 1);
    let text = random_text(&mut Rng::with_seed(1), 500);
    let (mut packed, mut scratch) = (vec![0; 1 << 20], vec![0; 1 << 20]);
    let (mut aspects, mut opinions, mut themes) = (0, 0, 0);
    let counted = allocation_counter::measure(|| {
        for kernel in Kernel::available() {
            let blob = Blob::parse(&bytes).unwrap();
            let int8 = Network::int8(blob.clone(), kernel, &mut packed).unwrap();
            for network in [int8, Network::in_place(blob, kernel)] {
                let options = Options::default().explain(true).themes(true);
                let mut analyzer = Analyzer::new(&network, options, &mut scratch).unwrap();
                analyzer.analyze(&text, |_| aspects += 1);
                analyzer.opinions(&text, |_| opinions += 1);
                analyzer.phrase_themes(text.split(','), |_, _| themes += 1);
                analyzer.read([Input::Words(&text)], |_, event| {
                    if let Event::Word(word) = event {
                        black_box(word.explanation().unwrap().attention().count());
                    }
                });
            }
        }
    });
    assert!(aspects > 0 && opinions > 0 && themes > 0);
    assert_eq!(counted.count_total, 0);

    let control = allocation_counter::measure(|| drop(black_box(Box::new(1))));
    assert_eq!(control.count_total, 1);
}
