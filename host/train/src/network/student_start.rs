//! A new student: its vocabulary and first weights, cut from a pretrained encoder.

use super::batch::Example;
use super::parameters::{Parameters, random_matrix, zeros};
use super::pretrained::Pretrained;
use super::student::{Student, size};
use super::systems::{Head, System};
use super::vocabulary::OwnedVocabulary;
use super::{head, imitation};
use crate::data::patterns;
use crate::data::sentence::Sentence;
use crate::hardware::Hardware;
use crate::recipe::Shape;
use anyhow::{Result, ensure};
use tagtone_core::blob::Dimensions;
use tagtone_core::text::Vocabulary;
use tch::{Kind, Tensor};

/// The spread of new position embeddings, as in BERT.
const POSITION_SPREAD: f64 = 0.02;

/// Copied heads already know where to look, so they start with this share of a new head's slope.
const COPIED_SLOPE: f64 = 0.1;

/// With `sample`, it starts from the encoder's first layers, which it imitates on those sentences.
pub fn cut(
    source: &Pretrained,
    shape: Shape,
    vocabulary: OwnedVocabulary,
    supertags: &[String],
    sample: Option<&[Sentence]>,
    hardware: Hardware,
) -> Result<Student> {
    let copy_layers = sample.is_some();
    let dimensions = Dimensions {
        vocabulary: vocabulary.pieces.pieces().len(),
        ..shape.dimensions(supertags.len())
    };
    let mut parameters = Parameters::new(Hardware::EXACT);
    for tensor in dimensions.tensors() {
        let name = tensor.to_string();
        parameters.add(&name, &blank(&name, &size(tensor.shape(&dimensions))));
    }
    head::add(
        &mut parameters,
        Head::Labels(System::Full),
        shape.width as i64,
        shape.head_width as i64,
        supertags.len() as i64,
    );

    let their_id = |piece: &str| {
        let spellings = [
            Some(piece),
            patterns::gloss(piece),
            Some(Vocabulary::UNKNOWN),
        ];
        let mut ids = spellings
            .into_iter()
            .filter_map(|piece| source.tokenizer.token_to_id(piece?));
        ids.next().map_or(0, i64::from)
    };
    let ids = Vec::from_iter(vocabulary.pieces.pieces().iter().map(their_id));
    let mut table = source.tensors["embed.pieces"].index_select(0, &Tensor::from_slice(&ids));
    if copy_layers {
        copy(source, shape, &mut parameters)?;
        table = table.narrow(1, 0, shape.width as i64);
    }
    ensure!(
        table.size().iter().all(|&side| side >= shape.rank as i64),
        "the rank is larger than the embeddings that it is cut from"
    );
    let mean = table.mean_dim(0, true, None);
    let components = (&table - &mean)
        .svd(true, true)
        .2
        .narrow(1, 0, shape.rank as i64);
    parameters.add("embed.pieces", &(table - &mean).matmul(&components));
    if copy_layers {
        parameters.add("embed.lift.weight", &components);
        let positions = parameters.stored("embed.positions") + mean;
        parameters.add("embed.positions", &positions);
    }
    let mut student = Student {
        dimensions,
        vocabulary,
        supertags: supertags.into(),
        topics: Vec::new(),
        languages: String::new(),
        parameters,
    };
    if let Some(sample) = sample {
        let examples = Example::all(&student, sample, None);
        imitation::imitate(&mut student, source, &ids, &examples)?;
    }
    student.parameters = student.parameters.moved(hardware);
    Ok(student)
}

/// A tensor that has learned nothing.
fn blank(name: &str, size: &[i64]) -> Tensor {
    match *size {
        [rows, columns] if name == "embed.lift.weight" => {
            Tensor::eye_m(rows, columns, (Kind::Float, tch::Device::Cpu))
        }
        [rows, columns] if name.ends_with(".weight") => random_matrix(rows, columns),
        _ if name == "embed.positions" => zeros(size).randn_like() * POSITION_SPREAD,
        _ if name.ends_with("norm.weight") => zeros(size).ones_like(),
        // As in ALiBi: from heads that look close by to heads that look everywhere.
        [heads] if name.ends_with(".slopes") => Tensor::from_slice(
            &(1..=heads)
                .map(|head| (-8.0 * head as f32 / heads as f32).exp2())
                .collect::<Vec<_>>(),
        ),
        _ => zeros(size),
    }
}

/// Copies the first channels of the positions and the norms.
fn copy(source: &Pretrained, shape: Shape, parameters: &mut Parameters) -> Result<()> {
    let config = &source.config;
    ensure!(
        shape.layers <= config.num_hidden_layers
            && shape.width <= config.hidden_size
            && shape.feed_forward <= config.intermediate_size
            && shape.window as i64 + 2 <= source.tensors["embed.positions"].size()[0]
            && shape.width / shape.heads == config.hidden_size / config.num_attention_heads,
        "copy_layers needs a shape no larger than the encoder's, with heads of the same size"
    );
    for (name, tensor) in &source.tensors {
        if name.contains("norm.") && parameters.has(name) {
            parameters.add(name, &tensor.narrow(0, 0, shape.width as i64));
        }
    }
    // The encoder's first position is that of its start token.
    let positions = source.tensors["embed.positions"].narrow(0, 1, shape.window as i64);
    parameters.add(
        "embed.positions",
        &positions.narrow(1, 0, shape.width as i64),
    );
    for layer in 0..shape.layers {
        let name = format!("layer.{layer}.slopes");
        parameters.add(&name, &(parameters.stored(&name) * COPIED_SLOPE));
    }
    Ok(())
}
