//! The options that choose a model and how it runs.

use std::num::NonZero;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use clap::builder::PossibleValuesParser;

use crate::language::Language;
use crate::{Kernel, Model, Router, Settings, built_in_names};

pub fn model_help() -> String {
    format!("{}, or a .tagtone file", built_in_names())
}

#[derive(clap::Args)]
#[command(next_help_heading = "Model")]
pub struct Engine {
    #[arg(long, value_name = "NAME|PATH", help = format!(
        "{} [default: {} for English, and multi for Spanish, French, German, Italian and Portuguese]",
        model_help(),
        tagtone_models::DEFAULT
    ))]
    model: Option<PathBuf>,

    /// The language of every review, such as es or Spanish [default: found for each].
    #[arg(long, value_name = "NAME")]
    pub language: Option<Language>,

    /// The instruction set [default: the fastest that this CPU has].
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(Kernel::NAMES))]
    kernel: Option<String>,

    /// The arithmetic: int8 is several times as fast, and f16 is the reference.
    #[arg(long, default_value = "int8", value_parser = ["int8", "f16"])]
    precision: String,
}

impl Engine {
    pub fn router(&self) -> anyhow::Result<Router> {
        let settings = Settings::named(&self.precision, self.kernel.as_deref())?;
        let router = match &self.model {
            Some(path) => load(path, settings)?.into(),
            None => crate::router(settings)?,
        };
        ensure!(
            router.first().settings() == settings,
            "this model is packed as int8, and runs only in int8"
        );
        router.check(self.language).context("--language")?;
        Ok(router)
    }

    /// The one model, for a command that does not choose for each review.
    pub fn model<'r>(&self, router: &'r Router) -> &'r Model {
        router.model(self.language.unwrap_or(Language::ENGLISH))
    }
}

pub fn load(model: &Path, settings: Settings) -> anyhow::Result<Model> {
    Model::load(model, settings).with_context(|| format!("cannot load {}", model.display()))
}

#[derive(clap::Args)]
pub struct Threads {
    /// How many threads to use [default: one for each core].
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Threads {
    pub fn count(&self) -> Option<NonZero<usize>> {
        NonZero::new(self.threads?.into())
    }
}
