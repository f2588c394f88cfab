//! Folds case, accents and typographic punctuation, and notes the case that was folded away.

use super::Rules;
use super::characters::{Role, role};

/// The plain letter under each accented Latin letter, or `.` where it has none.
const LATIN_FROM_U00C0: &[u8] = b"\
    aaaaaa.ceeeeiiii.nooooo..uuuuy..aaaaaa.ceeeeiiii.nooooo..uuuuy.y\
    aaaaaaccccccccdd..eeeeeeeeeegggggggghh..iiiiiiiii...jjkk.llllll.\
    ...nnnnnn...oooooo..rrrrrrsssssssstttt..uuuuuuuuuuuuwwyyyzzzzzz.\
    ................................oo.............uu...............\
    .............aaiioouuuuuuuuuu.aaaa....ggkkoooo..j...gg..nnaa....\
    aaaaeeeeiiiioooorrrruuuusstt..hh......aaeeooooooooyy";
const LATIN_FROM_U1E00: &[u8] = b"\
    aabbbbbbccddddddddddeeeeeeeeeeffgghhhhhhhhhhiiiikkkkkkllllllllmm\
    mmmmnnnnnnnnoooooooopppprrrrrrrrssssssssssttttttttuuuuuuuuuuvvvv\
    wwwwwwwwwwxxxxyyzzzzzzhtwy......aaaaaaaaaaaaaaaaaaaaaaaaeeeeeeee\
    eeeeeeeeiiiioooooooooooooooooooooooouuuuuuuuuuuuuuyyyyyyyy";

/// How a word is capitalised. The model reads it beside the word's pieces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Case {
    /// No capital: `screen`, `42`.
    Lower = 0,
    /// Some capitals: `Screen`, `iPhone`, `I`.
    Capitalised = 1,
    /// Two or more letters, all capitals: `SCREEN`.
    Upper = 2,
}

impl Case {
    /// The number of cases, and so of rows in a model's case embedding.
    pub const COUNT: usize = 3;

    /// The case of `word`.
    pub fn of(word: &str) -> Self {
        match word.chars().filter(|letter| letter.is_uppercase()).count() {
            0 => Self::Lower,
            1 => Self::Capitalised,
            _ if word.chars().any(char::is_lowercase) => Self::Capitalised,
            _ => Self::Upper,
        }
    }
}

/// The character as the vocabulary spells it, or `None` if it is not read.
#[inline]
pub(super) fn fold(character: char) -> Option<char> {
    if matches!(role(character), Role::Mark | Role::Invisible) {
        return None;
    }
    if character.is_ascii() {
        return Some(character.to_ascii_lowercase());
    }
    match character {
        // Phones type these for people who mean the plain ones, and "didn’t" must still negate.
        '‘' | '’' | '´' => Some('\''),
        '“' | '”' => Some('"'),
        '‐'..='—' => Some('-'),
        _ => unaccented(character).or_else(|| character.to_lowercase().next()),
    }
}

/// What follows a folded word in the piece that stands for it when it has an accent.
pub const ACCENT: char = '\u{301}';

/// The letters of `word` as a vocabulary under these rules spells them.
#[inline]
pub fn folded(rules: Rules, word: &str) -> impl Iterator<Item = char> {
    word.chars().filter_map(fold).flat_map(move |letter| {
        let (first, second) = match letter {
            'ß' if rules >= Rules::V3 => ('s', Some('s')),
            'œ' if rules >= Rules::V3 => ('o', Some('e')),
            _ => (letter, None),
        };
        core::iter::once(first).chain(second)
    })
}

/// Whether folding takes an accent from `word`.
pub fn has_accent(word: &str) -> bool {
    (word.chars())
        .any(|letter| unaccented(letter).is_some() || ('\u{300}'..='\u{36F}').contains(&letter))
}

fn unaccented(character: char) -> Option<char> {
    let code = character as usize;
    let letter = match code.checked_sub(0x1E00) {
        Some(index) => LATIN_FROM_U1E00.get(index),
        None => LATIN_FROM_U00C0.get(code.checked_sub(0xC0)?),
    };
    letter
        .filter(|&&letter| letter != b'.')
        .map(|&letter| char::from(letter))
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::string::String;

    #[test]
    fn case_accents_and_quotes_fold() {
        let folded: String = "CRÈME Phở cafe\u{301} İ ß Ж “didn’t”"
            .chars()
            .filter_map(fold)
            .collect();
        assert_eq!(folded, "creme pho cafe i ß ж \"didn't\"");
    }

    #[test]
    fn case_is_three_way() {
        use Case::*;
        let cases = [
            "screen", "42", "Screen", "iPhone", "MacBook", "I", "SCREEN", "ÉTÉ",
        ]
        .map(Case::of);
        assert_eq!(
            cases,
            [
                Lower,
                Lower,
                Capitalised,
                Capitalised,
                Capitalised,
                Capitalised,
                Upper,
                Upper
            ]
        );
    }
}
