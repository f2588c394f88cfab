//! WordPiece: spells a word with the longest pieces that the vocabulary has.

use super::Rules;
use super::fold::{ACCENT, Case, folded, has_accent};
use crate::strings::Strings;
use heapless::Vec;

/// The most pieces of one word that the model reads. The word's span is whole all the same.
pub const MAX_WORD_PIECES: usize = 16;

/// A longer word is unknown, as in BERT.
const MAX_WORD_CHARACTERS: usize = 100;

const CONTINUATION: &[u8; 2] = b"##";

/// `##` and a folded word.
type Letters = Vec<u8, { CONTINUATION.len() + 4 * MAX_WORD_CHARACTERS }>;

/// A word as the model reads it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EncodedWord {
    /// The ids of its pieces: at least one.
    pub pieces: Vec<u16, MAX_WORD_PIECES>,
    /// Its letter case, which the pieces do not keep.
    pub case: Case,
}

/// A WordPiece vocabulary. A piece's id is its place in byte order, so no index is stored.
#[derive(Clone, Copy, Debug)]
pub struct Vocabulary<'a> {
    pieces: Strings<'a>,
    unknown: u16,
    /// A hash table of ids, or empty. `unknown` marks a free slot.
    index: &'a [u16],
    /// The bytes in the longest piece.
    longest: usize,
    rules: Rules,
}

impl<'a> Vocabulary<'a> {
    /// The piece that stands for a word that cannot be spelled.
    pub const UNKNOWN: &'static str = "[UNK]";

    /// Gives `None` unless `pieces` are at most 65,536, distinct, in byte order, and include
    /// [`Vocabulary::UNKNOWN`].
    pub fn new(pieces: Strings<'a>) -> Option<Self> {
        u16::try_from(pieces.len().checked_sub(1)?).ok()?;
        let unknown = pieces.iter().position(|piece| piece == Self::UNKNOWN)? as u16;
        let longest = pieces.iter().map(str::len).max()?;
        pieces
            .iter()
            .is_sorted_by(|left, right| left < right)
            .then_some(Self {
                pieces,
                unknown,
                index: &[],
                longest,
                rules: Rules::V2,
            })
    }

    /// Spells by these rules, and not by [`Rules::V2`]. A blob's vocabulary has the blob's.
    pub const fn with_rules(self, rules: Rules) -> Self {
        Self { rules, ..self }
    }

    /// The length of table at which [`Vocabulary::indexed`] works best.
    pub fn index_len(&self) -> usize {
        (2 * self.pieces.len()).next_power_of_two()
    }

    /// Fills `index`, so that words are spelled without a search. An index that proves too short is
    /// not used.
    pub fn indexed(self, index: &'a mut [u16]) -> Self {
        index.fill(self.unknown);
        for (piece, id) in self.pieces.iter().zip(0..=u16::MAX) {
            let mut slots = slots(piece.as_bytes(), index.len());
            match slots.find(|&slot| index[slot] == self.unknown) {
                Some(slot) => index[slot] = id,
                None => return self,
            }
        }
        Self { index, ..self }
    }

    /// The pieces, by id. One that continues a word starts with `##`.
    pub fn pieces(&self) -> Strings<'a> {
        self.pieces
    }

    /// Folds and spells one word.
    pub fn encode(&self, word: &str) -> EncodedWord {
        let pieces = self
            .spell(word)
            .unwrap_or_else(|| Vec::from_array([self.unknown]));
        EncodedWord {
            pieces,
            case: Case::of(word),
        }
    }

    fn spell(&self, word: &str) -> Option<Vec<u16, MAX_WORD_PIECES>> {
        // The room in front lets `##` be written over whatever has been spelled already.
        let mut letters = Letters::from_array(*CONTINUATION);
        if word.len() <= MAX_WORD_CHARACTERS && word.bytes().all(|byte| byte.is_ascii_graphic()) {
            letters.extend_from_slice(word.as_bytes()).ok()?;
            letters.make_ascii_lowercase();
        } else {
            for (count, letter) in folded(self.rules, word).enumerate() {
                push(&mut letters, letter).filter(|()| count < MAX_WORD_CHARACTERS)?;
            }
            if self.rules >= Rules::V3
                && has_accent(word)
                && let Some(piece) = self.accented(&mut letters)
            {
                return Some(Vec::from_array([piece]));
            }
        }
        let (first, len) = self.longest_prefix(letters.get(CONTINUATION.len()..)?, 0)?;
        let mut pieces = Vec::from_array([first]);
        let mut spelled = len;
        while spelled + CONTINUATION.len() < letters.len() {
            let rest = letters.get_mut(spelled..)?;
            *rest.first_chunk_mut()? = *CONTINUATION;
            let (piece, len) = self.longest_prefix(rest, CONTINUATION.len())?;
            // Spelling goes on past the limit, since a later failure makes the whole word unknown.
            pieces.push(piece).ok();
            spelled += len - CONTINUATION.len();
        }
        Some(pieces)
    }

    /// The piece that a word has to itself if, like `schön`, it is another word without its accent.
    fn accented(&self, letters: &mut Letters) -> Option<u16> {
        let plain = letters.len();
        push(letters, ACCENT)?;
        let whole = letters.get(CONTINUATION.len()..)?;
        let found = self.longest_prefix(whole, whole.len() - 1);
        letters.truncate(plain);
        found.map(|(piece, _)| piece)
    }

    /// The id and length of the longest piece that starts `text` and is longer than `floor`.
    fn longest_prefix(&self, mut text: &[u8], floor: usize) -> Option<(u16, usize)> {
        if !self.index.is_empty() {
            let mut lengths = (floor + 1..=text.len().min(self.longest)).rev();
            return lengths.find_map(|len| Some((self.look_up(text.get(..len)?)?, len)));
        }
        let mut candidates = self.pieces.len();
        while text.len() > floor {
            // Any piece that starts `text` also starts the last piece that sorts no later than it.
            candidates = self.count_not_after(text, candidates).checked_sub(1)?;
            let piece = self.pieces.get(candidates)?.as_bytes();
            let shared = piece
                .iter()
                .zip(text)
                .take_while(|(left, right)| left == right)
                .count();
            if shared == piece.len() && shared > floor {
                return Some((candidates as u16, shared));
            }
            text = text.get(..shared)?;
        }
        None
    }

    fn look_up(&self, piece: &[u8]) -> Option<u16> {
        slots(piece, self.index.len())
            .map(|slot| self.index[slot])
            .take_while(|&id| id != self.unknown)
            .find(|&id| self.pieces.get(id.into()).map(str::as_bytes) == Some(piece))
    }

    /// How many of the first `limit` pieces sort no later than `text`.
    fn count_not_after(&self, text: &[u8], limit: usize) -> usize {
        let (mut low, mut high) = (0, limit);
        while low < high {
            let middle = low.midpoint(high);
            // Pieces are short, so comparing in line beats a call to `memcmp`.
            if self
                .pieces
                .get(middle)
                .is_some_and(|piece| piece.bytes().le(text.iter().copied()))
            {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        low
    }
}

fn push(letters: &mut Letters, letter: char) -> Option<()> {
    (letters.extend_from_slice(letter.encode_utf8(&mut [0; 4]).as_bytes())).ok()
}

/// The places in a table of this length where a piece may lie.
fn slots(piece: &[u8], length: usize) -> impl Iterator<Item = usize> + use<> {
    let mix = |hash: u32, &byte| (hash.rotate_left(5) ^ u32::from(byte)).wrapping_mul(0x9E37_79B9);
    let first = ((u64::from(piece.iter().fold(0, mix)) * length as u64) >> 32) as usize;
    (first..length).chain(0..first).take(64)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::strings::tests::encode;
    use std::string::String;

    const PIECES: &[&str] = &[
        "#", "##a", "##ing", "##s", "[UNK]", "a", "cafe", "char", "charge", "charger",
    ];

    fn spell(word: &str) -> String {
        let bytes = encode(PIECES);
        let vocabulary = Vocabulary::new(Strings::parse(&bytes).unwrap()).unwrap();
        let pieces = vocabulary.encode(word).pieces;
        for length in [0, 1, 3, vocabulary.index_len()] {
            let index = &mut std::vec![0; length];
            assert_eq!(vocabulary.indexed(index).encode(word).pieces, pieces);
        }
        pieces
            .iter()
            .map(|&id| PIECES[usize::from(id)])
            .collect::<std::vec::Vec<_>>()
            .join(" ")
    }

    #[test]
    fn the_longest_piece_wins() {
        assert_eq!(spell("Chargers"), "charger ##s");
        assert_eq!(spell("charges"), "charge ##s");
        assert_eq!(spell("charings"), "char ##ing ##s");
        assert_eq!(spell("CAFÉS"), "cafe ##s");
    }

    #[test]
    fn the_third_rules_spell_out_ligatures_and_keep_an_accent_that_has_a_piece() {
        let pieces = ["##e", "[UNK]", "gross", "oeuf", "schon", "schon\u{301}"];
        let bytes = encode(&pieces);
        let vocabulary = Vocabulary::new(Strings::parse(&bytes).unwrap()).unwrap();
        for (word, second, third) in [
            ("Große", &[1][..], &[2, 0][..]),
            ("GROSSE", &[2, 0], &[2, 0]),
            ("Œuf", &[1], &[3]),
            ("schon", &[4], &[4]),
            ("SCHÖN", &[4], &[5]),
            ("scho\u{308}n", &[4], &[5]),
            ("schöne", &[4, 0], &[4, 0]),
        ] {
            for length in [0, vocabulary.index_len()] {
                let index = &mut std::vec![0; length];
                let vocabulary = vocabulary.indexed(index);
                let spell = |rules| vocabulary.with_rules(rules).encode(word).pieces;
                assert_eq!(spell(Rules::V2), second, "{word}");
                assert_eq!(spell(Rules::V3), third, "{word}");
            }
        }
    }

    #[test]
    fn a_word_that_cannot_be_spelled_is_unknown() {
        for word in ["charz", "zebra", "👍", "", "\u{200B}", &"a".repeat(101)] {
            assert_eq!(spell(word), "[UNK]");
        }
    }

    #[test]
    fn a_long_word_keeps_its_first_pieces() {
        assert_eq!(spell(&"a".repeat(100)).split(' ').count(), MAX_WORD_PIECES);
    }

    #[test]
    fn a_vocabulary_must_be_sorted_and_have_an_unknown_piece() {
        for pieces in [&["a", "[UNK]"][..], &["[UNK]", "a", "a"], &["a"], &[]] {
            assert!(Vocabulary::new(Strings::parse(&encode(pieces)).unwrap()).is_none());
        }
    }
}
