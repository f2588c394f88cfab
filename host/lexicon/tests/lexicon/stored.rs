//! Version 1 of the lexicon and of the profile must stay readable.

use tagtone_lexicon::profile::SHIPPED;
use tagtone_lexicon::{Lexicon, Profile, Reader, Source};

use crate::conll;

const LEXICON: &str = include_str!("../fixtures/lexicon-1.tsv");
const PROFILE: &str = include_str!("../fixtures/profile-1.toml");

fn read_lexicon(text: &str) -> Result<Lexicon, String> {
    let mut lexicon = Lexicon::default();
    lexicon
        .read(&Source::new("stored", text))
        .map_err(|error| error.to_string())?;
    Ok(lexicon)
}

#[test]
fn a_stored_lexicon_is_read_and_written_back() {
    let lexicon = read_lexicon(LEXICON).unwrap();
    assert_eq!(lexicon.get("run").unwrap()[r"VB\NN"], 3);
    let mut written = Vec::new();
    lexicon.write(&mut written).unwrap();
    assert_eq!(String::from_utf8(written).unwrap(), LEXICON);
}

#[test]
fn a_faulty_lexicon_is_refused() {
    let refusal = |from, to| read_lexicon(&LEXICON.replace(from, to)).unwrap_err();
    assert!(refusal("lexicon 1", "lexicon 2").starts_with("stored:1: the lexicon has version `2`"));
    assert!(refusal("\t3", "\tmany").starts_with("stored:5: expected a count"));
}

#[test]
fn a_stored_profile_decides_the_categories() {
    let profile = Profile::read(&Source::new("stored", PROFILE)).unwrap();
    let tree = conll("cats Npl 2 who | purr Vpres 0 top | loudly Npl 2 how | ! Mark 2 stop");
    let mut reader = Reader {
        profile: Some(profile),
        ..Reader::default()
    };
    let words = reader
        .tagged(&Source::new("test", &tree))
        .unwrap()
        .remove(0);
    let words: Vec<_> = words
        .iter()
        .map(|word| format!("{} {}", word.pos, word.category))
        .collect();
    assert_eq!(words, ["Npl NN", r"Vpres VB\NN", r"Adv VB\VB", "Mark ."]);
}

#[test]
fn a_faulty_profile_is_refused() {
    let refusal = |from, to| {
        Profile::read(&Source::new("stored", &PROFILE.replace(from, to)))
            .unwrap_err()
            .to_string()
    };
    assert!(refusal("version = 1", "version = 2").contains("has version 2"));
    assert!(refusal("\"money\"", "\"monkey\"").starts_with("stored:3: unknown variant `monkey`"));
    assert!(refusal("[\"how\"]", "[\"who\"]").contains("listed twice"));
}

#[test]
fn every_shipped_profile_is_valid() {
    for (name, text) in SHIPPED {
        assert_eq!(
            Profile::read(&Source::new(name, text)).unwrap().name(),
            name
        );
    }
}
