//! The host's own answers, which boards and C programs are held to.

use tagtone_core::{Analyzer, Aspect, Blob, Kernel, Network, Options};

/// Some reviews, one a line.
pub const SAMPLE: &str = include_str!("../../host/cli/src/commands/bench_sample.txt");

/// The aspects of each review, found as `tagtone analyze` finds them.
pub fn of(model: &[u8], reviews: &[impl AsRef<str>]) -> anyhow::Result<Vec<Vec<Aspect>>> {
    let blob = Blob::parse(model)?;
    let mut weights = vec![0; Network::int8_size(&blob)];
    let network = Network::int8(blob, Kernel::best(), &mut weights)?;
    let mut scratch = vec![0; Analyzer::scratch_size(&network, Options::default())];
    let mut analyzer = Analyzer::new(&network, Options::default(), &mut scratch)?;
    let mut answers = vec![Vec::new(); reviews.len()];
    for (review, aspects) in reviews.iter().zip(&mut answers) {
        analyzer.analyze(review.as_ref(), |aspect| aspects.push(aspect));
    }
    Ok(answers)
}
