//! Splitting a review as the treebanks split their text.

use tagtone_core::text::Rules;

/// The study's stored results were made with these.
const RULES: Rules = Rules::V1;

/// The sentences of a review, as words in lower case. Clitics are words: `do`, `n't`, `'s`.
pub fn tokenize(review: &str) -> Vec<Vec<String>> {
    let sentences = review
        .lines()
        .flat_map(|line| RULES.sentences(line).map(|range| &line[range]));
    sentences.map(words).collect()
}

fn words(sentence: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    for range in RULES.words(sentence) {
        let word = sentence[range.clone()].to_lowercase();
        let follows_apostrophe = sentence[..range.start].ends_with(['\'', '’']);
        match (&mut words[..], word.as_str()) {
            ([.., verb, last], "t")
                if follows_apostrophe && verb.len() > 1 && verb.ends_with('n') =>
            {
                verb.pop();
                *last = "n't".into();
            }
            ([_, .., last], "s" | "re" | "ve" | "ll" | "d" | "m") if follows_apostrophe => {
                *last = format!("'{word}");
            }
            _ => words.push(word),
        }
    }
    words
}

#[cfg(test)]
mod tests {
    #[test]
    fn clitics_are_split_as_in_a_treebank() {
        let sentences = super::tokenize("I don't care. It's 'bad'\nso dull");
        let sentences: Vec<String> = sentences.iter().map(|words| words.join(" ")).collect();
        assert_eq!(sentences, ["i do n't care .", "it 's ' bad '", "so dull"]);
    }
}
