//! Sentences in another letter case, since people shout and mumble more than data sets do.

use super::sentence::Sentence;
use fastrand::Rng;

/// Puts the text in capitals, in small letters or in title case. Only ASCII changes, so no word moves.
pub fn recase(sentence: &mut Sentence, random: &mut Rng) {
    let style = random.u8(..3);
    sentence.text.make_ascii_lowercase();
    for word in &sentence.words {
        let capitals = match style {
            0 => word.clone(),
            1 => word.start..word.start + 1,
            _ => continue,
        };
        if let Some(letters) = sentence.text.get_mut(capitals) {
            letters.make_ascii_uppercase();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    #[test]
    fn there_are_three_styles() {
        let mut random = Rng::with_seed(1);
        let mut sentence = Sentence::new("Good éclair");
        let styles: BTreeSet<_> = (0..20)
            .map(|_| {
                recase(&mut sentence, &mut random);
                sentence.text.clone()
            })
            .collect();
        assert_eq!(
            Vec::from_iter(styles),
            ["GOOD éCLAIR", "Good éclair", "good éclair"]
        );
    }
}
