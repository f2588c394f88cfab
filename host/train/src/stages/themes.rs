//! The space of themes: the teacher's, made as narrow as the students' and kept with it.

use super::Pipeline;
use crate::cache;
use crate::data::sentence::Sentence;
use crate::data::themes::Names;
use crate::learning::predict::name_vectors;
use crate::network::theme_head::WEIGHT;
use crate::network::tuned::Tuned;
use anyhow::{Context, Result, ensure};
use std::path::Path;
use tch::Tensor;

/// The principal components are those of about this many names.
const COMPONENT_NAMES: usize = 4000;

/// The tensor in a file, which `make` gives if there is none yet.
fn kept(path: &Path, make: impl FnOnce() -> Result<Tensor>) -> Result<Tensor> {
    let lock = cache::lock_file(path)?;
    lock.lock()?;
    if !path.exists() {
        let tensors = [("rows", make()?.contiguous())];
        cache::replace_with(path, |_, draft| {
            Ok(Tensor::write_safetensors(&tensors, draft)?)
        })?;
    }
    let stored = Tensor::read_safetensors(path)?.pop();
    Ok(stored
        .with_context(|| format!("{} is empty", path.display()))?
        .1)
}

fn rows(names: &Names) -> Tensor {
    Tensor::from_slice2(&Vec::from_iter(names.values()))
}

impl Pipeline {
    /// Gives a trained teacher the matrix that keeps the principal components of its names. It is stored,
    /// since their signs are arbitrary and every label must have the same.
    pub fn narrow_themes(&self, teacher: &mut Tuned) -> Result<()> {
        let Some(width) = self.recipe.theme_width else {
            return Ok(());
        };
        let folder = self.cache.folder("teacher", self.teacher_key())?;
        let components = kept(
            &folder.join(format!("components-{width}.safetensors")),
            || {
                let names = Sentence::theme_names(self.teacher_sets().flat_map(|set| &set.train));
                let step = names.len().div_ceil(COMPONENT_NAMES).max(1);
                ensure!(
                    names.len() / step >= width,
                    "theme_width is {width}, and the teacher's sets name only {} themes",
                    names.len()
                );
                let sample = Vec::from_iter(names.into_iter().step_by(step));
                let components = rows(&name_vectors(teacher, &sample)?)
                    .svd(true, true)
                    .2
                    .tr();
                ensure!(
                    components.size()[0] >= width as i64,
                    "theme_width is over the teacher's width"
                );
                Ok(components.narrow(0, 0, width as i64))
            },
        )?;
        teacher.parameters.add_frozen(WEIGHT, &components);
        Ok(())
    }

    /// The teacher's vector for each name in the labelled sets.
    pub fn names(&self) -> Result<Names> {
        let Some(width) = self.recipe.theme_width else {
            return Ok(Names::new());
        };
        let names = Sentence::theme_names(self.sets.iter().flat_map(|set| &set.train));
        let key = cache::key(&(self.teacher_key(), width, &names));
        let path = self.cache.folder("names", key)?.join("vectors.safetensors");
        let vectors = kept(&path, || Ok(rows(&name_vectors(&self.teacher()?, &names)?)))?;
        let numbers = Vec::<f32>::try_from(vectors.view(-1))?;
        Ok(names
            .into_iter()
            .zip(numbers.chunks(width).map(Into::into))
            .collect())
    }
}
