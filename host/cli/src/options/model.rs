//! The options that choose a model and how it runs.

use std::num::NonZero;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use clap::builder::PossibleValuesParser;
use tagtone_engine::Error;
use tagtone_models::MULTI_LANGUAGES;

use super::one_of;
use crate::language::Language;
use crate::{Kernel, Model, Precision, Router, Settings};

#[derive(clap::Args)]
#[command(next_help_heading = "Model")]
pub struct Engine {
    /// small, nano, multi, or a .tagtone file [default: small for English, and multi for Spanish,
    /// French, German, Italian and Portuguese].
    #[arg(long, value_name = "NAME|PATH")]
    model: Option<PathBuf>,

    /// The language of every review, such as es or Spanish [default: found for each].
    #[arg(long, value_name = "NAME")]
    language: Option<Language>,

    /// The instruction set [default: the fastest that this CPU has].
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(Kernel::NAMES))]
    kernel: Option<String>,

    /// The arithmetic: int8 is several times as fast, and f16 is the reference.
    #[arg(long, default_value = "int8", value_parser = one_of(&[("int8", Precision::Int8, ""), ("f16", Precision::F16, "")]))]
    precision: Precision,
}

impl Engine {
    /// The one model, for a command that does not choose for each review.
    pub fn load(&self) -> anyhow::Result<Model> {
        let settings = self.settings()?;
        let path = match (&self.model, self.language.unwrap_or(Language::ENGLISH)) {
            (Some(path), _) => path,
            (None, language) if language == Language::ENGLISH => Path::new("small"),
            (None, language) if MULTI_LANGUAGES.contains(&language.tag()) => Path::new("multi"),
            (None, language) => return Err(Error::Language(language.name())).context("--language"),
        };
        let model = load(path, settings)?;
        ensure!(
            model.settings().precision == self.precision,
            "{} is packed as int8, and runs only in int8",
            path.display()
        );
        Ok(model)
    }

    pub fn router(&self) -> anyhow::Result<Router> {
        let router = match self.model {
            Some(_) => self.load()?.into(),
            None => crate::router(self.settings()?)?,
        };
        router.in_language(self.language).context("--language")
    }

    fn settings(&self) -> anyhow::Result<Settings> {
        let mut settings = Settings::default();
        settings.precision = self.precision;
        if let Some(name) = &self.kernel {
            settings.kernel = Kernel::named(name).with_context(|| {
                let available: Vec<_> = Kernel::available().map(Kernel::name).collect();
                format!(
                    "this CPU cannot run the {name} kernel; it can run {}",
                    available.join(", ")
                )
            })?;
        }
        Ok(settings)
    }
}

pub fn load(model: &Path, settings: Settings) -> anyhow::Result<Model> {
    Model::load(model, settings).with_context(|| format!("cannot load {}", model.display()))
}

#[derive(clap::Args)]
pub struct Confidence {
    /// Leave out aspects and opinions whose confidence, from 0 to 1, is below this.
    #[arg(long, value_name = "P", default_value = "0", value_parser = parse_share)]
    pub min_confidence: f32,
}

fn parse_share(text: &str) -> anyhow::Result<f32> {
    let share = text
        .parse()
        .ok()
        .filter(|share| (0.0..=1.0).contains(share));
    share.context("not a number from 0 to 1, such as 0.8")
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
