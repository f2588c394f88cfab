//! QEMU's MPS2 with a Cortex-M4F.

#![no_std]
#![no_main]

#[cortex_m_rt::entry]
fn main() -> ! {
    tagtone_boards::run(tagtone_boards::mps::Mps::start())
}
