//! AdamW, and Muon for the encoder's matrices. tch's own optimisers cannot save their state, which
//! an exact resumption needs.

use crate::network::parameters::Parameters;
use crate::recipe::Schedule;
use std::collections::BTreeMap;
use tch::{Kind, Tensor};

const BETAS: [f64; 2] = [0.9, 0.98];
const EPSILON: f64 = 1e-8;
const MAX_GRADIENT_NORM: f64 = 1.0;
/// For each thread. libtorch gives a thread no fewer.
const SLICE_NUMBERS: usize = 32_768;

const MUON_MOMENTUM: f64 = 0.95;
/// The Newton-Schulz polynomial of Jordan et al. (2024), and how often it is applied.
const MUON_POLYNOMIAL: [f64; 3] = [3.4445, -4.775, 2.0315];
const MUON_STEPS: usize = 5;
/// The typical size of AdamW's update, which Muon's is given so that their rates are alike.
const MUON_UPDATE_SIZE: f64 = 0.2;

#[derive(Default)]
pub struct Optimizer {
    pub steps: usize,
    /// Running means, by the name of their tensor.
    pub moments: BTreeMap<String, Tensor>,
}

impl Optimizer {
    /// Applies the gradients and clears them. `pace` scales every rate.
    pub fn step(&mut self, parameters: &Parameters, schedule: &Schedule, pace: f64) {
        let _guard = tch::no_grad_guard();
        self.steps += 1;
        let with_gradient = || {
            parameters
                .trained()
                .filter(|(_, tensor)| tensor.grad().defined())
        };
        let norms: Vec<_> = with_gradient()
            .map(|(_, tensor)| tensor.grad().norm())
            .collect();
        let clip =
            (Tensor::stack(&norms, 0).norm().reciprocal() * MAX_GRADIENT_NORM).clamp_max(1.0);

        for (name, tensor) in with_gradient() {
            let is_matrix = tensor.dim() == 2;
            let apply = |mut weights: Tensor, mut update: Tensor, rate: f64| {
                if is_matrix {
                    weights *= 1.0 - pace * rate * schedule.weight_decay;
                }
                update *= pace * rate;
                weights -= update;
            };
            let mut gradient = tensor.grad();
            if let Some(rate) = schedule
                .muon_rate
                .filter(|_| is_matrix && name.starts_with("layer."))
            {
                gradient *= &clip;
                let update = self.muon(name, &gradient, parameters.hardware.kind);
                apply(tensor.shallow_clone(), update, rate);
                let _ = gradient.zero_();
                continue;
            }
            let head_rate = schedule.head_rate.filter(|_| name.starts_with("head."));
            let [mean, square] = ["mean", "square"].map(|part| self.moment(name, part, &gradient));
            for [weights, mut gradient, mean, square] in slices([tensor, &gradient, &mean, &square])
            {
                gradient *= &clip;
                let update = adam(&gradient, mean, square, self.steps);
                apply(weights, update, head_rate.unwrap_or(schedule.rate));
                let _ = gradient.zero_();
            }
        }
    }

    fn moment(&mut self, name: &str, part: &str, like: &Tensor) -> Tensor {
        self.moments
            .entry(format!("{name}.{part}"))
            .or_insert_with(|| like.zeros_like())
            .shallow_clone()
    }

    /// The momentum with all its singular values brought near to one.
    fn muon(&mut self, name: &str, gradient: &Tensor, kind: Kind) -> Tensor {
        let mut mean = self.moment(name, "mean", gradient);
        let mean = mean.lerp_(gradient, 1.0 - MUON_MOMENTUM);
        let ahead = gradient.lerp(&mean, MUON_MOMENTUM);
        let size = ahead.size();
        let make_wide = |x: Tensor| if size[0] > size[1] { x.tr() } else { x };
        let mut x = make_wide((&ahead / (ahead.norm() + EPSILON)).to_kind(kind));
        let [linear, cubic, quintic] = MUON_POLYNOMIAL;
        // A batch of one, since only that product can scale and add in the same call.
        x = x.unsqueeze(0);
        for _ in 0..MUON_STEPS {
            let gram = x.bmm(&x.transpose(1, 2));
            let factor = gram.baddbmm(&gram, &gram, cubic, quintic);
            x = x.baddbmm(&factor, &x, linear, 1.0);
        }
        make_wide(x.squeeze_dim(0)).to_kind(Kind::Float)
            * (MUON_UPDATE_SIZE * (size[0].max(size[1]) as f64).sqrt())
    }
}

/// Moves the running means of a gradient and of its square, and gives the update.
fn adam(gradient: &Tensor, mut mean: Tensor, mut square: Tensor, steps: usize) -> Tensor {
    let [mean_share, square_share] = BETAS.map(|beta| 1.0 - beta.powi(steps as i32));
    let mut spread = square.lerp_(&gradient.square(), 1.0 - BETAS[1]).sqrt();
    spread *= mean_share / square_share.sqrt();
    spread += EPSILON;
    mean.lerp_(gradient, 1.0 - BETAS[0]) / spread
}

/// The same parts of tensors of one shape. AdamW passes over its numbers a dozen times, which on a CPU
/// is quick only while they stay in the cache.
fn slices(tensors: [&Tensor; 4]) -> impl Iterator<Item = [Tensor; 4]> {
    let count = tensors[0].numel();
    let length = match tensors[0].device().is_cuda() {
        true => count.max(1),
        false => SLICE_NUMBERS * tch::get_num_threads() as usize,
    };
    let flat = tensors.map(|tensor| tensor.view(-1));
    (0..count).step_by(length).map(move |start| {
        (flat.each_ref()).map(|all| all.narrow(0, start as i64, length.min(count - start) as i64))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn muon_evens_out_singular_values_and_keeps_directions() {
        let gradient = Tensor::from_slice2(&[[8.0_f32, 0.0], [0.0, -0.5], [0.0, 0.0], [0.0, 0.0]]);
        let update =
            Optimizer::default().muon("m", &gradient, Kind::Float) / (MUON_UPDATE_SIZE * 2.0);
        assert!(
            update.allclose(&gradient.sign(), 0.0, 0.35, false),
            "{update}"
        );
    }

    #[test]
    fn adam_takes_unit_steps_along_a_steady_gradient() {
        let gradient = Tensor::from_slice(&[3.0_f32, -0.01]);
        let (mean, square) = (gradient.zeros_like(), gradient.zeros_like());
        for step in 1..4 {
            let update = adam(
                &gradient,
                mean.shallow_clone(),
                square.shallow_clone(),
                step,
            );
            assert!(update.allclose(&gradient.sign(), 0.0, 1e-4, false));
        }
    }

    #[test]
    fn slices_reach_each_number_once() {
        let length = (SLICE_NUMBERS * tch::get_num_threads() as usize + 1) as i64;
        let tensors = [(); 4].map(|()| crate::network::parameters::zeros(&[2, length]));
        let parts = Vec::from_iter(slices(tensors.each_ref()));
        assert_eq!(parts.len(), 3);
        parts.into_iter().flatten().for_each(|mut part| part += 1.0);
        for tensor in tensors {
            assert!(tensor.equal(&tensor.ones_like()));
        }
    }
}
