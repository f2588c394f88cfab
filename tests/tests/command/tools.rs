//! `bench`, `completions` and `supertag`.

use tagtone_tests::Sandbox;

#[test]
fn bench_names_the_kernel_and_counts_sentences() {
    let sandbox = Sandbox::default();
    sandbox.write("in.txt", "Great pizza. Rude staff.\nThe screen");
    let arguments = "bench in.txt --model toy.tagtone --seconds 0 --kernel portable --format jsonl";
    let result = &sandbox.run(arguments).json()[0];
    assert_eq!(result["kernel"], "portable");
    assert_eq!(result["sentences"], 3);
    sandbox.write("in.txt", "");
    sandbox.run(arguments).assert_refused(&["no sentence"]);
}

#[test]
fn completions_know_the_subcommands_and_their_options() {
    for shell in ["bash", "zsh", "fish"] {
        let run = Sandbox::default().run(&format!("completions {shell}"));
        assert!(
            run.text().contains("report") && run.out.contains("date-order"),
            "{shell}"
        );
    }
}

#[test]
fn supertag_gives_each_word_a_category() {
    let run = Sandbox::default().run_on_text("supertag --model toy.tagtone", "The wi-fi is great.");
    let tagged: Vec<_> = run
        .text()
        .split_whitespace()
        .map(|word| word.split_once('|').unwrap())
        .collect();
    assert!(
        tagged
            .iter()
            .map(|word| word.0)
            .eq(["The", "wi", "-", "fi", "is", "great", "."])
    );
    assert!(
        tagged
            .iter()
            .all(|word| ["N", "NP/N", "S\\NP"].contains(&word.1))
    );
}

#[test]
fn supertag_gives_each_sentence_its_words_likeliest_categories() {
    let arguments = "supertag --model toy.tagtone --sentences --best 5";
    let sentences = Sandbox::default()
        .run_on_text(arguments, "It isn't great. The pizza is.")
        .json();
    assert_eq!(
        (sentences.len(), &sentences[0]["words"][2]["word"]),
        (2, &"n't".into())
    );
    let supertags = sentences[1]["words"][1]["supertags"].as_array().unwrap();
    let chances = Vec::from_iter(
        supertags
            .iter()
            .map(|supertag| supertag["probability"].as_f64().unwrap()),
    );
    assert!(
        chances.len() == 3 && chances.is_sorted_by(|a, b| a >= b),
        "{chances:?}"
    );
    assert!((chances.iter().sum::<f64>() - 1.0).abs() < 1e-4);
}
