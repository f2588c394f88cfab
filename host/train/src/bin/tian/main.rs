//! The experiments of Tian et al. (2023): a grid of encoders, data sets, systems and seeds.

mod attention;
mod experiment;
mod figure;
mod grid;
mod outcome;
mod runs;
mod sets;
mod statistics;
mod tables;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use experiment::Bench;
use grid::{Cell, Grid};
use outcome::Outcome;
use sets::Set;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use tagtone_train::hardware::{self, Hardware};
use tagtone_train::network::pretrained::Pretrained;
use tagtone_train::network::systems::System;
use tagtone_train::recipe::Recipe;
use tagtone_train::stages::Pipeline;
use tagtone_train::{cache, progress};

/// Runs the experiments of Tian et al. (2023), and prints our tables beside theirs.
#[derive(Parser)]
#[command(bin_name = "cargo xtask paper tian")]
struct Arguments {
    /// The encoders, their settings and the runs to make.
    #[arg(long, default_value = "models/recipes/tian.toml")]
    grid: PathBuf,

    /// Only these of the grid's encoders.
    #[arg(long, value_delimiter = ',')]
    encoders: Vec<String>,

    /// Only these data sets.
    #[arg(long, value_delimiter = ',')]
    sets: Vec<String>,

    /// Only these systems.
    #[arg(long, value_delimiter = ',')]
    systems: Vec<System>,

    /// Only these seeds, counted from 1.
    #[arg(long, value_delimiter = ',')]
    seeds: Vec<u64>,

    /// Only these folds of a set that has folds, counted from 1.
    #[arg(long, value_delimiter = ',')]
    folds: Vec<usize>,

    /// Trains nothing, and prints the tables of the results that are stored.
    #[arg(long)]
    tables_only: bool,

    /// Where each run's result and the figure are kept [default: in --out, a folder named for the grid].
    #[arg(long, value_name = "DIR")]
    results: Option<PathBuf>,

    /// The folder that `cargo xtask data` filled.
    #[arg(long, default_value = "data")]
    data: PathBuf,

    /// Its `cache` folder keeps the supertagger, the parser and checkpoints.
    #[arg(long, default_value = "runs")]
    out: PathBuf,

    #[command(flatten)]
    hardware: hardware::Arguments,
}

fn main() -> ExitCode {
    progress::exit_code(run(&Arguments::parse()))
}

fn run(arguments: &Arguments) -> Result<()> {
    let mut grid = Grid::read(&arguments.grid)?;
    let named_for_grid = || {
        arguments
            .out
            .join(arguments.grid.file_stem().unwrap_or_default())
    };
    let results = arguments.results.clone().unwrap_or_else(named_for_grid);
    fs::create_dir_all(&results).with_context(|| results.display().to_string())?;
    let cells = grid.cells();
    if !arguments.tables_only {
        let wanted = Vec::from_iter(cells.iter().filter(|cell| arguments.wants(cell)));
        ensure!(
            !wanted.is_empty(),
            "{} has no such run",
            arguments.grid.display()
        );
        grid.find_files(&arguments.grid, &arguments.data)?;
        run_missing(&grid, &wanted, &results, arguments)?;
    }

    let stored = cells
        .iter()
        .filter_map(|cell| Outcome::read(cell, &results).transpose());
    let outcomes = stored.collect::<Result<Vec<_>>>()?;
    print!("{}", tables::all(&grid, &outcomes)?);
    if let Some(svg) = figure::draw(&outcomes)? {
        cache::replace(&results.join("figure-3.svg"), svg.as_bytes())?;
    }
    eprintln!(
        "{} of the grid's {} runs are in {}",
        outcomes.len(),
        cells.len(),
        results.display()
    );
    Ok(())
}

impl Arguments {
    fn wants(&self, cell: &Cell) -> bool {
        fn allows<T: PartialEq>(chosen: &[T], value: &T) -> bool {
            chosen.is_empty() || chosen.contains(value)
        }
        allows(&self.encoders, &cell.encoder)
            && allows(&self.sets, &cell.set)
            && allows(&self.systems, &cell.system)
            && allows(&self.seeds, &cell.seed)
            && cell.fold.is_none_or(|fold| allows(&self.folds, &fold))
    }
}

fn run_missing(grid: &Grid, cells: &[&Cell], results: &Path, arguments: &Arguments) -> Result<()> {
    let recipe = Recipe::read(&grid.recipe, &arguments.data)?;
    for cell in cells {
        if Outcome::read(cell, results)?.is_none() {
            Pretrained::fetch(&grid.encoders[&cell.encoder].model)?;
        }
    }
    let pipeline = Pipeline::new(
        recipe,
        Hardware::choose(&arguments.hardware)?,
        &arguments.out,
        &[],
        &[],
    )?;
    let sets = grid.sets.iter().map(|(name, files)| {
        Ok((
            name.clone(),
            Set::read(files).with_context(|| format!("[sets.{name}]"))?,
        ))
    });
    let mut bench = Bench::new(grid, &pipeline, sets.collect::<Result<_>>()?);
    for cell in cells {
        let folder = pipeline.cache.folder("tian", bench.key(cell))?;
        // Several processes can share a grid: each leaves alone the run that another has begun.
        let lock = cache::lock_file(&folder)?;
        if lock.try_lock().is_ok() && Outcome::read(cell, results)?.is_none() {
            bench
                .run(cell, &folder.join("checkpoint.safetensors"))?
                .write(results)?;
            fs::remove_dir_all(&folder)?;
        }
    }
    Ok(())
}
