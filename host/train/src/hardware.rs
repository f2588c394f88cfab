//! Where the arithmetic runs, and in what precision.

use crate::gpu::Gpu;
use anyhow::{Result, bail};
use tch::{Cuda, Device, Kind, Tensor};

#[derive(clap::Args)]
pub struct Arguments {
    /// Where to train. The default is CUDA if there is a GPU, and otherwise the CPU.
    #[arg(long)]
    device: Option<DeviceName>,

    /// The precision of activations. The default is bf16 where the GPU or CPU has it.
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
    pub const EXACT: Self = Self {
        device: Device::Cpu,
        kind: Kind::Float,
    };

    pub fn choose(arguments: &Arguments) -> Result<Self> {
        let gpus = Gpu::all();
        let advice = gpus.first().map(Gpu::advice);
        let device = match arguments.device {
            Some(DeviceName::Cpu) => Device::Cpu,
            _ if cuda_runs() => Device::Cuda(0),
            Some(DeviceName::Cuda) => bail!(
                "--device cuda: {}",
                advice
                    .as_deref()
                    .unwrap_or("there is no NVIDIA GPU with a driver")
            ),
            None => {
                advice.inspect(|advice| eprintln!("warning: {advice}"));
                Device::Cpu
            }
        };
        let has_bf16 = if device.is_cuda() {
            gpus.iter().all(Gpu::has_bf16)
        } else {
            cpu_has_bf16()
        };
        let kind = match arguments.precision {
            Some(Precision::Bf16) => Kind::BFloat16,
            None if has_bf16 => Kind::BFloat16,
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

/// Sends a batch's tensor to `device`. A plain copy would wait for the GPU to end its earlier work,
/// and the GPU would then wait for the next batch.
pub fn send(tensor: Tensor, device: Device) -> Tensor {
    match device.is_cuda() {
        true => (tensor.internal_pin_memory(device)).to_device_(device, tensor.kind(), true, false),
        false => tensor,
    }
}

/// libtorch also finds GPUs for which it has no kernels.
fn cuda_runs() -> bool {
    let one = || Tensor::f_ones(1, (Kind::Float, Device::Cuda(0)))?.f_double_value(&[0]);
    Cuda::is_available() && one().is_ok()
}

fn cpu_has_bf16() -> bool {
    cfg_select! {
        target_arch = "x86_64" => is_x86_feature_detected!("avx512bf16"),
        _ => false,
    }
}
