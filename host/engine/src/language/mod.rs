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
//! A quick detector that knows 16 languages clears nearly all English, and with a list of common words
//! most of what `multi` reads. A thorough one, several times as slow, names the rest.

mod hints;
mod usual;

use std::sync::LazyLock;

use hints::Hints;
pub use usual::Usual;
use whatlang::{Detector, Lang, Script};

/// More would seldom change the answer.
const BYTES_READ: usize = 200;

/// In Latin letters: too few to tell, and too few unless the detectors agree.
const FEWEST_LETTERS: usize = 12;
const FEW_LETTERS: usize = 30;

/// So many common words of a language outweigh the thorough detector.
const MANY_HINTS: usize = 2;

/// The thorough detector takes time for each language that it weighs, and mistakes short English
/// for rare ones. So of those in Latin letters it is given these.
#[rustfmt::skip]
const LATIN: &[Lang] = &[
    Lang::Ces, Lang::Dan, Lang::Deu, Lang::Eng, Lang::Fin, Lang::Fra, Lang::Hun, Lang::Ind, Lang::Ita, Lang::Nld,
    Lang::Nob, Lang::Pol, Lang::Por, Lang::Ron, Lang::Spa, Lang::Swe, Lang::Tur, Lang::Vie,
];

/// ISO 639-1's codes, which the detector does not have.
#[rustfmt::skip]
const TAGS: &[(Lang, &str)] = &[
    (Lang::Eng, "en"), (Lang::Spa, "es"), (Lang::Fra, "fr"), (Lang::Deu, "de"), (Lang::Ita, "it"), (Lang::Por, "pt"),
    (Lang::Ara, "ar"), (Lang::Ben, "bn"), (Lang::Bul, "bg"), (Lang::Ces, "cs"), (Lang::Cmn, "zh"), (Lang::Dan, "da"),
    (Lang::Ell, "el"), (Lang::Fin, "fi"), (Lang::Heb, "he"), (Lang::Hin, "hi"), (Lang::Hun, "hu"), (Lang::Ind, "id"),
    (Lang::Jpn, "ja"), (Lang::Kor, "ko"), (Lang::Nld, "nl"), (Lang::Nob, "nb"), (Lang::Pes, "fa"), (Lang::Pol, "pl"),
    (Lang::Ron, "ro"), (Lang::Rus, "ru"), (Lang::Srp, "sr"), (Lang::Swe, "sv"), (Lang::Tha, "th"), (Lang::Tur, "tr"),
    (Lang::Ukr, "uk"), (Lang::Urd, "ur"), (Lang::Vie, "vi"),
];

static THOROUGH: LazyLock<Detector> = LazyLock::new(|| {
    let rare = Script::Latin
        .langs()
        .iter()
        .filter(|lang| !LATIN.contains(lang));
    Detector::with_denylist(rare.copied().collect())
});

/// A language that [`detect`] knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Language(Lang);

impl Language {
    /// The one that is assumed when nothing tells.
    pub const ENGLISH: Self = Self(Lang::Eng);

    /// Its tag, such as `de`. A rare one's is its code.
    pub fn tag(self) -> &'static str {
        let known = TAGS.iter().find(|(lang, _)| *lang == self.0);
        known.map_or(self.code(), |(_, tag)| tag)
    }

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

impl From<Language> for String {
    fn from(language: Language) -> Self {
        language.tag().into()
    }
}

impl TryFrom<String> for Language {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        name.parse()
    }
}

impl std::str::FromStr for Language {
    type Err = String;

    /// From what a user may write: `es`, `es-MX`, `spa`, `Spanish` or `español`.
    fn from_str(given: &str) -> Result<Self, String> {
        let name = given
            .trim()
            .split(['-', '_'])
            .next()
            .unwrap_or_default()
            .to_lowercase();
        let tagged = TAGS
            .iter()
            .find(|(_, tag)| *tag == name)
            .map(|&(lang, _)| lang);
        let is_named = |lang: &Lang| {
            [lang.eng_name(), lang.name()]
                .iter()
                .any(|known| known.to_lowercase() == name)
        };
        let lang = (tagged.or_else(|| Lang::from_code(&*name)))
            .or_else(|| Lang::all().iter().copied().find(is_named));
        lang.map(Self).ok_or_else(|| {
            format!("{given:?} is no language that is known; write one as es or Spanish")
        })
    }
}

/// The language of a review among others that are mostly in the `usual` one.
pub fn identify(text: &str, usual: Language) -> Language {
    Language(Opening::of(text).language(Some(usual.0)).unwrap_or(usual.0))
}

/// The review's language, unless it is too short to tell.
pub fn detect(text: &str) -> Option<Language> {
    Opening::of(text).language(None).map(Language)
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

    /// It takes more to part from the `usual` language than to agree with it.
    fn language(&self, usual: Option<Lang>) -> Option<Lang> {
        let is_expected =
            self.quick == Some(Lang::Eng) && usual.is_none_or(|usual| usual == Lang::Eng);
        if is_expected && self.is_plain && self.letters >= FEW_LETTERS {
            return Some(Lang::Eng);
        }
        let hints = Hints::of(&self.text);
        let (hinted, count) = hints.best([self.quick, usual]);
        let is_seconded = self.quick == Some(hinted);
        if is_seconded && count >= MANY_HINTS {
            return Some(hinted);
        }
        let lettered = self.by_letters();
        match lettered.map(|lang| (lang, hints.count(lang))) {
            Some((lang, None)) if count < MANY_HINTS + self.letters / FEW_LETTERS => Some(lang),
            Some((lang, Some(1..))) if usual == Some(lang) => usual,
            Some((lang, Some(own)))
                if own >= count.max(1) || (count < MANY_HINTS && self.is_evident(lang)) =>
            {
                Some(lang)
            }
            _ if count >= MANY_HINTS || (count > 0 && is_seconded) => Some(hinted),
            _ => None,
        }
    }

    /// Whether the letters leave no doubt, though no word is a common one. English that is written
    /// like a telegram passes for French.
    fn is_evident(&self, lang: Lang) -> bool {
        let is_sure = || {
            let found = THOROUGH.detect(&self.text);
            found.is_some_and(|found| found.lang() == lang && found.is_reliable())
        };
        !self.is_plain || lang == Lang::Eng || is_sure()
    }

    fn by_letters(&self) -> Option<Lang> {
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
        }
    }

    #[test]
    fn a_short_review_takes_the_usual_language_unless_its_words_tell() {
        for (text, usual, tag) in [
            ("Top!", "de", "de"),
            ("Perfecto", "pt", "pt"),
            ("5/5", "fr", "fr"),
            ("Muy atentos todos.", "en", "es"),
            ("Sehr gut", "en", "de"),
            ("Love this gym!", "de", "en"),
        ] {
            assert_eq!(identify(text, usual.parse().unwrap()).tag(), tag, "{text}");
        }
    }

    #[test]
    fn a_language_is_named_as_people_name_it() {
        for name in ["es", "ES", "es-MX", "es_ES", "spa", "Spanish", " español"] {
            assert_eq!(name.parse().map(Language::tag), Ok("es"), "{name}");
        }
        assert!("elvish".parse::<Language>().is_err());
    }

    #[test]
    fn short_or_odd_english_is_not_called_foreign() {
        for text in [
            "",
            "5/5 👍",
            "Great pizza",
            "Brilliant company, delicious coffee!",
            "Provide more permanent positions.",
            "Amazing customer service!",
            "The chili con carne at El Paso",
            "The crème brûlée at the café was lovely",
            "寿司 was great here",
            &format!(
                "Terrible access and not able to download the app on my devices{}",
                "!".repeat(90)
            ),
        ] {
            assert_eq!(identify(text, Language::ENGLISH).tag(), "en", "{text}");
        }
    }
}
