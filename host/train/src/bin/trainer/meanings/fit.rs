//! Fits the rows, so that each phrase's sum points at its target.

use anyhow::Result;
use tagtone_meanings::{Entries, Meaning, WIDTH, words};
use tagtone_train::progress;
use tch::nn::{Adam, OptimizerConfig, VarStore};
use tch::{Device, Kind, Tensor};

const EPOCHS: usize = 12;
/// A small corpus gets more epochs, up to this many steps.
const LEAST_STEPS: usize = 300;
const BATCH: usize = 4096;
const RATE: f64 = 0.012;

/// One phrase in this many only measures the fit.
const HELD_OUT: usize = 50;

/// `[phrases, WIDTH]`: the vectors about their mean, along their main axes, each of length 1.
pub fn principal_components(vectors: &Tensor) -> Tensor {
    let centred = vectors - vectors.mean_dim(0, true, Kind::Float);
    let (_, axes) = centred.tr().matmul(&centred).linalg_eigh("L");
    let kept = axes.size()[1].min(WIDTH as i64);
    let reduced = centred.matmul(&axes.flip(1).narrow(1, 0, kept));
    (&reduced / reduced.norm_scalaropt_dim(2, 1, true)).constant_pad_nd([0, WIDTH as i64 - kept])
}

/// The rows, and their mean cosine on phrases held out. The first phrases are the entries.
pub fn rows(
    names: &[&str],
    entries: &Entries,
    phrases: &[String],
    targets: &Tensor,
    random: &mut fastrand::Rng,
) -> Result<(Vec<Meaning>, f64)> {
    let device = targets.device();
    let bag = |phrase: &String| {
        Vec::from_iter(entries.rows(&words(phrase)).flatten().map(|row| row as i64))
    };
    let bags = Vec::from_iter(phrases.iter().map(bag));
    let (held_out, mut order): (Vec<_>, Vec<_>) =
        (0..phrases.len()).partition(|&index| index >= names.len() && index % HELD_OUT == 0);

    // A pair's row only corrects its words' rows, so it starts at nothing.
    let is_word = Vec::from_iter(names.iter().map(|name| f32::from(!name.contains(' '))));
    let start = targets.narrow(0, 0, names.len() as i64)
        * Tensor::from_slice(&is_word).to_device(device).unsqueeze(1);
    let store = VarStore::new(device);
    let table = store.root().var_copy("rows", &start);
    let cosine = |batch: &[usize]| {
        let (mut rows, mut offsets) = (Vec::new(), Vec::new());
        for &index in batch {
            offsets.push(rows.len() as i64);
            rows.extend(&bags[index]);
        }
        let places = Vec::from_iter(batch.iter().map(|&index| index as i64));
        let [rows, offsets, places] =
            [rows, offsets, places].map(|values| Tensor::from_slice(&values).to_device(device));
        let (sums, ..) = Tensor::embedding_bag(
            &table,
            &rows,
            &offsets,
            false,
            0,
            false,
            None::<Tensor>,
            false,
        );
        Tensor::cosine_similarity(&sums, &targets.index_select(0, &places), 1, 1e-6)
            .mean(Kind::Float)
    };

    let mut optimizer = Adam::default().build(&store, RATE)?;
    let batches = order.len().div_ceil(BATCH);
    let epochs = EPOCHS.max(LEAST_STEPS / batches);
    let steps = epochs * batches;
    let bar = progress::bar("fitting", steps);
    for _ in 0..epochs {
        random.shuffle(&mut order);
        for batch in order.chunks(BATCH) {
            optimizer.set_lr(RATE * (1.0 - bar.position() as f64 / steps as f64));
            optimizer.backward_step(&-cosine(batch));
            bar.inc(1);
        }
    }
    bar.finish_and_clear();

    let values = Vec::<f32>::try_from(table.detach().to_device(Device::Cpu).flatten(0, 1))?;
    let rows = values.as_chunks().0.iter().copied().map(Meaning);
    Ok((rows.collect(), cosine(&held_out).double_value(&[])))
}
