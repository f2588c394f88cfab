//! QEMU's MPS3 with a Cortex-M55.

#![no_std]
#![no_main]

#[cortex_m_rt::entry]
fn main() -> ! {
    tagtone_boards::run(tagtone_boards::mps::Mps::start())
}
