//! Where the arithmetic runs, and in what precision.

use anyhow::{Result, ensure};
use tch::{Cuda, Device, Kind};

#[derive(clap::Args)]
pub struct Arguments {
    /// Where to train. The default is CUDA if there is a GPU, and otherwise the CPU.
    #[arg(long)]
    device: Option<DeviceName>,

    /// The precision of activations. The default is bf16 on a GPU or on a CPU that has it.
    /// Trained weights stay in f32 either way.
    #[arg(long)]
    precision: Option<Precision>,

    /// CPU threads. The default is one for each core.
    #[arg(long, value_parser = clap::value_parser!(i32).range(1..))]
    threads: Option<i32>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum DeviceName {
    Cpu,
    Cuda,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Precision {
    Bf16,
    F32,
}

#[derive(Clone, Copy, Debug)]
pub struct Hardware {
    pub device: Device,
    /// The type of activations.
    pub kind: Kind,
}

impl Hardware {
    /// The setting in which results are compared with other implementations.
    #[cfg(test)]
    pub const EXACT: Self = Self {
        device: Device::Cpu,
        kind: Kind::Float,
    };

    pub fn choose(arguments: &Arguments) -> Result<Self> {
        let device = match arguments.device {
            None => Device::cuda_if_available(),
            Some(DeviceName::Cpu) => Device::Cpu,
            Some(DeviceName::Cuda) => {
                ensure!(Cuda::is_available(), "--device cuda: libtorch finds no GPU");
                Device::Cuda(0)
            }
        };
        let kind = match arguments.precision {
            Some(Precision::Bf16) => Kind::BFloat16,
            None if device.is_cuda() || cpu_has_bf16() => Kind::BFloat16,
            _ => Kind::Float,
        };
        if let Some(threads) = arguments.threads {
            tch::set_num_threads(threads);
        }
        eprintln!(
            "device: {device:?}, {kind:?}, {} threads",
            tch::get_num_threads()
        );
        Ok(Self { device, kind })
    }
}

fn cpu_has_bf16() -> bool {
    cfg_select! {
        target_arch = "x86_64" => is_x86_feature_detected!("avx512bf16"),
        _ => false,
    }
}
