//! Our words and pieces against those of Hugging Face's BERT tokenizer.

use fastrand::Rng;
use serde_json::{Map, Value, json};
use tagtone_core::strings::Strings;
use tagtone_core::text::{MAX_WORD_PIECES, Rules, Vocabulary};
use tagtone_tests::{random_text, table, toy_pieces};
use tokenizers::Tokenizer;

/// BERT cannot see that two words are glued, so `|` is a space for it and nothing for us.
const AWKWARD: &[&str] = &[
    "  Leading spaces,\ttabs and\r\nCRLF\u{A0}too ",
    "The CAFÉ's crème brûlée, phở, jalapeño, Ångström, naïve, İstanbul, Straße, smørrebrød, Łódź",
    "cafe\u{301} and CAFE\u{301}S",
    "“didn’t” ‘like’ it — at all – wi‑fi… rock´n´roll",
    "good👍🏽pizza ❤️ 😍😍 👨‍👩‍👧 🇫🇷 ★★★☆☆",
    "$4.50, €5, 50% off, 3×4, 72°F, AT&T™ a+b=c <br> #1 @home x_y",
    "寿司は美味しい Пицца хороша",
    "bat\u{AD}tery zero\u{200B}width \u{FEFF}mark bell\u{7}s \u{FFFD}x",
    "pizza, great pizza but rude pizza",
    "pool|Breakfast Great|The iPhone MacBook McDonald OneNote screen\u{1D}2",
    "Große ŒUFS, cœur, schön",
];

fn pieces() -> Vec<String> {
    let mut pieces = toy_pieces();
    let starts = "\" $ % 4 5 50 € ° × 寿 司 👍 ❤ ★ creme pho jalapeno angstrom istanbul didn п х";
    let continuations = "0 ß ø ery ет и ц а";
    pieces.extend(starts.split(' ').map(String::from));
    pieces.extend(continuations.split(' ').map(|piece| format!("##{piece}")));
    pieces.sort();
    pieces
}

/// BERT's uncased tokenizer, with the things that ours does otherwise on purpose.
fn reference(pieces: &[String], rules: Rules) -> Tokenizer {
    let replace = |pattern, content| json!({"type": "Replace", "pattern": {"Regex": pattern}, "content": content});
    let ids: Map<_, _> = pieces.iter().cloned().zip((0..).map(Value::from)).collect();
    let mut normalizers = vec![
        // Typographic punctuation is read as its ASCII form, and skin tones are not read.
        replace("[‘’´]", "'"),
        replace("[“”]", "\""),
        replace("[‐-—]", "-"),
        replace("[\u{1F3FB}-\u{1F3FF}]", ""),
        replace("\\p{Cc}", " "),
        json!({"type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true,
            "strip_accents": true, "lowercase": true}),
    ];
    if rules >= Rules::V3 {
        normalizers.extend([replace("ß", "ss"), replace("œ", "oe")]);
    }
    let description = json!({
        "normalizer": {"type": "Sequence", "normalizers": normalizers},
        "pre_tokenizer": {"type": "Sequence", "pretokenizers": [
            {"type": "BertPreTokenizer"},
            // Symbols and emoji are words of their own.
            {"type": "Split", "pattern": {"Regex": "\\p{S}"}, "behavior": "Isolated", "invert": false},
        ]},
        "model": {"type": "WordPiece", "vocab": ids, "unk_token": "[UNK]",
                  "continuing_subword_prefix": "##", "max_input_chars_per_word": 100},
    });
    description.to_string().parse().unwrap()
}

#[test]
fn pieces_and_words_agree_with_hugging_face_under_the_rules_that_ship() {
    let pieces = pieces();
    let table = table(&pieces);
    let vocabulary = Vocabulary::new(Strings::parse(&table).unwrap()).unwrap();
    let rng = &mut Rng::with_seed(1);
    let mut texts = Vec::from_iter(AWKWARD.iter().map(|text| text.to_string()));
    texts.extend(["a".repeat(100), "a".repeat(101)]);
    texts.extend((0..300).map(|_| random_text(rng, 12).replace("greatBattery", "great Battery")));
    for rules in [Rules::V2, Rules::V3] {
        let (reference, vocabulary) = (reference(&pieces, rules), vocabulary.with_rules(rules));
        for marked in &texts {
            let (text, spaced) = (marked.replace('|', ""), marked.replace('|', " "));
            let encoding = reference.encode(spaced.as_str(), false).unwrap();
            let count = encoding
                .get_word_ids()
                .last()
                .map_or(0, |last| last.unwrap() + 1);
            assert_eq!(rules.words(&text).count(), count as usize, "{text:?}");
            for (word, index) in rules.words(&text).map(|range| &text[range]).zip(0..) {
                let (first, end) = encoding.word_to_tokens(index, 0).unwrap();
                let expected = encoding.get_ids()[first..end].iter().take(MAX_WORD_PIECES);
                let found = vocabulary.encode(word).pieces;
                let found = found.iter().map(|&id| u32::from(id));
                assert!(found.eq(expected.copied()), "{word:?} in {text:?}");

                // Our word also holds the marks after its last letter, which BERT drops.
                let (start, end) = encoding.word_to_chars(index, 0).unwrap();
                let marks = ['\u{301}', '\u{FE0F}', '🏽'];
                assert_eq!(
                    word.trim_end_matches(marks),
                    spaced[start..end].trim_end_matches(marks)
                );
            }
        }
    }
}
