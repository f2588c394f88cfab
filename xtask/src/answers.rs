//! The host's own answers, which boards and C programs are held to.

use tagtone_core::blob::Layout;
use tagtone_core::{Analyzer, Aspect, Blob, Event, Input, Kernel, Network, Opinion, Options};

/// Some reviews, one a line.
pub const SAMPLE: &str = include_str!("../../host/cli/src/commands/bench_sample.txt");

#[derive(Clone, Default)]
pub struct Answer<'a> {
    pub aspects: Vec<Aspect>,
    /// Each with its topic's name.
    pub opinions: Vec<(Opinion, &'a str)>,
}

/// What each review says, found as `tagtone analyze` finds it.
pub fn of<'a>(model: &'a [u8], reviews: &[impl AsRef<str>]) -> anyhow::Result<Vec<Answer<'a>>> {
    let blob = Blob::parse(model)?;
    let topics: Vec<_> = blob.topics().iter().collect();
    let mut weights = vec![0; Network::int8_size(&blob)];
    let network = match blob.layout() {
        // In place, it rounds just as a board does.
        Layout::Int8 => Network::in_place(blob, Kernel::best()),
        _ => Network::int8(blob, Kernel::best(), &mut weights)?,
    };
    let mut scratch = vec![0; Analyzer::scratch_size(&network, Options::default())];
    let mut analyzer = Analyzer::new(&network, Options::default(), &mut scratch)?;
    let mut answers = vec![Answer::default(); reviews.len()];
    let inputs = reviews.iter().map(|review| Input::Text(review.as_ref()));
    analyzer.read(inputs, |index, event| match event {
        Event::Aspect(aspect) => answers[index].aspects.push(aspect),
        Event::Opinion(found) => answers[index].opinions.push((found, topics[found.topic])),
        _ => {}
    });
    Ok(answers)
}
