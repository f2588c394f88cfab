//! All that a teacher learned, apart from its pretrained encoder: a safetensors file of its adapters
//! and heads in fp16. Its tensor `about` holds the bytes of a JSON object.

use super::model::Model;
use super::opinion_head;
use super::parameters::places;
use super::tuned::Tuned;
use crate::cache;
use crate::recipe::Labels;
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;
use tch::{Device, Kind, Tensor};

const VERSION: u32 = 1;

#[derive(Deserialize, Serialize)]
pub struct About {
    version: u32,
    /// The last part of its encoder's name.
    encoder: String,
    /// The heads that it has learned.
    pub labels: Vec<Labels>,
    topics: Vec<String>,
}

/// The last part of an encoder's name, without its revision.
pub fn short_name(encoder: &str) -> String {
    let name = Path::new(encoder)
        .file_name()
        .unwrap_or_default()
        .to_string_lossy();
    name.split('@').next().unwrap_or_default().into()
}

/// Supertags only help a teacher to learn, and their inventory differs from one recipe to the next.
fn is_stored(name: &str, labels: &[Labels]) -> bool {
    match name.strip_prefix("head.") {
        None => true,
        Some(_) if name.starts_with(opinion_head::PREFIX) => labels.contains(&Labels::Opinions),
        Some(layer) => labels.contains(&Labels::Aspects) && !layer.starts_with("supertag."),
    }
}

/// Writes a teacher that is not yet frozen.
pub fn save(path: &Path, teacher: &Tuned, encoder: &str, labels: &[Labels]) -> Result<()> {
    let about = About {
        version: VERSION,
        encoder: short_name(encoder),
        labels: labels.into(),
        topics: teacher.topics().into(),
    };
    let trained = teacher
        .parameters
        .trained()
        .filter(|(name, _)| is_stored(name, labels));
    let mut tensors = Vec::from_iter(trained.map(|(name, tensor)| {
        (
            name,
            tensor.detach().to_device(Device::Cpu).to_kind(Kind::Half),
        )
    }));
    tensors.push(("about", Tensor::from_slice(&serde_json::to_vec(&about)?)));
    cache::replace_with(path, |_, draft| {
        Ok(Tensor::write_safetensors(&tensors, draft)?)
    })
}

pub struct Adapters {
    pub about: About,
    tensors: BTreeMap<String, Tensor>,
}

impl Adapters {
    pub fn read(path: &Path) -> Result<Self> {
        let read = || {
            let mut tensors: BTreeMap<_, _> = Tensor::read_safetensors(path)?.into_iter().collect();
            let about = tensors
                .remove("about")
                .context("it is not a teacher's adapters")?;
            let about: About = serde_json::from_slice(&Vec::<u8>::try_from(about)?)?;
            ensure!(
                about.version == VERSION,
                "version {} is unknown: this trainer reads {VERSION}",
                about.version
            );
            Ok(Self { about, tensors })
        };
        read().with_context(|| path.display().to_string())
    }

    /// Puts them into a new teacher. A topic that they lack starts blank.
    pub fn apply(self, teacher: &mut Tuned, encoder: &str) -> Result<()> {
        let Self { about, tensors } = self;
        ensure!(
            about.encoder == short_name(encoder),
            "they are for {}, not {encoder}",
            about.encoder
        );
        let has_topics = !teacher.topics().is_empty();
        let sizes: BTreeMap<_, _> = teacher
            .parameters
            .trained()
            .map(|(name, tensor)| (name.to_owned(), tensor.size()))
            .collect();
        for (name, tensor) in tensors
            .iter()
            .filter(|(name, _)| has_topics || !name.starts_with(opinion_head::PREFIX))
        {
            let first_fixed = usize::from(name.starts_with(opinion_head::TOPIC_LAYER));
            ensure!(
                sizes.get(name).is_some_and(|size| size.get(first_fixed..) == tensor.size().get(first_fixed..)),
                "their {name} does not fit: give the teacher their adapter_rank, frozen_layers and head_width"
            );
            teacher.parameters.add(name, tensor);
        }
        if has_topics && about.labels.contains(&Labels::Opinions) {
            let rows = places(teacher.topics(), &about.topics);
            teacher
                .parameters
                .choose_outputs(opinion_head::TOPIC_LAYER, &rows);
        }
        Ok(())
    }
}
