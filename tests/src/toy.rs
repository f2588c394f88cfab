//! Models with random weights. They find aspects of every kind everywhere, and any slip in the
//! arithmetic changes their answers.

use fastrand::Rng;
use tagtone_core::blob::{Contents, Dimensions, Metadata, OpinionHead, Shape, Tensor, ThemeHead};
use tagtone_core::decode::Calibration;
use tagtone_core::strings::Strings;

const WORDS: [&str; 12] = [
    "the", "battery", "screen", "pizza", "staff", "is", "great", "rude", "but", "cafe", "##ing",
    "[UNK]",
];

/// A small shape in which no size is a multiple of a vector's.
pub const TOY: Dimensions = Dimensions {
    vocabulary: 2 * 26 + 5 + WORDS.len(),
    rank: 9,
    width: 18,
    layers: 2,
    heads: 3,
    feed_forward: 21,
    head_width: 10,
    window: 24,
    supertags: 3,
};

/// A few words, and the letters to spell others, in the order of their ids.
pub fn toy_pieces() -> Vec<String> {
    let letters = ('a'..='z').flat_map(|letter| [format!("{letter}"), format!("##{letter}")]);
    let mut pieces: Vec<_> = letters.chain(WORDS.map(String::from)).collect();
    pieces.extend(".,!'-".chars().map(String::from));
    pieces.sort();
    pieces
}

/// Strings as a blob stores them.
pub fn table(strings: &[impl AsRef<str>]) -> Vec<u8> {
    let mut bytes = vec![0; Strings::encoded_len(strings)];
    Strings::write(strings, &mut bytes).unwrap();
    bytes
}

/// The topics of [`random_opinion_blob`].
pub const TOY_TOPICS: [&str; 3] = ["food", "staff", "overall"];

/// The theme head of [`random_theme_blob`]. It is wider than the toy's encoder.
pub const TOY_THEMES: ThemeHead = ThemeHead {
    width: 35,
    cut: 0.6,
};

/// A blob that finds only aspects, with the toy vocabulary and up to three supertags.
pub fn random_blob(dimensions: Dimensions, seed: u64) -> Vec<u8> {
    blob(dimensions, false, None, seed)
}

/// The same weights, with an opinion head after them.
pub fn random_opinion_blob(dimensions: Dimensions, seed: u64) -> Vec<u8> {
    blob(dimensions, true, None, seed)
}

/// The same weights again, with the theme head [`TOY_THEMES`] after them.
pub fn random_theme_blob(dimensions: Dimensions, seed: u64) -> Vec<u8> {
    blob(dimensions, true, Some(TOY_THEMES), seed)
}

fn blob(
    dimensions: Dimensions,
    has_opinions: bool,
    themes: Option<ThemeHead>,
    seed: u64,
) -> Vec<u8> {
    let (calibration, topics) = (Calibration::IDENTITY, &table(&TOY_TOPICS));
    let metadata = Metadata {
        name: "toy",
        provenance: "random weights",
        dimensions,
        calibration,
        vocabulary: &table(&toy_pieces()),
        supertags: &table(&["N", "NP/N", "S\\NP"][..dimensions.supertags]),
    };
    let opinions = has_opinions.then_some(OpinionHead {
        topics,
        calibration,
    });
    let contents = Contents::new(metadata)
        .with_opinions(opinions)
        .with_themes(themes);
    let mut bytes = vec![0; contents.blob_size().unwrap()];
    contents
        .write(&mut bytes, random_values(dimensions, seed))
        .unwrap();
    bytes
}

fn random_values(dimensions: Dimensions, seed: u64) -> impl FnMut(Tensor) -> Vec<f32> {
    let mut rng = Rng::with_seed(seed);
    move |tensor| {
        let (name, shape) = (tensor.to_string(), tensor.shape(&dimensions));
        let (centre, spread) = match shape {
            _ if name.ends_with("norm.weight") => (1.0, 0.2),
            _ if name.ends_with("label.weight") => (0.0, 2.0),
            Shape::Matrix(_, columns) => (0.0, 2.0 / (columns as f32).sqrt()),
            Shape::Vector(_) => (0.0, 0.2),
        };
        let mut values = vec![0.0; shape.count()];
        values.fill_with(|| centre + spread * (2.0 * rng.f32() - 1.0));
        if name.ends_with("label.bias") {
            // Otherwise `O`, one label of seven, would hardly ever win.
            values
                .iter_mut()
                .step_by(7)
                .for_each(|outside| *outside += 2.0);
        }
        values
    }
}

/// This many fragments of awkward text, on one line.
pub fn random_text(rng: &mut Rng, fragments: usize) -> String {
    #[rustfmt::skip]
    const FRAGMENTS: [&str; 22] = [
        "the ", "Battery ", "SCREEN ", "pizza ", "is ", "great", "rude ", ", but ", ". ", "! The ",
        "café ", "cafe\u{301} ", "didn’t ", "“staff” ", "👍🏽", "寿司", "wi-fi ", "$4.50 ", "\t", "  ",
        "\u{200B}", "unspellablylongwordofmanypieces ",
    ];
    let fragment = |_| FRAGMENTS[rng.usize(..FRAGMENTS.len())];
    (0..fragments).map(fragment).collect()
}
