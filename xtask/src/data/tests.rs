use super::*;
use std::collections::BTreeSet;
use std::fs;
use std::io::{Cursor, Write};
use tempfile::TempDir;
use toml::{Table, Value};
use zip::{ZipWriter, write::SimpleFileOptions};

/// The checksum is that of "abc".
const LETTERS: &str = r#"
    [[source]]
    name = "Letters"
    repository = "owner/letters"
    commit = "1"
    remote = "far"
    local = "near"
    parts = ["a.txt", "bc.txt"]
    files."abc.txt.gz" = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
"#;

fn fetching(folder: &TempDir) -> Arguments {
    Arguments {
        from: None,
        research: false,
        brewster: false,
        into: folder.path().join("data"),
        mirror: Some(format!("file://{}", folder.path().display())),
    }
}

fn copying(folder: &TempDir) -> Arguments {
    Arguments {
        from: Some(folder.path().join("data")),
        into: folder.path().join("copy"),
        mirror: None,
        ..fetching(folder)
    }
}

fn stored(arguments: &Arguments, file: &str) -> String {
    String::from_utf8(read_plain(&arguments.into.join(file)).unwrap()).unwrap()
}

fn letters(second_part: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let remote = folder.path().join("owner/letters/1/far");
    store(&remote.join("a.txt"), b"a").unwrap();
    store(&remote.join("bc.txt"), second_part.as_bytes()).unwrap();
    folder
}

#[test]
fn parts_are_fetched_joined_and_then_copied_from_a_folder() {
    let folder = letters("bc");
    fill(LETTERS, &fetching(&folder)).unwrap();
    fill(LETTERS, &copying(&folder)).unwrap();
    assert_eq!(stored(&copying(&folder), "near/abc.txt.gz"), "abc");
}

#[test]
fn a_file_with_another_checksum_is_not_stored() {
    let folder = letters("bx");
    let error = fill(LETTERS, &fetching(&folder)).unwrap_err().to_string();
    assert!(
        error.contains("abc.txt.gz of Letters has SHA-256"),
        "{error}"
    );
    assert!(!fetching(&folder).into.exists());
}

/// Labels of version 1, for the first three sentences of `REVIEWS`.
const LABELS: &str = "tagtone-labels 1
78ea696e15836f13\ttrain\t19-23 3-11 - food soup cold\t15-19 _ 0 overall okay overall
44659b4a68a2ad40\tdev
80f9e97acaf56d2e\theld-out
";
const REVIEWS: &[u8] =
    b"1\tThe caf\xe9 soup &amp; tea  were cold . We sat down. Thank you. Lovely view!\n\
      2\tLovely view! Bad. Ask XX about it. Ring 555-0100 now. Slow service.\n";

/// Makes a mirror of one repository, and fetches its reviews in the hope of these sentences.
fn fetch_cafes(folder: &TempDir, labels: &str, option: &str, hoped: &[&str]) -> Result<String> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in [("top/reviews/a", REVIEWS), ("top/notes", b"0\tNo review.")] {
        archive.start_file(name, SimpleFileOptions::default())?;
        archive.write_all(bytes)?;
    }
    let archive = archive.finish()?.into_inner();
    store(&folder.path().join("owner/cafes/1.zip"), &archive)?;
    store(&folder.path().join("cafes.tsv"), labels.as_bytes())?;
    let manifest = format!(
        r#"
        [[text]]
        name = "cafes"
        sha256 = "{}"
        tokenised = true
        without = ["XX"]
        {option}

        [[text.fetched]]
        repository = "owner/cafes"
        commit = "1"
        members = "*/reviews/*"
        encoding = "windows-1252"
        reader.tabs.skip = 1
        "#,
        sha256((hoped.join("\n") + "\n").as_bytes())
    );
    fill_texts(&manifest, folder.path(), &fetching(folder))?;
    Ok(manifest)
}

/// In order of key.
const SENTENCES: [&str; 4] = [
    "We sat down.",
    "Lovely view!",
    "The café soup & tea were cold.",
    "Slow service.",
];

#[test]
fn reviews_become_sentences_and_meet_their_labels() {
    let folder = tempfile::tempdir().unwrap();
    let manifest = fetch_cafes(&folder, LABELS, "", &SENTENCES).unwrap();
    fill_texts(&manifest, folder.path(), &copying(&folder)).unwrap();
    for arguments in [fetching(&folder), copying(&folder)] {
        let text = stored(&arguments, "open/text/cafes.txt.gz");
        assert_eq!(Vec::from_iter(text.lines()), SENTENCES);
        let record = |file| serde_json::from_str::<serde_json::Value>(&stored(&arguments, file));
        assert_eq!(
            record("open/labelled/train.jsonl.gz").unwrap(),
            serde_json::json!({
                "source": "cafes",
                "text": "The café soup & tea were cold.",
                "opinions": [
                    {"term": "cold", "start": 25, "end": 29, "polarity": "negative",
                     "topic": "food", "theme": "soup cold",
                     "aspect": {"term": "café soup", "start": 4, "end": 13}},
                    {"term": "were", "start": 20, "end": 24, "polarity": "neutral",
                     "topic": "overall", "theme": "okay overall", "aspect": null},
                ],
            })
        );
        assert_eq!(
            record("open/labelled/dev.jsonl.gz").unwrap(),
            serde_json::json!({"source": "cafes", "text": "We sat down.", "opinions": []})
        );
    }
}

#[test]
fn a_sample_has_every_labelled_sentence_and_then_the_lowest_keys() {
    let folder = tempfile::tempdir().unwrap();
    let sample = [
        "We sat down.",
        "Lovely view!",
        "The café soup & tea were cold.",
    ];
    fetch_cafes(&folder, LABELS, "sample = 3", &sample).unwrap();
}

#[test]
fn a_bad_label_is_an_error_at_its_line() {
    for (right, wrong, cause) in [
        ("labels 1", "labels 2", ":1: the first line is not"),
        ("19-23", "19-25", ":2: 19-25 is not in the sentence"),
        ("19-23", "19", ":2: 19 is not a range"),
        (" - food", " ? food", ":2: ? is not +, - or 0"),
        ("\tdev", "\ttest", ":3: test is not train, dev or held-out"),
        (
            "44659b4a68a2ad40",
            "78ea696e15836f13",
            ":3: line 2 has the same key",
        ),
        (
            "44659b4a68a2ad40",
            "1",
            ":3: no sentence of cafes has the key",
        ),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let error = fetch_cafes(&folder, &LABELS.replace(right, wrong), "", &SENTENCES);
        let error = format!("{:#}", error.unwrap_err());
        assert!(error.contains(&format!("cafes.tsv{cause}")), "{error}");
        assert!(!fetching(&folder).into.join("open/labelled").exists());
    }
}

#[test]
fn the_manifests_and_our_labels_can_be_read() {
    for manifest in [include_str!("research.toml"), include_str!("brewster.toml")] {
        toml::from_str::<Sources>(manifest).unwrap();
    }
    for text in open_texts() {
        let path = shell::root().join(format!("models/data/open/{}.tsv", text.name));
        assert!(Labels::read(&path).unwrap().count() > 0, "{}", text.name);
    }
}

fn open_texts() -> Vec<Text> {
    let texts = toml::from_str::<Texts>(include_str!("texts.toml"));
    texts.unwrap().text
}

/// The data folder's files that a part of a recipe cannot do without.
fn needed(part: &Value) -> Vec<PathBuf> {
    match part {
        Value::Table(table) if table.get("optional") == Some(&true.into()) => Vec::new(),
        Value::Table(table) => table.values().flat_map(needed).collect(),
        Value::Array(values) => values.iter().flat_map(needed).collect(),
        Value::String(path) if path.starts_with('.') => Vec::new(),
        Value::String(path) if path.ends_with(".txt") || path.ends_with(".gz") => vec![path.into()],
        _ => Vec::new(),
    }
}

#[test]
fn the_default_recipe_needs_only_files_that_come_with_no_option() {
    let sources = toml::from_str::<Sources>(include_str!("sources.toml")).unwrap();
    let fetched: BTreeSet<_> = (sources.source.iter())
        .flat_map(|source| source.files.keys().map(|file| source.local.join(file)))
        .chain(open_texts().iter().map(Text::file))
        .chain(Split::ALL.map(Split::file))
        .collect();
    let read = |name: &str| {
        let content = fs::read_to_string(shell::root().join("models/recipes").join(name));
        Value::Table(content.unwrap().parse::<Table>().unwrap())
    };
    let recipe = read("default.toml");
    let mut files = needed(&recipe);
    for name in recipe
        .get("include")
        .iter()
        .flat_map(|names| names.as_array().unwrap())
    {
        files.extend(needed(&read(name.as_str().unwrap())));
    }
    assert!(!files.is_empty());
    files.retain(|file| !fetched.contains(file));
    assert!(files.is_empty(), "{files:#?}");
}
