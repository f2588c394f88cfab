//! `cargo xtask train`

use anyhow::{Result, ensure};
use std::path::PathBuf;
use tagtone_train::hardware::{self, Hardware};
use tagtone_train::recipe::Recipe;
use tagtone_train::stages::Pipeline;

const MOST_SCALE: f64 = 100.0;

#[derive(clap::Args)]
pub struct Arguments {
    /// What to train, on what, and how.
    #[arg(long, default_value = "models/recipes/default.toml")]
    recipe: PathBuf,

    /// The folder that `cargo xtask data` filled.
    #[arg(long, default_value = "data")]
    data: PathBuf,

    /// Unlabelled text for the teacher to label, a sentence on each line: .txt or .txt.gz files, or folders of them.
    #[arg(long, num_args = 1.., value_name = "PATH")]
    corpus: Vec<PathBuf>,

    /// Labels that another teacher gave to lines of the corpus.
    #[arg(long, num_args = 1.., value_name = "FILE")]
    soft_labels: Vec<PathBuf>,

    /// Runs only this stage and what it needs, and scores no test split: supertagger, teacher, a round such as small-2, or its labels-small-2.
    #[arg(long, value_name = "NAME")]
    stage: Option<String>,

    /// Makes every stage this many times as long: 0.1 gives rough models in a tenth of the time.
    #[arg(long, default_value_t = 1.0, value_name = "FACTOR")]
    scale: f64,

    /// Where the models and their reports go. Its `cache` folder keeps every stage.
    #[arg(long, default_value = "runs")]
    out: PathBuf,

    #[command(flatten)]
    hardware: hardware::Arguments,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    ensure!(
        arguments.scale > 0.0 && arguments.scale <= MOST_SCALE,
        "--scale must be above 0, and at most {MOST_SCALE}"
    );
    let mut recipe = Recipe::read(&arguments.recipe, &arguments.data)?;
    recipe.scale(arguments.scale);
    let hardware = Hardware::choose(&arguments.hardware)?;
    let pipeline = Pipeline::new(
        recipe,
        hardware,
        &arguments.out,
        &arguments.corpus,
        &arguments.soft_labels,
    )?;
    match &arguments.stage {
        Some(stage) => pipeline.run_stage(stage, &arguments.out),
        None => pipeline.deliver(&arguments.out),
    }
}
