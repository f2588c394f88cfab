//! A grid file: which runs to make, and their settings. `docs/tian.md` describes it.

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use tagtone_train::finder::Finder;
use tagtone_train::network::systems::System;
use tagtone_train::recipe::Tuning;

const VERSION: u32 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Grid {
    version: u32,
    /// The recipe whose supertagger and treebanks are used.
    pub recipe: PathBuf,
    pub parser: Tuning,
    pub sets: BTreeMap<String, SetFiles>,
    pub encoders: BTreeMap<String, Settings>,
    blocks: Vec<Block>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SetFiles {
    /// Without it, each test file is a fold, and the others are its training part.
    pub train: Option<PathBuf>,
    pub test: Vec<PathBuf>,
    /// Table 1's totals: sentences, then positive, negative and neutral aspects.
    pub counts: [usize; 4],
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    pub model: String,
    pub epochs: usize,
    pub batch: usize,
    pub rate: f64,
    pub head_rate: Option<f64>,
    pub warm_up: f64,
    pub dropout: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub head_dropout: Option<f64>,
    pub head_width: usize,
    pub trains_embeddings: bool,
    /// Without it a word's two losses count equally, as in the paper.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub supertag_weight: Option<f64>,
    /// With it a run stops early, and its best epoch on the development part is scored.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub patience: Option<NonZeroUsize>,
}

/// Every combination of these is a run. Unless listed, systems are the paper's and folds are all.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Block {
    encoders: Vec<String>,
    sets: Vec<String>,
    systems: Option<Vec<System>>,
    folds: Option<Vec<usize>>,
    seeds: u64,
}

/// One run.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Cell {
    pub encoder: String,
    pub set: String,
    pub system: System,
    pub fold: Option<usize>,
    pub seed: u64,
    pub settings: Settings,
}

impl Cell {
    pub fn name(&self) -> String {
        let system = self
            .system
            .to_possible_value()
            .expect("no system is hidden");
        let fold = self.fold.map_or(String::new(), |fold| fold.to_string());
        format!(
            "{}-{}{fold}-{}-{}",
            self.encoder,
            self.set,
            system.get_name(),
            self.seed
        )
    }
}

impl Grid {
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&tagtone_corpus::read_text(path)?).with_context(|| path.display().to_string())
    }

    pub fn parse(text: &str) -> Result<Self> {
        let grid: Self = toml::from_str(text)?;
        ensure!(
            grid.version == VERSION,
            "version {} is unknown: this trainer reads {VERSION}",
            grid.version
        );
        grid.parser.schedule.check().context("[parser]")?;
        for (name, set) in &grid.sets {
            let is_sound = if set.train.is_some() {
                set.test.len() == 1
            } else {
                set.test.len() > 1
            };
            ensure!(
                is_sound,
                "[sets.{name}] needs train and one test file, or several test files as folds"
            );
        }
        for (name, settings) in &grid.encoders {
            ensure!(
                settings.head_width > 0 && settings.head_width.is_multiple_of(4),
                "[encoders.{name}]: head_width must be a multiple of 4"
            );
        }
        for block in &grid.blocks {
            for encoder in &block.encoders {
                ensure!(
                    grid.encoders.contains_key(encoder),
                    "there is no [encoders.{encoder}]"
                );
            }
            for name in &block.sets {
                let set = grid
                    .sets
                    .get(name)
                    .with_context(|| format!("there is no [sets.{name}]"))?;
                let is_known = |fold| set.train.is_some() || (1..=set.test.len()).contains(fold);
                ensure!(
                    block.folds.iter().flatten().all(is_known),
                    "{name} has folds 1 to {}",
                    set.test.len()
                );
            }
        }
        Ok(grid)
    }

    pub fn find_files(&mut self, path: &Path, data: &Path) -> Result<()> {
        let finder = Finder {
            naming_file: path,
            data,
        };
        let files = self
            .sets
            .values_mut()
            .flat_map(|set| set.train.iter_mut().chain(&mut set.test));
        files
            .chain([&mut self.recipe])
            .try_for_each(|file| finder.file(file))?;
        let models = self
            .encoders
            .values_mut()
            .map(|settings| &mut settings.model);
        models
            .chain([&mut self.parser.encoder])
            .for_each(|model| finder.model(model));
        Ok(())
    }

    /// Seed by seed within each block, so that a grid that is cut short still has pairs to compare.
    pub fn cells(&self) -> Vec<Cell> {
        let mut cells = Vec::new();
        let mut in_paper = System::value_variants().to_vec();
        in_paper.retain(|system| system.is_in_paper());
        for block in &self.blocks {
            let systems = block.systems.as_deref().unwrap_or(&in_paper);
            for (seed, encoder) in (1..=block.seeds)
                .flat_map(|seed| block.encoders.iter().map(move |encoder| (seed, encoder)))
            {
                for (set, fold) in block.sets.iter().flat_map(|set| {
                    self.folds(block, set)
                        .into_iter()
                        .map(move |fold| (set, fold))
                }) {
                    for &system in systems {
                        let mut settings = self.encoders[encoder].clone();
                        // So that changing it keeps the results that it cannot touch.
                        settings
                            .supertag_weight
                            .take_if(|_| !system.decodes_supertags());
                        let cell = Cell {
                            encoder: encoder.clone(),
                            set: set.clone(),
                            system,
                            fold,
                            seed,
                            settings,
                        };
                        if !cells.contains(&cell) {
                            cells.push(cell);
                        }
                    }
                }
            }
        }
        cells
    }

    fn folds(&self, block: &Block, set: &str) -> Vec<Option<usize>> {
        match (&self.sets[set], &block.folds) {
            (SetFiles { train: Some(_), .. }, _) => vec![None],
            (_, Some(folds)) => folds.iter().copied().map(Some).collect(),
            (set, None) => (1..=set.test.len()).map(Some).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_papers_grid_is_whole() {
        let grid = Grid::parse(include_str!("../../../../../models/recipes/tian.toml")).unwrap();
        let (encoders, systems, seeds, sets_and_folds) = (4, 7, 5, 2 + 10);
        assert_eq!(
            grid.cells().len(),
            encoders * systems * seeds * sets_and_folds
        );
    }
}
