//! Theme vectors through the `tagtone` library, and the head as `model info` shows it.

use tagtone::{Error, Model, Settings};
use tagtone_tests::{Sandbox, TOY, TOY_THEMES, random_opinion_blob, random_theme_blob};

#[test]
fn each_opinion_and_phrase_has_a_unit_vector_only_when_asked() {
    let model = Model::from_bytes(random_theme_blob(TOY, 1), Settings::default()).unwrap();
    let reviews = crate::reviews(20);
    let texts = || reviews.iter().map(String::as_str);
    let mut themes = model.phrase_themes(["rude pizza", "great screen"]).unwrap();
    assert_ne!(themes[0], themes[1]);
    let answers = model.answer_with_themes(texts()).unwrap();
    for (answer, plain) in answers.into_iter().zip(model.answer_batch(texts())) {
        assert_eq!(
            (answer.themes.len(), plain.themes.len()),
            (plain.opinions.len(), 0)
        );
        assert_eq!(answer.opinions, plain.opinions);
        themes.extend(answer.themes);
    }
    assert!(themes.len() > 2);
    for theme in themes {
        let length: f32 = theme.iter().map(|number| number * number).sum();
        assert!(theme.len() == TOY_THEMES.width && (length - 1.0).abs() < 1e-4);
    }
}

#[test]
fn a_model_with_no_theme_head_says_so() {
    let model = Model::from_bytes(random_opinion_blob(TOY, 1), Settings::default()).unwrap();
    assert!(matches!(
        model.answer_with_themes(["pizza"]),
        Err(Error::NoThemes(_))
    ));
    assert!(matches!(
        model.phrase_themes(["pizza"]),
        Err(Error::NoThemes(_))
    ));
}

#[test]
fn model_info_shows_the_head() {
    let sandbox = Sandbox::default();
    sandbox.write("themes.tagtone", random_theme_blob(TOY, 1));
    let themes = |name| {
        sandbox
            .run(&format!("model info {name}.tagtone --format jsonl"))
            .json()[0]["themes"]
            .clone()
    };
    assert!(themes("themes")["width"] == TOY_THEMES.width && themes("toy").is_null());
    assert!(
        sandbox
            .run("model info themes.tagtone")
            .text()
            .contains("35 numbers, alike from a cosine of 0.6\n")
    );
}
