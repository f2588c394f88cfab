//! The network that `core` runs, and its passage to and from a blob.

use super::Model;
use super::batch::{Batch, Pieces};
use super::layer::Layer;
use super::parameters::{Parameters, zeros};
use crate::data::sentence::Sentence;
use crate::hardware::Hardware;
use anyhow::{Context, Result};
use std::path::Path;
use tagtone_core::Blob;
use tagtone_core::blob::{Dimensions, Metadata, Shape};
use tagtone_core::decode::Calibration;
use tagtone_core::strings::Strings;
use tagtone_core::text::Vocabulary;
use tch::{Kind, Tensor};

const EPSILON: f64 = 1e-5;

/// The largest finite fp16 number.
const F16_MAX: f64 = 65504.0;

pub struct Student {
    pub dimensions: Dimensions,
    pub vocabulary: OwnedVocabulary,
    pub supertags: Vec<String>,
    pub parameters: Parameters,
}

/// `core`'s vocabulary, with the table that it borrows.
pub struct OwnedVocabulary {
    table: &'static [u8],
    pub pieces: Vocabulary<'static>,
}

impl OwnedVocabulary {
    /// Gives `None` unless there are at most 65,536 pieces and `[UNK]` is one.
    pub fn new(mut pieces: Vec<&str>) -> Option<Self> {
        pieces.sort_unstable();
        // A run makes a handful of vocabularies and uses them to its end.
        let table = &*string_table(&pieces).leak();
        Some(Self {
            table,
            pieces: Vocabulary::new(Strings::parse(table)?)?,
        })
    }
}

fn string_table(strings: &[impl AsRef<str>]) -> Vec<u8> {
    let mut table = vec![0; Strings::encoded_len(strings)];
    Strings::write(strings, &mut table).expect("the table was sized for these strings");
    table
}

pub fn size(shape: Shape) -> Vec<i64> {
    match shape {
        Shape::Vector(length) => vec![length as i64],
        Shape::Matrix(rows, columns) => vec![rows as i64, columns as i64],
    }
}

impl Student {
    /// The student in a file, and the file's bytes.
    pub fn open(path: &Path, hardware: Hardware) -> Result<(Self, Vec<u8>)> {
        let open = || {
            let bytes = std::fs::read(path)?;
            anyhow::Ok((Self::from_blob(&bytes, hardware)?, bytes))
        };
        open().with_context(|| format!("cannot load {}", path.display()))
    }

    pub fn from_blob(bytes: &[u8], hardware: Hardware) -> Result<Self> {
        let blob = Blob::parse(bytes)?;
        let dimensions = *blob.dimensions();
        let mut parameters = Parameters::new(hardware);
        for tensor in dimensions.tensors() {
            let values: Vec<_> = blob
                .tensor(tensor)
                .iter()
                .map(|half| half.to_f32())
                .collect();
            parameters.add(
                tensor.to_string(),
                &Tensor::from_slice(&values).reshape(size(tensor.shape(&dimensions))),
            );
        }
        Ok(Self {
            dimensions,
            vocabulary: OwnedVocabulary::new(blob.vocabulary().pieces().iter().collect())
                .expect("it was a vocabulary in the blob"),
            supertags: blob.supertags().iter().map(String::from).collect(),
            parameters,
        })
    }

    pub fn to_blob(
        &self,
        name: &str,
        provenance: &str,
        calibration: Calibration,
    ) -> Result<Vec<u8>> {
        let metadata = Metadata {
            name,
            provenance,
            dimensions: self.dimensions,
            calibration,
            vocabulary: self.vocabulary.table,
            supertags: &string_table(&self.supertags),
        };
        let mut bytes = vec![0; metadata.blob_size()?];
        metadata.write(&mut bytes, |tensor| {
            let values = self
                .parameters
                .stored(&tensor.to_string())
                .detach()
                .clamp(-F16_MAX, F16_MAX);
            Vec::<f32>::try_from(values.view(-1)).expect("trained tensors are f32")
        })?;
        Ok(bytes)
    }

    /// Changes the inventory, keeping what was learned of the categories that stay.
    pub fn set_supertags(&mut self, supertags: Vec<String>) {
        let known = self.supertags.len();
        let rows: Vec<_> = supertags
            .iter()
            .map(|new| {
                self.supertags
                    .iter()
                    .position(|old| old == new)
                    .unwrap_or(known) as i64
            })
            .collect();
        for name in ["head.supertag.weight", "head.supertag.bias"] {
            let old = self.parameters.stored(name).to_device(tch::Device::Cpu);
            let blank = zeros(&[&[1], &old.size()[1..]].concat());
            self.parameters.add(
                name,
                &Tensor::cat(&[old, blank], 0).index_select(0, &Tensor::from_slice(&rows)),
            );
        }
        self.dimensions.supertags = supertags.len();
        self.supertags = supertags;
    }

    /// Adds to each piece its two neighbours, each scaled by channel.
    fn mix(&self, index: usize, x: &Tensor, present: Option<&Tensor>) -> Tensor {
        let pieces = x.size()[1];
        let padded = present
            .map_or(x.shallow_clone(), |present| x * present.unsqueeze(2))
            .constant_pad_nd([0, 0, 1, 1]);
        let scale = |side| self.parameters.get(&format!("layer.{index}.mix.{side}"));
        x.addcmul(&padded.narrow(1, 0, pieces), &scale("previous"))
            .addcmul(&padded.narrow(1, 2, pieces), &scale("next"))
    }
}

impl Model for Student {
    fn parameters(&self) -> &Parameters {
        &self.parameters
    }

    fn window(&self) -> usize {
        self.dimensions.window
    }

    fn mask_piece(&self) -> i32 {
        self.vocabulary
            .pieces
            .pieces()
            .iter()
            .take_while(|&piece| piece != Vocabulary::UNKNOWN)
            .count() as i32
    }

    fn tokenize(&self, sentence: &Sentence, _manner: Option<&str>) -> Pieces {
        let mut pieces = Pieces::default();
        for word in &sentence.words {
            let encoded = self.vocabulary.pieces.encode(&sentence.text[word.clone()]);
            pieces.firsts.push(pieces.ids.len());
            pieces
                .ids
                .extend(encoded.pieces.iter().map(|&id| i32::from(id)));
            pieces.cases.resize(pieces.ids.len(), encoded.case as u8);
        }
        pieces
    }

    fn encode(&self, batch: &Batch, dropout: f64) -> Tensor {
        let parameters = &self.parameters;
        let pieces = batch.ids.size()[1];
        let x = parameters.linear("embed.lift", &parameters.rows("embed.pieces", &batch.ids))
            + parameters.get("embed.positions").narrow(0, 0, pieces)
            + parameters.rows("embed.cases", &batch.cases);
        let mut x = parameters.norm("embed.norm", &x, EPSILON);

        let places = Tensor::arange(pieces, (Kind::Float, parameters.hardware.device));
        let distances = (places.unsqueeze(1) - &places).abs();
        let padding = batch.padding_bias();
        let layer = Layer {
            heads: self.dimensions.heads as i64,
            epsilon: EPSILON,
            activation: |mut x| x.relu_(),
            dropout,
        };
        for index in 0..self.dimensions.layers {
            let slopes = parameters
                .stored(&format!("layer.{index}.slopes"))
                .view([-1, 1, 1]);
            let bias = padding
                .iter()
                .fold((-slopes * &distances).to_kind(x.kind()), |bias, padding| {
                    bias + padding
                });
            x = layer.forward(
                parameters,
                &format!("layer.{index}"),
                &self.mix(index, &x, batch.present.as_ref()),
                Some(&bias),
            );
        }
        x
    }
}
