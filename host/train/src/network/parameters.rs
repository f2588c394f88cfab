//! A network's tensors, by name.

use crate::hardware::Hardware;
use std::collections::BTreeMap;
use tch::{Device, Kind, Tensor};

/// Trained tensors are kept in f32 and cast where they are used, which is all that mixed precision
/// needs in bf16. Frozen ones are cast once.
pub struct Parameters {
    pub hardware: Hardware,
    tensors: BTreeMap<String, Tensor>,
}

impl Parameters {
    pub fn new(hardware: Hardware) -> Self {
        Self {
            hardware,
            tensors: BTreeMap::new(),
        }
    }

    pub fn add(&mut self, name: impl Into<String>, value: &Tensor) {
        let copy = value
            .detach()
            .to_device(self.hardware.device)
            .to_kind(Kind::Float)
            .contiguous()
            .copy();
        self.tensors
            .insert(name.into(), copy.set_requires_grad(true));
    }

    pub fn add_linear(&mut self, layer: &str, outputs: i64, inputs: i64, has_bias: bool) {
        self.add(format!("{layer}.weight"), &random_matrix(outputs, inputs));
        if has_bias {
            self.add(format!("{layer}.bias"), &zeros(&[outputs]));
        }
    }

    pub fn add_frozen(&mut self, name: impl Into<String>, value: &Tensor) {
        self.tensors.insert(
            name.into(),
            value
                .detach()
                .to_device(self.hardware.device)
                .to_kind(self.hardware.kind),
        );
    }

    /// The same trained tensors, for other hardware.
    pub fn moved(&self, hardware: Hardware) -> Self {
        let mut moved = Self::new(hardware);
        self.trained()
            .for_each(|(name, tensor)| moved.add(name, tensor));
        moved
    }

    pub fn remove_all(&mut self, prefix: &str) {
        self.tensors.retain(|name, _| !name.starts_with(prefix));
    }

    /// Makes a linear layer's outputs those that `rows` name, with a blank one for each `None`.
    pub fn choose_outputs(&mut self, layer: &str, rows: &[Option<usize>]) {
        for name in ["weight", "bias"].map(|part| format!("{layer}.{part}")) {
            let old = self.stored(&name).to_device(Device::Cpu);
            let rows = Vec::from_iter(
                rows.iter()
                    .map(|row| row.map_or(old.size()[0], |row| row as i64)),
            );
            let blank = zeros(&[&[1], &old.size()[1..]].concat());
            self.add(
                name,
                &Tensor::cat(&[old, blank], 0).index_select(0, &Tensor::from_slice(&rows)),
            );
        }
    }

    /// A tensor as it is kept.
    pub fn stored(&self, name: &str) -> &Tensor {
        self.tensors
            .get(name)
            .unwrap_or_else(|| panic!("the network has no {name}"))
    }

    /// A tensor in the type of activations.
    pub fn get(&self, name: &str) -> Tensor {
        self.stored(name).to_kind(self.hardware.kind)
    }

    pub fn trained(&self) -> impl Iterator<Item = (&str, &Tensor)> {
        self.tensors
            .iter()
            .filter(|(_, tensor)| tensor.requires_grad())
            .map(|(name, tensor)| (name.as_str(), tensor))
    }

    pub fn has(&self, name: &str) -> bool {
        self.tensors.contains_key(name)
    }

    pub fn count(&self) -> usize {
        self.tensors.values().map(Tensor::numel).sum()
    }

    pub fn find(&self, layer: &str, part: &str) -> Option<Tensor> {
        self.tensors
            .get(&format!("{layer}.{part}"))
            .map(|tensor| tensor.to_kind(self.hardware.kind))
    }

    /// A linear layer, with its bias and low-rank adapter if it has them.
    pub fn linear(&self, layer: &str, x: &Tensor) -> Tensor {
        let y = x.linear(
            &self.get(&format!("{layer}.weight")),
            self.find(layer, "bias"),
        );
        match self
            .find(layer, "adapter_in")
            .zip(self.find(layer, "adapter_out"))
        {
            Some((narrow, widen)) => y + x.matmul(&narrow.tr()).matmul(&widen.tr()),
            None => y,
        }
    }

    pub fn norm(&self, layer: &str, x: &Tensor, epsilon: f64) -> Tensor {
        let weight = self.get(&format!("{layer}.weight"));
        x.layer_norm(
            weight.size(),
            Some(weight),
            self.find(layer, "bias"),
            epsilon,
            false,
        )
    }

    /// Rows of a table. They are cast after the look-up, since a table is far larger than a batch.
    pub fn rows(&self, table: &str, indices: &Tensor) -> Tensor {
        Tensor::embedding(self.stored(table), indices, -1, false, false).to_kind(self.hardware.kind)
    }

    /// Gives a frozen linear layer a trained correction of this rank (LoRA), at first zero.
    pub fn add_adapter(&mut self, layer: &str, rank: i64) {
        let size = self.stored(&format!("{layer}.weight")).size();
        self.add(format!("{layer}.adapter_in"), &random_matrix(rank, size[1]));
        self.add(format!("{layer}.adapter_out"), &zeros(&[size[0], rank]));
    }

    /// Ends training: folds each adapter into its layer and freezes all, which runs faster.
    pub fn freeze(&mut self) {
        let adapted: Vec<_> = self
            .tensors
            .keys()
            .filter_map(|name| name.strip_suffix(".adapter_in"))
            .map(String::from)
            .collect();
        for layer in adapted {
            let [weight, narrow, widen] = ["weight", "adapter_in", "adapter_out"].map(|part| {
                self.tensors
                    .remove(&format!("{layer}.{part}"))
                    .expect("an adapted layer has all three")
                    .to_kind(Kind::Float)
            });
            self.add_frozen(format!("{layer}.weight"), &(weight + widen.matmul(&narrow)));
        }
        for (name, tensor) in std::mem::take(&mut self.tensors) {
            self.add_frozen(name, &tensor);
        }
    }
}

pub fn zeros(size: &[i64]) -> Tensor {
    Tensor::zeros(size, (Kind::Float, Device::Cpu))
}

/// Starting weights for a linear layer, with the variance that PyTorch gives them.
pub fn random_matrix(outputs: i64, inputs: i64) -> Tensor {
    zeros(&[outputs, inputs]).randn_like() / (3.0 * inputs as f64).sqrt()
}

/// Where each of `new` stands in `old`.
pub fn places(new: &[String], old: &[String]) -> Vec<Option<usize>> {
    new.iter()
        .map(|name| old.iter().position(|known| known == name))
        .collect()
}
