//! Tables 3, 5 and 6 beside the published figures, and what the paper does not print.

use super::grid::Grid;
use super::outcome::Outcome;
use super::runs::Runs;
use super::statistics::{deviation, f1, mean, paired_bootstrap};
use anyhow::Result;
use clap::ValueEnum;
use std::collections::BTreeMap;
use tagtone_corpus::Score;
use tagtone_train::network::systems::System::{
    self, AttentionGate, Base, Concat, Full, Gat, NoAttention, NoGate, Released,
};

/// The paper's figures by `ENCODER.SYSTEM.COLUMN`.
type Published = BTreeMap<String, BTreeMap<String, BTreeMap<String, String>>>;

pub fn all(grid: &Grid, outcomes: &[Outcome]) -> Result<String> {
    let published = toml::from_str(include_str!("published.toml"))?;
    let runs = Runs(outcomes.iter().collect());
    Ok([
        beside_paper(
            "Table 3: baselines",
            &[Base, Concat, AttentionGate, Full],
            grid,
            &runs,
            &published,
        ),
        beside_paper(
            "Table 5: dependencies",
            &[Base, Gat, Full],
            grid,
            &runs,
            &published,
        ),
        beside_paper(
            "Table 6: ablations",
            &[Full, NoAttention, NoGate, Base],
            grid,
            &runs,
            &published,
        ),
        gains(grid, &runs),
        spans_and_polarity(grid, &runs),
        overlap(grid, &runs),
    ]
    .join("\n"))
}

fn title(system: System) -> &'static str {
    match system {
        Base => "Base",
        Concat => "Concat",
        AttentionGate => "Attention + Gate",
        Gat => "GAT",
        Full => "Full",
        NoAttention => "Full − Attention",
        NoGate => "Full − Gate",
        Released => "Released",
    }
}

fn markdown(heading: &str, columns: &[&str], rows: &[Vec<String>]) -> String {
    let body: String = rows
        .iter()
        .map(|row| format!("| {} |\n", row.join(" | ")))
        .collect();
    format!(
        "### {heading}\n\n| {} |\n{}|\n{body}",
        columns.join(" | "),
        "|---".repeat(columns.len())
    )
}

fn beside_paper(
    heading: &str,
    systems: &[System],
    grid: &Grid,
    runs: &Runs<'_>,
    published: &Published,
) -> String {
    let mut rows = Vec::new();
    for encoder in grid.encoders.keys() {
        for &system in systems {
            let runs = runs.of(encoder, system);
            let name = system.to_possible_value().expect("no system is hidden");
            let theirs = published
                .get(encoder)
                .and_then(|systems| systems.get(name.get_name()));
            let cell =
                |ours: String, column: &str| match theirs.and_then(|columns| columns.get(column)) {
                    Some(theirs) => format!("{ours} *({theirs})*").trim().to_owned(),
                    None => ours,
                };
            let mut row = vec![encoder.clone(), title(system).into()];
            row.extend(grid.sets.keys().map(|set| {
                cell(
                    spread(runs.on(set).by_seed(|_, _| true).values().map(f1)),
                    set,
                )
            }));
            row.push(cell(
                runs.mean(|run| run.parameters as f64 / 1e6)
                    .map_or(String::new(), |millions| format!("{millions:.0}M")),
                "parameters",
            ));
            row.push(cell(
                runs.mean(|run| run.sentences_a_second)
                    .map_or(String::new(), |speed| format!("{speed:.0}")),
                "speed",
            ));
            rows.push(row);
        }
    }
    let sets = Vec::from_iter(grid.sets.keys().map(|set| set.to_uppercase()));
    let columns = ["Encoder", "System"]
        .into_iter()
        .chain(sets.iter().map(String::as_str));
    markdown(
        heading,
        &Vec::from_iter(columns.chain(["Parameters", "Sentences a second"])),
        &rows,
    )
}

/// Each system against Base, over the seeds and folds that both have.
fn gains(grid: &Grid, runs: &Runs<'_>) -> String {
    let mut rows = Vec::new();
    for (encoder, set) in pairs(grid) {
        let base = runs.of(encoder, Base).on(set);
        for &system in System::value_variants()
            .iter()
            .filter(|&&system| system != Base)
        {
            let own = runs.of(encoder, system).on(set);
            let [own, base] = [own.shared_with(&base), base.shared_with(&own)];
            let [own_seeds, base_seeds] =
                [&own, &base].map(|runs| runs.by_seed(|_, _| true).into_values());
            let paired = Vec::from_iter(own_seeds.zip(base_seeds).map(<[_; 2]>::from));
            if let Some([first, _]) = paired.first() {
                let [gain, low, high] = paired_bootstrap(&paired);
                let dev = [&own, &base].map(|runs| runs.mean(|run| run.dev_f1).unwrap_or_default());
                let figures = [
                    paired.len().to_string(),
                    first.len().to_string(),
                    format!("{:+.1}", dev[0] - dev[1]),
                    format!("{gain:+.1}"),
                    format!("{low:+.1} to {high:+.1}"),
                ];
                rows.push(
                    [encoder.clone(), set.to_uppercase(), title(system).into()]
                        .into_iter()
                        .chain(figures)
                        .collect(),
                );
            }
        }
    }
    markdown(
        "Gain over Base",
        &[
            "Encoder",
            "Set",
            "System",
            "Seeds",
            "Test sentences",
            "Development",
            "Test",
            "95% interval",
        ],
        &rows,
    )
}

/// Whether a system errs in finding aspects or in judging them. Each figure is a mean over runs.
fn spans_and_polarity(grid: &Grid, runs: &Runs<'_>) -> String {
    let mut rows = Vec::new();
    for (encoder, set) in pairs(grid) {
        for &system in System::value_variants() {
            let runs = runs.of(encoder, system).on(set);
            let scores = Vec::from_iter(runs.0.iter().filter_map(|run| run.score()));
            let percent =
                |share: fn(&Score) -> f64| spread(scores.iter().map(|score| 100.0 * share(score)));
            if !scores.is_empty() {
                rows.push(vec![
                    encoder.clone(),
                    set.to_uppercase(),
                    title(system).into(),
                    scores.len().to_string(),
                    percent(|score| score.spans().f1),
                    percent(|score| score.exact_matches as f64 / score.span_matches.max(1) as f64),
                ]);
            }
        }
    }
    let columns = [
        "Encoder",
        "Set",
        "System",
        "Runs",
        "F1 of spans alone",
        "Polarity right, %",
    ];
    markdown("Spans and polarity", &columns, &rows)
}

/// F1 with and without the test sentences that training repeats, where over 1% are.
fn overlap(grid: &Grid, runs: &Runs<'_>) -> String {
    let mut rows = Vec::new();
    for (encoder, set) in pairs(grid) {
        for &system in System::value_variants() {
            let runs = runs.of(encoder, system).on(set);
            if let Some(run) = runs
                .0
                .first()
                .filter(|run| run.repeated.len() * 100 > run.test.len() && run.cell.fold.is_none())
            {
                let score = |keeps: fn(&Outcome, usize) -> bool| {
                    spread(runs.by_seed(keeps).values().map(f1))
                };
                let scores = [
                    score(|_, _| true),
                    score(|run, index| !run.repeated.contains(&index)),
                    score(|run, index| run.repeated.contains(&index)),
                ];
                let repeated = format!("{} of {}", run.repeated.len(), run.test.len());
                rows.push(
                    [
                        encoder.clone(),
                        set.to_uppercase(),
                        title(system).into(),
                        repeated,
                    ]
                    .into_iter()
                    .chain(scores)
                    .collect(),
                );
            }
        }
    }
    markdown(
        "Test sentences that are also in the training file",
        &[
            "Encoder",
            "Set",
            "System",
            "Repeated",
            "F1 on all",
            "Without them",
            "On them alone",
        ],
        &rows,
    )
}

fn pairs(grid: &Grid) -> impl Iterator<Item = (&String, &String)> {
    grid.encoders
        .keys()
        .flat_map(|encoder| grid.sets.keys().map(move |set| (encoder, set)))
}

/// A mean and its deviation, or nothing for a cell that was not run.
fn spread(values: impl Iterator<Item = f64>) -> String {
    let values = Vec::from_iter(values);
    match deviation(&values) {
        Some(deviation) => format!("{:.1} ± {deviation:.1}", mean(&values)),
        None => values
            .first()
            .map_or(String::new(), |only| format!("{only:.1}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spans_are_told_from_polarity_in_the_runs_that_counted_them() {
        let grid = Grid::parse(include_str!(
            "../../../../../models/recipes/tian-quick.toml"
        ))
        .unwrap();
        let mut outcomes: [Outcome; 2] = [(); 2].map(|()| {
            serde_json::from_str(include_str!("../../../fixtures/tian-result-1.json")).unwrap()
        });
        outcomes[0].test = vec![[3, 4, 1], [1, 2, 0]];
        outcomes[0].right_spans = Some(4);
        let table = spans_and_polarity(&grid, &Runs(outcomes.iter().collect()));
        assert!(
            table.ends_with("| bert | PLAIN | Full | 1 | 80.0 | 25.0 |\n"),
            "{table}"
        );
    }
}
