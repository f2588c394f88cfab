//! Whether a review looks English. The model reads nothing else, so the others are counted.

#[rustfmt::skip]
const ENGLISH: &[&str] = &[
    "and", "are", "bad", "be", "but", "for", "good", "great", "had", "has", "have", "is", "it", "love", "my", "nice",
    "not", "of", "on", "that", "the", "they", "this", "to", "too", "very", "was", "we", "were", "with", "you",
];

/// The commonest words of Dutch, French, German, Italian, Portuguese and Spanish that English lacks.
#[rustfmt::skip]
const FOREIGN: &[&str] = &[
    "aber", "avec", "bien", "bom", "bon", "buena", "bueno", "che", "con", "das", "de", "del", "der", "des", "di", "du",
    "een", "ein", "eine", "el", "en", "es", "est", "et", "gut", "het", "ich", "il", "ist", "je", "la", "las", "le",
    "les", "los", "mais", "mit", "molto", "muito", "muy", "nicht", "niet", "não", "para", "pas", "pero", "por", "pour",
    "que", "sehr", "très", "um", "uma", "un", "una", "und", "une", "y", "zeer", "è",
];

/// More would not change the verdict.
const WORDS_READ: usize = 40;

/// Whether a review is plainly in another language.
pub fn looks_foreign(text: &str) -> bool {
    let words = text
        .split(|character: char| !character.is_alphabetic())
        .filter(|word| !word.is_empty());
    let (mut english, mut foreign, mut latin, mut other_script) = (0, 0, 0, 0);
    for word in words.take(WORDS_READ) {
        if word.contains(|letter| matches!(letter, '\u{370}'..'\u{1E00}' | '\u{1F00}'..)) {
            other_script += word.len();
            continue;
        }
        latin += word.len();
        let is_among = |list: &[&str]| {
            let lowered = || word.bytes().map(|byte| byte.to_ascii_lowercase());
            list.binary_search_by(|known| known.bytes().cmp(lowered()))
                .is_ok()
        };
        if is_among(ENGLISH) {
            english += 1;
        } else if is_among(FOREIGN) {
            foreign += 1;
        }
    }
    other_script > latin || foreign >= 2 + 2 * english.min(1) && foreign > english
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lists_are_sorted_for_searching() {
        assert!(ENGLISH.is_sorted() && FOREIGN.is_sorted());
    }

    #[test]
    fn other_languages_and_scripts_are_told_from_english() {
        for text in [
            "La comida es muy buena pero el servicio es lento.",
            "Der Akku ist leider nicht gut.",
            "Très bon rapport qualité prix",
            "Батарея быстро садится",
            "这个 iPhone 的电池很差",
        ] {
            assert!(looks_foreign(text), "{text}");
        }
        for text in [
            "",
            "5/5 👍",
            "Great pizza",
            "The chili con carne at El Paso",
            "Café au lait, crème brûlée",
            "寿司 was great here",
        ] {
            assert!(!looks_foreign(text), "{text}");
        }
    }
}
