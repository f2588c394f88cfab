//! AdamW, and Muon for the encoder's matrices. tch's own optimisers cannot save their state, which
//! an exact resumption needs.

use crate::network::parameters::Parameters;
use crate::recipe::Schedule;
use std::collections::BTreeMap;
use tch::{Kind, Tensor};

const BETAS: [f64; 2] = [0.9, 0.98];
const EPSILON: f64 = 1e-8;
const MAX_GRADIENT_NORM: f64 = 1.0;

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
            let (mut tensor, mut gradient) = (tensor.shallow_clone(), tensor.grad());
            gradient *= &clip;
            let is_matrix = tensor.dim() == 2;
            let (rate, mut update) = match schedule
                .muon_rate
                .filter(|_| is_matrix && name.starts_with("layer."))
            {
                Some(rate) => (rate, self.muon(name, &gradient, parameters.hardware.kind)),
                None => (
                    schedule
                        .head_rate
                        .filter(|_| name.starts_with("head."))
                        .unwrap_or(schedule.rate),
                    self.adam(name, &gradient),
                ),
            };
            if is_matrix {
                tensor *= 1.0 - pace * rate * schedule.weight_decay;
            }
            update *= pace * rate;
            tensor -= update;
            tensor.zero_grad();
        }
    }

    fn running_mean(&mut self, name: String, value: &Tensor, keep: f64) -> Tensor {
        self.moments
            .entry(name)
            .or_insert_with(|| value.zeros_like())
            .lerp_(value, 1.0 - keep)
    }

    fn adam(&mut self, name: &str, gradient: &Tensor) -> Tensor {
        let [mean_share, square_share] = BETAS.map(|beta| 1.0 - beta.powi(self.steps as i32));
        let mean = self.running_mean(format!("{name}.mean"), gradient, BETAS[0]);
        let mut spread = self
            .running_mean(format!("{name}.square"), &gradient.square(), BETAS[1])
            .sqrt();
        spread *= mean_share / square_share.sqrt();
        spread += EPSILON;
        mean / spread
    }

    /// The momentum with all its singular values brought near to one.
    fn muon(&mut self, name: &str, gradient: &Tensor, kind: Kind) -> Tensor {
        let mean = self.running_mean(format!("{name}.mean"), gradient, MUON_MOMENTUM);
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
        let mut optimizer = Optimizer::default();
        for step in 1..4 {
            optimizer.steps = step;
            assert!(
                optimizer
                    .adam("v", &gradient)
                    .allclose(&gradient.sign(), 0.0, 1e-4, false)
            );
        }
    }
}
