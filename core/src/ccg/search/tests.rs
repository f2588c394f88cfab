use std::vec;
use std::vec::Vec;

use fastrand::Rng;

use super::*;
use crate::ccg::Chart;

const CATEGORIES: [Category; 12] = [
    category!("NP"),
    category!("N"),
    category!("NP[nb]/N"),
    category!("N/N"),
    category!(r"S[dcl]\NP"),
    category!(r"(S[dcl]\NP)/NP"),
    category!(r"(S\NP)\(S\NP)"),
    category!(r"(NP\NP)/(S[dcl]/NP)"),
    category!(r"S[ng]\NP"),
    category!("conj"),
    category!(","),
    category!("NP[conj]"),
];

fn leaves<'d>(node: Derivation<'d>) -> Vec<Category<'d>> {
    match node.rule() {
        None => vec![node.category()],
        Some(_) => node.children().flat_map(leaves).collect(),
    }
}

/// In nats.
fn cost(root: Derivation<'_>, words: &[&[Candidate<'_>]]) -> f32 {
    let tags = leaves(root)
        .into_iter()
        .zip(words)
        .map(|(leaf, candidates)| {
            let chosen = candidates
                .iter()
                .filter(|candidate| candidate.category == leaf);
            -chosen
                .map(|candidate| candidate.probability)
                .fold(0.0, f32::max)
                .ln()
        });
    tags.sum::<f32>() + root.cost() as f32 * f32::from(RULE_STEPS) / STEPS_A_NAT
}

#[test]
#[cfg_attr(miri, ignore = "too slow")]
fn it_finds_what_a_chart_for_every_choice_of_categories_finds() {
    let (rng, grammar) = (&mut Rng::with_seed(1), Grammar::default());
    let mut memory = vec![0x01; Search::memory_size(3000) + 1];
    let mut search = Search::new(grammar, 3000, &mut memory[1..]).unwrap();
    let (items, mut derived) = (&mut vec![Item::EMPTY; 600], 0);
    for case in 0..300 {
        let mut candidate = || Candidate {
            category: CATEGORIES[rng.usize(..CATEGORIES.len())],
            probability: 0.01 + rng.f32(),
        };
        let words = Vec::from_iter((0..1 + case % 5).map(|_| [candidate(), candidate()]));
        let words = Vec::from_iter(words.iter().map(|word| &word[..]));
        let goal = (case % 3 == 0).then_some(category!("S"));
        let exhaustive = (0..1 << words.len()).filter_map(|choice| {
            let chosen = words
                .iter()
                .enumerate()
                .map(|(place, word)| word[choice >> place & 1].category);
            let chart = Chart::parse(grammar, &Vec::from_iter(chosen), items).unwrap();
            let roots = chart
                .derivations()
                .filter(|root| is_goal((root.category(), root.status()), goal));
            roots.map(|root| cost(root, &words)).min_by(f32::total_cmp)
        });
        let expected = exhaustive.min_by(f32::total_cmp);
        let found = search
            .best(&words, goal, &mut items[..6 * words.len()])
            .unwrap()
            .map(|root| cost(root, &words));
        assert_eq!(found.is_some(), expected.is_some(), "{words:?}");
        assert!(
            found
                .zip(expected)
                .is_none_or(|(found, expected)| (found - expected).abs() < 0.03),
            "{words:?}"
        );
        derived += usize::from(found.is_some());
    }
    assert!(derived > 80, "{derived}");
}

#[test]
fn too_little_memory_and_odd_probabilities_are_no_panic() {
    let word = |probability| {
        [
            Candidate {
                category: category!("N/N"),
                probability,
            },
            Candidate {
                category: category!("N"),
                probability: 0.5,
            },
        ]
    };
    assert!(Search::new(Grammar::default(), 9, &mut [0; 100]).is_err());
    let items = &mut [Item::EMPTY; 30];
    for phrases in [0, 9, 900] {
        let mut memory = vec![0; Search::memory_size(phrases)];
        let mut search = Search::new(Grammar::default(), phrases, &mut memory).unwrap();
        let mut run = |words: &[&[Candidate<'_>]], room: usize| {
            search
                .best(words, None, &mut items[..room])
                .map(|root| root.is_some())
        };
        let enough = |answer| {
            if phrases == 900 {
                Ok(answer)
            } else {
                Err(ChartError::OutOfMemory)
            }
        };
        assert_eq!(run(&[&word(f32::INFINITY)[..]; 5], 30), enough(true));
        assert_eq!(run(&[&word(1e-44)[..]; 5], 3), Err(ChartError::OutOfMemory));
        assert_eq!(run(&[&word(f32::NAN)[..]; 5], 30), enough(false));
        assert_eq!(run(&[], 30), Ok(false));
        assert_eq!(run(&[&word(0.5)[..]; 251], 30), Err(ChartError::TooLong));
    }
}
