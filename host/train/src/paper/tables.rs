//! Tables 3, 5 and 6 beside the published figures, and what the paper does not print.

use super::grid::Grid;
use super::outcome::{Counts, Outcome};
use super::statistics::{deviation, f1, mean, paired_bootstrap};
use crate::network::head::System::{
    self, AttentionGate, Base, Concat, Full, Gat, NoAttention, NoGate,
};
use anyhow::Result;
use clap::ValueEnum;
use std::collections::BTreeMap;

/// The paper's figures by `ENCODER.SYSTEM.COLUMN`.
type Published = BTreeMap<String, BTreeMap<String, BTreeMap<String, String>>>;

/// Some stored runs.
#[derive(Clone)]
struct Runs<'a>(Vec<&'a Outcome>);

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

impl Runs<'_> {
    fn filter(&self, keeps: impl Fn(&Outcome) -> bool) -> Self {
        Self(self.0.iter().copied().filter(|run| keeps(run)).collect())
    }

    fn of(&self, encoder: &str, system: System) -> Self {
        self.filter(|run| run.cell.encoder == encoder && run.cell.system == system)
    }

    fn on(&self, set: &str) -> Self {
        self.filter(|run| run.cell.set == set)
    }

    fn has(&self, seed: u64, fold: Option<usize>) -> bool {
        self.0
            .iter()
            .any(|run| (run.cell.seed, run.cell.fold) == (seed, fold))
    }

    fn shared_with(&self, other: &Self) -> Self {
        self.filter(|run| other.has(run.cell.seed, run.cell.fold))
    }

    fn mean(&self, value: impl Fn(&Outcome) -> f64) -> Option<f64> {
        (!self.0.is_empty()).then(|| mean(&Vec::from_iter(self.0.iter().map(|run| value(run)))))
    }

    /// Each seed's sentences, pooled over the folds that every seed has.
    fn by_seed(&self, keeps: fn(&Outcome, usize) -> bool) -> BTreeMap<u64, Vec<Counts>> {
        let mut complete = self
            .filter(|run| {
                self.0
                    .iter()
                    .all(|other| self.has(other.cell.seed, run.cell.fold))
            })
            .0;
        complete.sort_by_key(|run| run.cell.fold);
        let mut seeds = BTreeMap::<_, Vec<_>>::new();
        for run in complete {
            let kept = run
                .test
                .iter()
                .enumerate()
                .filter(|&(index, _)| keeps(run, index));
            seeds
                .entry(run.cell.seed)
                .or_default()
                .extend(kept.map(|(_, counts)| counts));
        }
        seeds
    }
}
