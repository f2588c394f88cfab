//! §4.1: Tables 1 to 4 and Figures 13 to 20.

use std::fs;
use std::path::Path;

use anyhow::anyhow;
use tagtone_lexicon::Lexicon;
use tagtone_lexicon::evaluate::{Growth, Scores, Similarity, Statistics, plots};

use crate::corpora::{Corpora, Text};
use crate::table::{self, row};

/// What the thesis reports of one lexicon.
struct Thesis {
    name: &'static str,
    /// Words, entries and categories.
    size: [&'static str; 3],
    /// Table 1: words and their numbers of categories.
    ambiguous: &'static str,
    /// Tables 2 and 3: categories and their numbers of words.
    commonest: &'static str,
}

const THESIS: [Thesis; 4] = [
    Thesis {
        name: "DepEngCCG",
        size: ["43999", "95584", "1952"],
        ambiguous: "and 252 is 226 to 203 in 196 as 168 of 156 are 151 was 150 for 137 at 134",
        commonest: r"NN/NN 20141 NN 20126 (NN/NN)/(NN/NN) 4514 NN\NN 3968 VB/NN 3166
            (NN\NN)/(NN\NN) 3138 VB 3052 (VB\NN)/NN 1800 VB/VB 1757 JJ 1660",
    },
    Thesis {
        name: "CCGbank",
        size: ["", "74669", "1286"],
        ambiguous: "as 130 is 109 to 98 than 90 in 79 - 67 's 67 for 66 at 63 was 61",
        commonest: r"N/N 21485 N 20544 (S[dcl]\NP)/NP 2360 S[adj]\NP 1873 (S[b]\NP)/NP 1530
            (N/N)/(N/N) 1414 S[pss]\NP 1293 (S[ng]\NP)/NP 1247 N[num] 1144 S[dcl]\NP 1092",
    },
    // The tenth row of Table 3 repeats that of Table 2, and is left out.
    Thesis {
        name: "DepItCCG",
        size: ["8813", "14925", "854"],
        ambiguous: "e 136 in 90 di 87 per 77 a 77 da 62 sono 49 che 46 come 45 del 43",
        commonest: r"NN 3466 NN\NN 1520 NN/NN 696 VB/NN 557 (NN\NN)\(NN\NN) 514 VB\VB 359
            NN/IN 357 VB/VB 338 VB 266",
    },
    Thesis {
        name: "TutCCG",
        size: ["", "", "1152"],
        ambiguous: "e 176 , 93 in 82 per 70 o 62 sono 58 ha 51 da 45 a 45 con 42",
        commonest: r"n 3528 n\n 1245 n/n 521 n/pp 399 s:inf/np 237 s:adj\np 219 (n\n)/pp 200
            (s:dcl\np)/np 186 np 175",
    },
];

pub fn print(corpora: &Corpora, figures: &Path) -> anyhow::Result<()> {
    let [dep_eng, ccgbank, dep_it, tut_ccg] = &THESIS;
    let texts = [
        ("masc", &corpora.masc, dep_eng),
        ("ewt", &corpora.ewt, dep_eng),
        ("english-gold", &corpora.ccgbank, ccgbank),
        ("partut", &corpora.tut, dep_it),
        ("italian-gold", &corpora.tut_ccg, tut_ccg),
    ];
    let lexicons = texts.map(|(_, text, _)| lexicon(text));
    let mut sizes = Vec::new();
    for ((name, text, thesis), lexicon) in texts.into_iter().zip(&lexicons) {
        let statistics = Statistics::of(lexicon, 10);
        let Statistics {
            tokens,
            words,
            entries,
            categories,
            ..
        } = statistics;
        let [a, b, c] = thesis.size;
        sizes.push(row![
            name,
            tokens,
            words,
            entries,
            categories,
            thesis.name,
            a,
            b,
            c
        ]);
        print_top_ten(name, &statistics, thesis);
        save_figures(figures, name, text, &statistics)?;
    }
    table::print(
        "Sizes (§4.1.2)",
        "Ours | Tokens | Words | Entries | Categories | Thesis | Words | Entries | Categories",
        sizes,
    );

    let [masc, ewt, english_gold, partut, italian_gold] = &lexicons;
    let pairs = [
        ("masc", masc, english_gold, "0.367 / 0.467 / 0.411"),
        ("ewt", ewt, english_gold, "0.367 / 0.467 / 0.411"),
        ("partut", partut, italian_gold, "0.460 / 0.469 / 0.464"),
    ];
    let rows = pairs.map(|(name, ours, gold, thesis)| {
        let similarity = Similarity::of(ours, gold);
        let shown =
            |it: Scores| format!("{:.3} / {:.3} / {:.3}", it.precision, it.recall, it.f_score);
        row![
            name,
            shown(similarity.all_words),
            shown(similarity.shared_words),
            similarity.words_in_both,
            thesis
        ]
    });
    table::print(
        "Table 4: precision / recall / F against the gold lexicon",
        "Lexicon | All words | Shared words | Words shared | Thesis",
        rows,
    );
    println!("\nFigures 13 to 20 are in {}.", figures.display());
    Ok(())
}

fn lexicon(text: &Text) -> Lexicon {
    let mut lexicon = Lexicon::default();
    text.iter()
        .for_each(|sentence| lexicon.add_sentence(sentence));
    lexicon
}

fn print_top_ten(name: &str, statistics: &Statistics, thesis: &Thesis) {
    let theirs = |pairs: &str, rank: usize| {
        let mut fields = pairs.split_whitespace().skip(2 * rank);
        let pair = fields.next().zip(fields.next());
        pair.map(|(name, count)| format!("`{name}` {count}"))
            .unwrap_or_default()
    };
    let ranked = statistics
        .most_ambiguous
        .iter()
        .zip(&statistics.commonest)
        .enumerate();
    let rows = ranked.map(|(rank, (word, category))| {
        row![
            format!("`{}` {}", word.word, word.categories),
            theirs(thesis.ambiguous, rank),
            format!("`{}` {}", category.category, category.words),
            theirs(thesis.commonest, rank),
        ]
    });
    table::print(
        &format!("Tables 1 to 3: {name} beside {}", thesis.name),
        "Word, categories | Thesis | Category, words | Thesis",
        rows,
    );
}

fn save_figures(
    folder: &Path,
    name: &str,
    text: &Text,
    statistics: &Statistics,
) -> anyhow::Result<()> {
    let mut growth = Growth::default();
    text.iter()
        .for_each(|sentence| growth.add_sentence(sentence));
    fs::create_dir_all(folder)?;
    for (kind, svg) in [
        ("growth", plots::growth(&growth)),
        ("complexity", plots::complexity(statistics)),
    ] {
        fs::write(
            folder.join(format!("{name}-{kind}.svg")),
            svg.map_err(|error| anyhow!(error))?,
        )?;
    }
    Ok(())
}
