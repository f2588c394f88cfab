use std::format;
use std::string::{String, ToString};
use std::vec;
use std::vec::Vec;

use fastrand::Rng;

use super::*;
use crate::category;

fn parse(text: &str) -> CategoryBuf {
    CategoryBuf::parse(text).unwrap_or_else(|error| panic!("{text}: {error}"))
}

/// Every result of two neighbours, as `rule category`.
fn combined(grammar: Grammar, left: &str, right: &str) -> Vec<String> {
    let mut found = Vec::new();
    grammar.combine(
        parse(left).as_category(),
        parse(right).as_category(),
        |rule, made| {
            found.push(format!("{rule} {made}"));
        },
    );
    found
}

fn bracketed(node: Derivation) -> String {
    let children: Vec<_> = node.children().map(bracketed).collect();
    match node.rule() {
        Some(rule) => format!("[{rule} {}]", children.join(" ")),
        None => node.span().start.to_string(),
    }
}

/// The best derivation's category and shape.
fn derive(grammar: Grammar, sequence: &str) -> Result<Option<String>, ChartError> {
    let parsed: Vec<_> = sequence.split_whitespace().map(parse).collect();
    let words: Vec<_> = parsed.iter().map(CategoryBuf::as_category).collect();
    let mut memory = vec![Item::EMPTY; 2000];
    let chart = Chart::parse(grammar, &words, &mut memory)?;
    Ok(chart
        .best()
        .map(|root| format!("{} {}", root.category(), bracketed(root))))
}

fn random_category(random: &mut Rng, depth: usize) -> String {
    const ATOMS: [&str; 12] = [
        "S", "S[dcl]", "NP", "NP[nb]", "N", "PP", "conj", "PRP$", ",", ":", "-LRB-", "``",
    ];
    if depth == 0 || random.u8(..4) == 0 {
        return ATOMS[random.usize(..ATOMS.len())].into();
    }
    let [result, argument] = [(); 2].map(|()| match random_category(random, depth - 1) {
        inner if inner.contains(['/', '\\']) => format!("({inner})"),
        atom => atom,
    });
    format!(
        "{result}{}{argument}",
        if random.bool() { '/' } else { '\\' }
    )
}

#[test]
fn every_notation_comes_to_one_canonical_form() {
    for (text, canonical) in [
        (r"(S[dcl]\NP)/NP", r"(S[dcl]\NP)/NP"),
        (r"(s:dcl\np)/np", r"(S[dcl]\NP)/NP"),
        (r"(s[pt]\np)/pp", r"(S[pt]\NP)/PP"),
        (r" S \ NP / ( NP ) ", r"(S\NP)/NP"),
        (r"((N/N))", "N/N"),
        (r"(VB\NN)/VB", r"(VB\NN)/VB"),
        (r"PRP$/:", "PRP$/:"),
    ] {
        assert_eq!(parse(text).to_string(), canonical);
    }
    assert_eq!(Notation::of(r"s:dcl\np"), Notation::Pmb);
    assert_eq!(Notation::of(r":\NP"), Notation::Ccgbank);
}

#[test]
fn a_malformed_category_gets_its_position_and_cause() {
    for (text, position, cause) in [
        ("", 0, Cause::ExpectedCategory),
        ("S/", 2, Cause::ExpectedCategory),
        ("S//NP", 2, Cause::ExpectedCategory),
        ("()", 1, Cause::ExpectedCategory),
        ("S NP", 2, Cause::ExpectedSlash),
        ("Né", 1, Cause::ExpectedSlash),
        ("N\0", 1, Cause::ExpectedSlash),
        ("S[]", 2, Cause::ExpectedFeature),
        ("S[dcl/NP", 5, Cause::UnclosedFeature),
        ("(S/NP", 5, Cause::UnclosedParenthesis),
        ("S/NP)", 4, Cause::UnopenedParenthesis),
    ] {
        assert_eq!(
            CategoryBuf::parse(text),
            Err(ParseError { position, cause }),
            "{text:?}"
        );
    }
}

#[test]
fn the_limits_are_where_they_are_said_to_be() {
    let nested =
        |depth| CategoryBuf::parse(&format!("{}N{}", "(".repeat(depth), ")".repeat(depth)));
    assert_eq!(nested(MAX_DEPTH), Ok(parse("N")));
    assert_eq!(nested(MAX_DEPTH + 1).unwrap_err().cause, Cause::TooDeep);
    let largest = parse(&"A".repeat(MAX_SIZE));
    assert_eq!(largest.as_category().modifier(Slash::Forward), None);
    assert_eq!(
        CategoryBuf::parse(&"A".repeat(MAX_SIZE + 1))
            .unwrap_err()
            .cause,
        Cause::TooLarge
    );
}

#[test]
fn a_category_comes_apart() {
    let over = category!(r"((VBD\NN)\(VBD\NN))/NN");
    assert_eq!(over.result(), Some(category!(r"(VBD\NN)\(VBD\NN)")));
    assert_eq!(over.argument(), Some(category!("NN")));
    assert_eq!((over.arity(), over.complexity()), (3, 9));
    assert_eq!(over.target(), category!("VBD"));
    let atom = category!("S[dcl]");
    assert_eq!(
        (atom.result(), atom.arity(), atom.complexity()),
        (None, 0, 1)
    );
    assert_eq!(
        atom.atom(),
        Some(Atom {
            name: "S",
            feature: Some("dcl")
        })
    );
}

#[test]
fn features_unify() {
    assert!(category!(r"S\NP").matches(category!(r"S[dcl]\NP[nb]")));
    assert!(!category!("S[b]").matches(category!("S[dcl]")));
    assert!(!category!("S/NP").matches(category!(r"S\NP")));
    assert!(!category!("S[X]/S[X]").matches(category!("S[b]/S[dcl]")));
    let [binding, _] = category!("S[X]").unify(category!("S[q]")).unwrap();
    assert_eq!(
        binding.apply(category!(r"S[X]\NP")),
        Some(parse(r"S[q]\NP"))
    );
}

#[test]
fn each_binary_rule_makes_what_the_literature_says() {
    for (left, right, expected) in [
        ("NP[nb]/N", "N", "> NP"),
        ("NP", r"S[dcl]\NP", "< S[dcl]"),
        (r"S[ng]\NP", r"(S\NP)\(S\NP)", r"< S[ng]\NP"),
        ("A/B", "B/C", ">B A/C"),
        (r"B\C", r"A\B", r"<B A\C"),
        ("A/B", r"B\C", r">B× A\C"),
        ("B/C", r"A\B", "<B× A/C"),
        ("A/B", "(B/C)/D", ">B2 (A/C)/D"),
        (
            r"((S[b]\NP)/PP)/NP",
            r"(S\NP)\(S\NP)",
            r"<B2× ((S[b]\NP)/PP)/NP",
        ),
        ("conj", "NP", r"Φ NP\NP"),
        ("S[dcl]", ".", "rp S[dcl]"),
        ("LRB", "NP", "lp NP"),
    ] {
        assert_eq!(combined(Grammar::default(), left, right), [expected]);
    }
}

#[test]
fn a_grammar_forbids_what_it_says() {
    let uncrossed = Grammar {
        crossing: Crossing::Never,
        ..Grammar::default()
    };
    let first_degree = Grammar {
        composition_degree: 1,
        ..Grammar::default()
    };
    for (grammar, left, right) in [
        (Grammar::APPLICATION, "A/B", "B/C"),
        (uncrossed, "A/B", r"B\C"),
        (first_degree, "A/B", "(B/C)/D"),
        (Grammar::default(), "NP/N", r"NP\NP"),
        (Grammar::default(), "N", "NP/N"),
    ] {
        assert_eq!(combined(grammar, left, right), [""; 0], "{left} {right}");
    }
}

#[test]
fn the_chart_finds_the_plainest_derivation() {
    for (sequence, expected) in [
        (
            r"NP (S[dcl]\NP)/NP NP/N N .",
            "S[dcl] [rp [< 0 [> 1 [> 2 3]]] 4]",
        ),
        (r"N S[dcl]\NP", "S[dcl] [< [un 0] 1]"),
        ("NP conj NP", "NP [< 0 [Φ 1 2]]"),
        // the food that I ate
        (
            r"NP (NP\NP)/(S[dcl]/NP) NP (S[dcl]\NP)/NP",
            "NP [< 0 [> 1 [>B [>T 2] 3]]]",
        ),
        (r"NP S[pss]\NP S[dcl]\NP", "S[dcl] [< [< 0 [un 1]] 2]"),
    ] {
        assert_eq!(
            derive(Grammar::default(), sequence),
            Ok(Some(expected.into()))
        );
    }
}

#[test]
fn what_does_not_combine_has_no_derivation() {
    for sequence in [
        "",
        "NP NP",
        "N NP/N",
        r"S[dcl]\NP NP",
        "conj NP",
        r"NP NP S[dcl]\NP",
        "S[q]/S[b] S[dcl]",
    ] {
        assert_eq!(derive(Grammar::default(), sequence), Ok(None), "{sequence}");
    }
}

#[test]
fn the_chart_reports_its_limits() {
    let too_long = "N ".repeat(MAX_WORDS + 1);
    assert_eq!(
        derive(Grammar::APPLICATION, &too_long),
        Err(ChartError::TooLong)
    );
    let mut memory = [Item::EMPTY; 2];
    let outcome = Chart::parse(
        Grammar::APPLICATION,
        &[category!("N/N"), category!("N")],
        &mut memory,
    );
    assert_eq!(outcome.err(), Some(ChartError::OutOfMemory));
}

#[test]
fn printing_and_parsing_are_inverse() {
    let mut random = Rng::with_seed(1);
    for _ in (0..2000).step_by(crate::CASE_STEP) {
        let text = random_category(&mut random, 4);
        let category = parse(&text);
        assert_eq!(category.to_string(), text);
        assert_eq!(
            parse(&category.as_category().display(Notation::Pmb).to_string()),
            category
        );
    }
}

#[test]
fn any_string_is_parsed_or_refused() {
    const PIECES: [&str; 14] = [
        "(", ")", "/", "\\", "[", "]", ":", "S", "np", " ", "é", "\0", "\u{1}", "|",
    ];
    let mut random = Rng::with_seed(2);
    for _ in (0..20_000).step_by(crate::CASE_STEP) {
        let text: String = (0..random.usize(..12))
            .map(|_| PIECES[random.usize(..PIECES.len())])
            .collect();
        match CategoryBuf::parse(&text) {
            Ok(category) => assert_eq!(parse(&category.to_string()), category, "{text:?}"),
            Err(error) => assert!(text.is_char_boundary(error.position), "{text:?}"),
        }
    }
}

#[test]
fn conj_marks_the_whole_category_and_waits_for_a_first_conjunct() {
    for (text, conjunct) in [
        ("S[dcl][conj]", "S[dcl]"),
        (r"S[dcl]\NP[conj]", r"S[dcl]\NP"),
        (r"(S\NP)\(S\NP)[conj]", r"(S\NP)\(S\NP)"),
    ] {
        let parsed = parse(text);
        assert_eq!(
            parsed.as_category().conjunct(),
            Some(parse(conjunct).as_category())
        );
        assert_eq!(parsed.to_string(), text);
        assert_eq!(
            parse(&parsed.as_category().display(Notation::Pmb).to_string()),
            parsed
        );
    }
    assert!(CategoryBuf::parse("[conj]").is_err());
    let derived = |sequence| derive(Grammar::default(), sequence).unwrap();
    assert_eq!(derived("NP NP[conj]").as_deref(), Some("NP [< 0 1]"));
    assert_eq!(
        derived(r"NP S[dcl]\NP S[dcl]\NP[conj]").as_deref(),
        Some("S[dcl] [< 0 [< 1 2]]")
    );
    assert_eq!((derived("NP[conj]"), derived("PP NP[conj]")), (None, None));
}
