//! A sentence encoder such as MiniLM, as its makers use it: the mean of its pieces' vectors.

use super::layer::Layer;
use super::parameters::Parameters;
use super::pretrained::{Config, Pretrained};
use crate::hardware::Hardware;
use crate::progress;
use anyhow::{Result, anyhow, ensure};
use std::collections::BTreeMap;
use tch::{Kind, Tensor};
use tokenizers::Tokenizer;

const BATCH_PIECES: usize = 2048;

pub struct Embedder {
    config: Config,
    tokenizer: Tokenizer,
    parameters: Parameters,
}

impl Embedder {
    pub fn load(name: &str, hardware: Hardware) -> Result<Self> {
        let Pretrained {
            config,
            tokenizer,
            tensors,
        } = Pretrained::load(name)?;
        ensure!(!config.is_xlnet(), "{name} is no sentence encoder");
        let mut parameters = Parameters::new(hardware);
        for (name, tensor) in tensors {
            parameters.add_frozen(name, &tensor);
        }
        Ok(Self {
            config,
            tokenizer,
            parameters,
        })
    }

    /// `[phrases, width]`, each of length 1.
    pub fn embed(&self, phrases: &[String]) -> Result<Tensor> {
        let device = self.parameters.hardware.device;
        let window = self.parameters.stored("embed.positions").size()[0] as usize;
        // Phrases of one length need no padding.
        let mut by_length = BTreeMap::<usize, (Vec<i64>, Vec<i64>)>::new();
        for (place, phrase) in phrases.iter().enumerate() {
            let encoding = self
                .tokenizer
                .encode_fast(&**phrase, true)
                .map_err(|error| anyhow!(error))?;
            let pieces = &encoding.get_ids()[..encoding.len().min(window)];
            let (places, ids) = by_length.entry(pieces.len()).or_default();
            places.push(place as i64);
            ids.extend(pieces.iter().map(|&id| i64::from(id)));
        }
        let size = [phrases.len(), self.config.hidden_size].map(|size| size as i64);
        let mut vectors = Tensor::zeros(size, (Kind::Float, device));
        let bar = progress::bar("embedding", phrases.len());
        for (length, (places, ids)) in by_length {
            let count = BATCH_PIECES.div_ceil(length);
            for (places, ids) in places.chunks(count).zip(ids.chunks(count * length)) {
                let ids = Tensor::from_slice(ids)
                    .view([-1, length as i64])
                    .to_device(device);
                let means = self.encode(&ids).mean_dim(1, false, Kind::Float);
                vectors =
                    vectors.index_copy_(0, &Tensor::from_slice(places).to_device(device), &means);
                bar.inc(places.len() as u64);
            }
        }
        bar.finish_and_clear();
        Ok(&vectors / vectors.norm_scalaropt_dim(2, 1, true))
    }

    fn encode(&self, ids: &Tensor) -> Tensor {
        let (parameters, epsilon) = (&self.parameters, self.config.layer_norm_eps);
        let layer = Layer::gelu(&self.config, 0.0);
        let positions = parameters
            .get("embed.positions")
            .narrow(0, 0, ids.size()[1]);
        let x = parameters.norm(
            "embed.norm",
            &(parameters.rows("embed.pieces", ids) + positions),
            epsilon,
        );
        (0..self.config.num_hidden_layers).fold(x, |x, index| {
            layer.forward(parameters, &format!("layer.{index}"), &x, None)
        })
    }
}
