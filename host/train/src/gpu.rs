//! What NVIDIA's driver says of the GPUs, which libtorch does not tell.

use std::process::Command;

/// PyPI's torch is built for CUDA 13, which needs this driver and these GPUs or later ones.
const OLDEST_DRIVER: u32 = 580;
const OLDEST_CAPABILITY: f32 = 7.5;

/// Earlier GPUs only emulate bf16, more slowly than they run f32.
const BF16_CAPABILITY: f32 = 8.0;

#[derive(Debug, PartialEq)]
pub struct Gpu {
    name: String,
    driver: u32,
    capability: f32,
}

impl Gpu {
    /// None if there is no driver.
    pub fn all() -> Vec<Self> {
        let query = [
            "--query-gpu=driver_version,compute_cap,name",
            "--format=csv,noheader",
        ];
        let answer = Command::new("nvidia-smi").args(query).output();
        let listing = answer.map(|answer| answer.stdout).unwrap_or_default();
        String::from_utf8_lossy(&listing)
            .lines()
            .filter_map(Self::parse)
            .collect()
    }

    fn parse(line: &str) -> Option<Self> {
        let mut fields = line.splitn(3, ", ");
        Some(Self {
            driver: fields.next()?.split('.').next()?.parse().ok()?,
            capability: fields.next()?.parse().ok()?,
            name: fields.next()?.into(),
        })
    }

    pub fn has_bf16(&self) -> bool {
        self.capability >= BF16_CAPABILITY
    }

    /// Why libtorch cannot use it, and what would help.
    pub fn advice(&self) -> String {
        let Self {
            name,
            driver,
            capability,
        } = self;
        let cause = if *capability < OLDEST_CAPABILITY {
            "PyPI's torch has no kernels for a GPU so old".into()
        } else if *driver < OLDEST_DRIVER {
            format!("its driver is {driver}, and PyPI's torch needs {OLDEST_DRIVER}")
        } else {
            "this libtorch has no CUDA, or CUDA_VISIBLE_DEVICES hides the GPU".into()
        };
        format!(
            "the {name} is not used: {cause}. Run `python3 -m pip install --force-reinstall torch==2.11.0 \
             --index-url https://download.pytorch.org/whl/{}`, and then this command again",
            if *capability < OLDEST_CAPABILITY || *driver < OLDEST_DRIVER {
                "cu126"
            } else {
                "cu130"
            }
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_cause_is_named_and_only_new_gpus_get_bf16() {
        for (line, has_bf16, cause, build) in [
            (
                "580.65.06, 7.0, Tesla V100-SXM2-16GB",
                false,
                "no kernels",
                "cu126",
            ),
            (
                "535.104.05, 7.5, Tesla T4",
                false,
                "its driver is 535",
                "cu126",
            ),
            (
                "581.29, 8.9, NVIDIA GeForce RTX 4090",
                true,
                "has no CUDA",
                "cu130",
            ),
        ] {
            let gpu = Gpu::parse(line).unwrap();
            assert_eq!(gpu.has_bf16(), has_bf16);
            assert!(
                gpu.advice().contains(cause) && gpu.advice().contains(build),
                "{}",
                gpu.advice()
            );
        }
        assert_eq!(Gpu::parse("No devices were found"), None);
    }
}
