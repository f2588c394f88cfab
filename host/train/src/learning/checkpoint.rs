//! A run's state, as one safetensors file: `version`, `steps`, `weight.NAME` and `moment.NAME`.

use super::optimizer::Optimizer;
use crate::cache;
use crate::network::parameters::Parameters;
use anyhow::{Context, Result, ensure};
use std::collections::BTreeMap;
use std::path::Path;
use tch::{Device, Tensor};

const VERSION: i64 = 1;

pub fn save(path: &Path, parameters: &Parameters, optimizer: &Optimizer) -> Result<()> {
    let weights = parameters
        .trained()
        .map(|(name, tensor)| (format!("weight.{name}"), tensor));
    let moments = optimizer
        .moments
        .iter()
        .map(|(name, tensor)| (format!("moment.{name}"), tensor));
    let mut tensors: Vec<_> = weights
        .chain(moments)
        .map(|(name, tensor)| (name, tensor.detach().to_device(Device::Cpu).contiguous()))
        .collect();
    tensors.push(("version".into(), Tensor::from_slice(&[VERSION])));
    tensors.push((
        "steps".into(),
        Tensor::from_slice(&[optimizer.steps as i64]),
    ));
    cache::replace_with(path, |_, draft| {
        Ok(Tensor::write_safetensors(&tensors, draft)?)
    })
}

/// Puts the stored weights into `parameters`.
pub fn load(path: &Path, parameters: &Parameters) -> Result<Optimizer> {
    read(path, parameters).with_context(|| format!("checkpoint {}", path.display()))
}

fn read(path: &Path, parameters: &Parameters) -> Result<Optimizer> {
    let mut stored: BTreeMap<_, _> = Tensor::read_safetensors(path)?.into_iter().collect();
    let mut take = |name: &str| {
        stored
            .remove(name)
            .with_context(|| format!("it has no {name}"))
    };
    let version = take("version")?.f_int64_value(&[0])?;
    ensure!(
        version == VERSION,
        "version {version} is unknown: this trainer reads {VERSION}"
    );
    let steps = take("steps")?.f_int64_value(&[0])? as usize;
    for (name, tensor) in parameters.trained() {
        let value = take(&format!("weight.{name}"))?;
        ensure!(
            value.size() == tensor.size(),
            "its {name} has another shape"
        );
        tensor.detach().copy_(&value);
    }
    let moments = stored.iter().filter_map(|(name, tensor)| {
        Some((
            name.strip_prefix("moment.")?.into(),
            tensor.to_device(parameters.hardware.device),
        ))
    });
    Ok(Optimizer {
        steps,
        moments: moments.collect(),
    })
}
