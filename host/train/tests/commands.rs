//! The trainer's commands, as a user runs them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../..")
        .join(path)
}

fn quick_files() -> String {
    let folder = in_repository("models/recipes/quick");
    folder.to_string_lossy().replace('\\', "/")
}

/// A recipe's text, with paths that hold from any folder.
fn movable(recipe: &str) -> String {
    let text = fs::read_to_string(in_repository("models/recipes").join(recipe));
    text.unwrap().replace("./quick", &quick_files())
}

/// Whether it succeeded, its output and its messages.
fn trainer(arguments: &str, folder: &Path) -> (bool, String, String) {
    let expand = |argument: &str| {
        argument
            .strip_prefix('@')
            .map_or(argument.into(), in_repository)
    };
    let (mut command, arguments) = match arguments.strip_prefix("tian ") {
        Some(rest) => (Command::new(env!("CARGO_BIN_EXE_tagtone-tian")), rest),
        None => (Command::new(env!("CARGO_BIN_EXE_tagtone-train")), arguments),
    };
    command
        .args(arguments.split(' ').map(expand))
        .args(["--threads", "1", "--precision", "f32"]);
    let output = command.current_dir(folder).output().unwrap();
    let [printed, messages] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.success(), printed, messages)
}

/// A number in the first row of this name after `heading`.
fn cell(report: &str, heading: &str, row: &str, column: usize) -> f64 {
    let section = report.split_once(heading).unwrap().1;
    let row = section
        .lines()
        .find(|line| line.starts_with(&format!("| {row} |")))
        .unwrap();
    row.split('|').nth(column).unwrap().trim().parse().unwrap()
}

fn f1(report: &str, heading: &str, row: &str) -> f64 {
    cell(report, heading, row, 5)
}

/// The F1 of triplets and of topics, in the first table of opinions.
fn opinion_f1(report: &str, row: &str) -> [f64; 2] {
    [3, 7].map(|column| cell(report, "Triplets", row, column))
}

/// The percentage of opinions that are nearest their own name, in the first line that starts so.
fn themes_right(report: &str, start: &str) -> f64 {
    let rest = report.split_once(start).unwrap().1;
    rest.split_once('%').unwrap().0.parse().unwrap()
}

const QUICK: &str = "train --recipe @models/recipes/quick.toml";

#[test]
fn the_quick_recipe_learns_and_is_then_cached() {
    let folder = tempfile::tempdir().unwrap();
    let command = format!("{QUICK} --corpus @models/recipes/quick/reviews.txt");
    let (succeeded, _, messages) = trainer(&command, folder.path());
    assert!(succeeded, "{messages}");
    for stage in [
        "supertagger: step",
        "teacher: step",
        "labels-quick-2: shard",
        "quick-1: step",
        "quick-2: step",
    ] {
        assert!(messages.contains(stage), "{stage} in {messages}");
    }
    let report = fs::read_to_string(folder.path().join("runs/report.md")).unwrap();
    assert!(
        f1(&report, "## teacher, test", "made-up") > 70.0,
        "{report}"
    );
    assert!(f1(&report, "## quick, test", "made-up") > 80.0, "{report}");
    assert!(opinion_f1(&report, "made-up")[0] > 75.0, "{report}");
    assert!(
        themes_right(&report, "Themes of made-up: ") > 70.0,
        "{report}"
    );

    let (succeeded, printed, messages) = trainer(&command, folder.path());
    assert!(
        succeeded && !messages.contains(": step") && !messages.contains(": shard"),
        "{messages}"
    );
    assert_eq!(printed, report);

    // Its adapters stand in for the teacher's training.
    let recipe = movable("quick.toml")
        .replace(
            "[teacher]",
            "[teacher]\nstart = \"./runs/teacher.safetensors\"",
        )
        .replace("sentences = 8000", "sentences = 0");
    fs::write(folder.path().join("again.toml"), recipe).unwrap();
    let (succeeded, printed, messages) =
        trainer("train --recipe again.toml --stage teacher", folder.path());
    assert!(succeeded && !messages.contains(": step"), "{messages}");
    assert!(opinion_f1(&printed, "made-up")[0] > 60.0, "{printed}");
}

#[test]
fn a_teacher_gives_no_aspects_if_only_patterns_taught_it_those() {
    let folder = tempfile::tempdir().unwrap();
    let recipe = movable("quick.toml")
        .replace(r#"["aspects", "opinions"]"#, r#"["opinions"]"#)
        .replace("sentences = 8000", "sentences = 200")
        .replace("supertag_weight = 0.02", "supertag_weight = 0")
        + "[sets.patterns]\nlabels = [\"aspects\", \"opinions\"]\npatterns = 50\n";
    fs::write(folder.path().join("own.toml"), recipe).unwrap();
    let (succeeded, printed, messages) =
        trainer("train --recipe own.toml --stage teacher", folder.path());
    assert!(succeeded, "{messages}");
    assert!(
        printed.contains("Triplets") && !printed.contains("spans alone"),
        "{printed}"
    );
}

#[test]
fn a_scaled_recipe_takes_that_share_of_the_steps() {
    let folder = tempfile::tempdir().unwrap();
    let [tenth, fifth] = [0.1, 0.2].map(|scale| {
        let command = format!("{QUICK} --stage quick-1 --scale {scale}");
        let (succeeded, _, messages) = trainer(&command, folder.path());
        assert!(succeeded, "{messages}");
        let steps = messages.split_once("quick-1: step ").unwrap().1;
        steps.split(' ').next().unwrap().parse::<f64>().unwrap()
    });
    assert!((1.7..2.3).contains(&(fifth / tenth)), "{tenth} {fifth}");
}

#[test]
fn a_round_without_soft_labels_trains_on_the_labelled_sets_alone() {
    let folder = tempfile::tempdir().unwrap();
    let (succeeded, printed, messages) =
        trainer(&format!("{QUICK} --stage quick-1"), folder.path());
    assert!(succeeded && !messages.contains("teacher"), "{messages}");
    assert!(f1(&printed, "## quick-1", "made-up") > 50.0, "{printed}");
    // The commoner topic alone would score about 60.
    assert!(opinion_f1(&printed, "made-up")[1] > 70.0, "{printed}");
    assert!(!printed.contains("test split"));
}

#[test]
fn finetuning_raises_f1_on_the_part_held_back() {
    let folder = tempfile::tempdir().unwrap();
    let command = "finetune @models/recipes/quick/train.jsonl --model @tests/fixtures/format-1/toy.tagtone --epochs 40 --rate 0.02 -o own.tagtone";
    let (succeeded, printed, messages) = trainer(command, folder.path());
    assert!(
        succeeded && messages.contains("holding back 24"),
        "{messages}"
    );
    assert!(
        f1(&printed, "Set", "after") > f1(&printed, "Set", "before") + 20.0,
        "{printed}"
    );
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn finetuning_learns_opinions_under_the_users_own_topics() {
    let folder = tempfile::tempdir().unwrap();
    let lines = fs::read_to_string(in_repository("models/recipes/quick/train.jsonl")).unwrap();
    fs::write(
        folder.path().join("own.jsonl"),
        lines.replace("\"other\"", "\"kit\""),
    )
    .unwrap();
    let command = "finetune own.jsonl -o own.tagtone";
    let (succeeded, printed, messages) = trainer(command, folder.path());
    assert!(
        succeeded && messages.contains("new topics: kit"),
        "{messages}"
    );
    let [[_, before], [triplets, topics]] =
        ["before", "after"].map(|row| opinion_f1(&printed, row));
    assert!(triplets > 80.0 && topics > before + 20.0, "{printed}");
    let bytes = fs::read(folder.path().join("own.tagtone")).unwrap();
    let blob = tagtone_core::Blob::parse(&bytes).unwrap();
    let topics = Vec::from_iter(blob.topics().iter());
    assert!(topics.contains(&"refunds") && topics.ends_with(&["kit"]));
}

#[test]
fn finetuning_keeps_the_theme_head_and_learns_the_users_own_themes() {
    let folder = tempfile::tempdir().unwrap();
    let lines = fs::read_to_string(in_repository("models/recipes/quick/train.jsonl")).unwrap();
    // No model would guess these names.
    let lines = lines
        .replace("\"soup ", "\"wifi ")
        .replace("\"bed ", "\"menu ");
    fs::write(folder.path().join("own.jsonl"), lines).unwrap();
    let (succeeded, printed, messages) = trainer(
        "finetune own.jsonl --model @models/open/small.tagtone --epochs 50 --rate 0.0005 -o own.tagtone",
        folder.path(),
    );
    assert!(succeeded, "{messages}");
    let [before, after] =
        ["Themes before: ", "Themes after: "].map(|line| themes_right(&printed, line));
    assert!(before < 50.0 && after > 80.0, "{printed}");
    let bytes = fs::read(folder.path().join("own.tagtone")).unwrap();
    assert!(tagtone_core::Blob::parse(&bytes).unwrap().has_themes());
}

#[test]
fn a_grid_with_a_missing_encoder_trains_nothing() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("empty")).unwrap();
    let grid = movable("tian-quick.toml").replace(&format!("{}/xlnet", quick_files()), "empty");
    fs::write(folder.path().join("grid.toml"), grid).unwrap();
    let (succeeded, _, messages) = trainer("tian --grid grid.toml", folder.path());
    assert!(
        !succeeded && messages.contains("encoder empty") && !messages.contains(": step"),
        "{messages}"
    );
}

#[test]
fn finetuning_learns_the_users_own_supertags() {
    let folder = tempfile::tempdir().unwrap();
    let sentence = |term| format!("great\tO\tADJ/X\n{term}\tB-POS\tX\n\n");
    fs::write(
        folder.path().join("own.tsv"),
        ["pizza", "staff", "screen", "battery", "cafe"]
            .map(sentence)
            .concat(),
    )
    .unwrap();
    let (succeeded, printed, messages) = trainer(
        "finetune own.tsv --model @tests/fixtures/format-1/toy.tagtone --epochs 900 --rate 0.02 -o own.tagtone",
        folder.path(),
    );
    assert!(succeeded, "{messages}");
    assert!(
        printed.contains("Supertags right: 0.0% before, 100.0% after"),
        "{printed}"
    );
}

#[test]
fn a_span_that_misses_its_text_is_named_and_the_old_model_stays() {
    let folder = tempfile::tempdir().unwrap();
    let line = |start| {
        format!(
            r#"{{"text":"Good tea","aspects":[{{"term":"tea","start":{start},"end":8,"polarity":"positive"}}]}}"#
        )
    };
    fs::write(folder.path().join("own.jsonl"), [5, 2].map(line).join("\n")).unwrap();
    fs::write(folder.path().join("own.tagtone"), "old").unwrap();
    let (succeeded, _, messages) = trainer("finetune own.jsonl -o own.tagtone", folder.path());
    assert!(!succeeded && messages.contains("own.jsonl:2"), "{messages}");
    assert_eq!(fs::read(folder.path().join("own.tagtone")).unwrap(), b"old");
}

#[test]
fn a_table_of_meanings_follows_its_encoder() {
    let folder = tempfile::tempdir().unwrap();
    let command = "meanings --corpus @models/recipes/quick/reviews.txt --encoder @models/recipes/quick/bert -o table.bin";
    let (succeeded, printed, messages) = trainer(command, folder.path());
    assert!(succeeded, "{messages}");
    let cosine: f64 = printed.split_whitespace().last().unwrap().parse().unwrap();
    assert!(cosine > 0.5, "{printed}");
    let bytes = fs::read(folder.path().join("table.bin")).unwrap();
    assert!(tagtone_meanings::Table::parse(&bytes).is_some());
}

#[test]
fn a_dictionary_from_english_gives_each_word_itself() {
    let folder = tempfile::tempdir().unwrap();
    let text = "@models/recipes/quick/reviews.txt";
    let command = format!(
        "dictionary --corpus {text} --english {text} --encoder @models/recipes/quick/bert -o words.txt"
    );
    let (succeeded, _, messages) = trainer(&command, folder.path());
    assert!(succeeded, "{messages}");
    let stored = fs::read_to_string(folder.path().join("words.txt")).unwrap();
    let dictionary = tagtone_meanings::Dictionary::parse(&stored).unwrap();
    assert_eq!(
        dictionary.translate("Soup, a coffee"),
        ["soup", "a", "coffee"]
    );
}

#[test]
fn every_system_of_the_paper_learns_and_a_grid_goes_on_where_it_stopped() {
    let folder = tempfile::tempdir().unwrap();
    let command = "tian --grid @models/recipes/tian-quick.toml";
    let (succeeded, printed, messages) =
        trainer(&format!("{command} --systems base"), folder.path());
    assert!(
        succeeded && messages.contains("3 of the grid's 11 runs"),
        "{messages}"
    );
    assert!(printed.contains("| bert | Full |  |  |  |  |"), "{printed}");

    let (succeeded, printed, messages) = trainer(command, folder.path());
    assert!(
        succeeded && messages.contains("11 of the grid's 11 runs") && !messages.contains("-base-1"),
        "{messages}"
    );
    let scores = messages
        .lines()
        .filter_map(|line| line.split_once("development F1 "));
    let scores: Vec<f64> = scores.map(|(_, f1)| f1.parse().unwrap()).collect();
    assert!(
        scores.len() == 8 && scores.iter().all(|&f1| f1 > 30.0),
        "{messages}"
    );
    assert!(
        printed.contains("| xlnet | FOLDS | Full | 1 | 50 |"),
        "{printed}"
    );
    let stopped = fs::read(
        folder
            .path()
            .join("runs/tian-quick/xlnet-folds1-full-1.json"),
    );
    let stopped: serde_json::Value = serde_json::from_slice(&stopped.unwrap()).unwrap();
    let epochs = stopped["dev_f1_by_epoch"].as_array().unwrap().iter();
    let best = epochs.filter_map(|f1| f1.as_f64()).fold(0.0, f64::max);
    assert_eq!(stopped["dev_f1"], best);
    let sentences: Vec<[u64; 3]> = serde_json::from_value(stopped["test"].clone()).unwrap();
    let [found, right] = [1, 2].map(|index| sentences.iter().map(|counts| counts[index]).sum());
    assert!((right..=found).contains(&stopped["right_spans"].as_u64().unwrap()));

    let figure = fs::read_to_string(folder.path().join("runs/tian-quick/figure-3.svg")).unwrap();
    assert!(figure.contains("xlnet, FOLDS"));
    trainer(&format!("{command} --tables-only"), folder.path());
    assert!(
        fs::read_to_string(folder.path().join("runs/tian-quick/figure-3.svg")).unwrap() == figure
    );
}
