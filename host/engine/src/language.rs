//! Which language a review is in.
//!
//! ```
//! use tagtone_engine::language::detect;
//!
//! let language = detect("La comida es muy buena, pero el servicio es lento.").unwrap();
//! assert_eq!((language.code(), language.name()), ("spa", "Spanish"));
//! assert_eq!(detect("5/5"), None);
//! ```
//!
//! A quick detector that knows 16 languages clears nearly all English. A thorough one, several
//! times as slow, names the rest.

use std::sync::LazyLock;

use whatlang::{Detector, Lang, Script};

/// More would seldom change the answer.
const BYTES_READ: usize = 200;

/// In Latin letters: too few to tell, too few unless the detectors agree, and enough for the quick one.
const FEWEST_LETTERS: usize = 12;
const FEW_LETTERS: usize = 30;
const MANY_LETTERS: usize = 50;

/// The thorough detector takes time for each language that it weighs, and mistakes short English
/// for rare ones. So of those in Latin letters it is given these.
#[rustfmt::skip]
const LATIN: &[Lang] = &[
    Lang::Ces, Lang::Dan, Lang::Deu, Lang::Eng, Lang::Fin, Lang::Fra, Lang::Hun, Lang::Ind, Lang::Ita, Lang::Nld,
    Lang::Nob, Lang::Pol, Lang::Por, Lang::Ron, Lang::Spa, Lang::Swe, Lang::Tur, Lang::Vie,
];

static THOROUGH: LazyLock<Detector> = LazyLock::new(|| {
    let rare = Script::Latin
        .langs()
        .iter()
        .filter(|lang| !LATIN.contains(lang));
    Detector::with_denylist(rare.copied().collect())
});

/// A language that [`detect`] knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Language(Lang);

impl Language {
    /// The one that the built-in models read.
    pub const ENGLISH: Self = Self(Lang::Eng);

    /// The one with this ISO 639-3 code.
    pub fn from_code(code: &str) -> Option<Self> {
        Lang::from_code(code).map(Self)
    }

    /// Its ISO 639-3 code, such as `deu`.
    pub fn code(self) -> &'static str {
        self.0.code()
    }

    /// Its name in English, such as `German`.
    pub fn name(self) -> &'static str {
        self.0.eng_name()
    }
}

/// The review's language, unless it is too short to tell.
pub fn detect(text: &str) -> Option<Language> {
    Opening::of(text).language().map(Language)
}

/// Whether a review is plainly not in English. That is quicker to tell than its language.
pub fn looks_foreign(text: &str) -> bool {
    let opening = Opening::of(text);
    opening.letters >= MANY_LETTERS && opening.quick != Some(Lang::Eng)
        || opening.language().is_some_and(|lang| lang != Lang::Eng)
}

struct Opening {
    text: String,
    letters: usize,
    is_plain: bool,
    quick: Option<Lang>,
}

impl Opening {
    fn of(text: &str) -> Self {
        let (mut kept, mut letters, mut is_plain) = (String::with_capacity(BYTES_READ), 0, true);
        let mut since_letter = 0;
        for character in text[..text.floor_char_boundary(BYTES_READ)].chars() {
            since_letter += 1;
            if character.is_alphabetic() {
                (letters, since_letter) = (letters + 1, 0);
                is_plain &= character.is_ascii();
            }
            // A run of "!!!" or of emoji would outweigh the words.
            kept.extend((since_letter <= 2).then_some(character));
        }
        Self {
            quick: Lang::from_code(whichlang::detect_language(&kept).three_letter_code()),
            text: kept,
            letters,
            is_plain,
        }
    }

    fn language(&self) -> Option<Lang> {
        let seems_english = self.quick == Some(Lang::Eng);
        if self.is_plain && (self.letters < FEWEST_LETTERS || seems_english) {
            return (self.letters >= FEWEST_LETTERS).then_some(Lang::Eng);
        }
        let found = THOROUGH.detect(&self.text).filter(|_| self.letters > 1)?;
        let lang = found.lang();
        let is_known_to_both = || {
            let mut known = whichlang::LANGUAGES.iter();
            known.any(|known| known.three_letter_code() == lang.code())
        };
        let is_sure = found.confidence() >= 0.5;
        match () {
            _ if found.script() != Script::Latin => Some(lang),
            _ if self.letters < FEWEST_LETTERS => None,
            _ if lang == Lang::Eng => Some(lang),
            // The quick detector takes some Danish for English, but "café" is English too.
            _ if seems_english && (is_known_to_both() || !self.beats_english(lang)) => self.quick,
            _ if self.letters < FEW_LETTERS => {
                (is_sure && (self.quick == Some(lang) || !is_known_to_both())).then_some(lang)
            }
            _ if is_known_to_both() => self.quick,
            _ => Some(lang),
        }
    }

    fn beats_english(&self, lang: Lang) -> bool {
        let found = Detector::with_allowlist(vec![Lang::Eng, lang]).detect(&self.text);
        found.is_some_and(|found| found.lang() == lang && found.is_reliable())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn languages_are_named() {
        for (text, code) in [
            ("The room was clean, but breakfast came late.", "eng"),
            ("Der Akku ist leider nach einer Woche kaputt.", "deu"),
            ("Très bon rapport qualité prix, je recommande.", "fra"),
            ("A entrega atrasou e ninguém me respondeu.", "por"),
            (
                "Jeg er meget utilfreds med leveringen, og kundeservice svarede ikke på mine spørgsmål.",
                "dan",
            ),
            (
                "Przesyłka dotarła szybko, ale pudełko było zniszczone.",
                "pol",
            ),
            ("Батарея очень быстро садится, и это ужасно", "rus"),
            ("这个手机的电池很差", "cmn"),
        ] {
            assert_eq!(detect(text).map(Language::code), Some(code), "{text}");
            assert_eq!(looks_foreign(text), code != "eng", "{text}");
        }
    }

    #[test]
    fn short_or_odd_english_is_not_called_foreign() {
        for text in [
            "",
            "5/5 👍",
            "Great pizza",
            "Amazing customer service!",
            "The chili con carne at El Paso",
            "The crème brûlée at the café was lovely",
            "寿司 was great here",
            &format!(
                "Terrible access and not able to download the app on my devices{}",
                "!".repeat(90)
            ),
        ] {
            assert!(!looks_foreign(text), "{text}");
        }
    }
}
