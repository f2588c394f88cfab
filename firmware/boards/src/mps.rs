//! Arm's MPS2 and MPS3 boards as QEMU has them: a CMSDK UART, and SysTick as a count of
//! instructions under `-icount shift=0`.

use core::arch::asm;
use core::sync::atomic::{AtomicU32, Ordering};

use cortex_m_rt::exception;
use tagtone_firmware::{Board, Received};

use crate::{registers, stack};

#[cfg(feature = "mps2-an386")]
mod this {
    pub const NAME: &str = "mps2-an386";
    pub const UART: usize = 0x4000_4000;
    pub const RECEIVE_INTERRUPT: usize = 0;
    pub const MEGAHERTZ: u64 = 25;
}

#[cfg(feature = "mps3-an547")]
mod this {
    pub const NAME: &str = "mps3-an547";
    pub const UART: usize = 0x5930_3000;
    pub const RECEIVE_INTERRUPT: usize = 33;
    pub const MEGAHERTZ: u64 = 32;
}

const NVIC: usize = 0xE000_E100 + this::RECEIVE_INTERRUPT / 32 * 4;
const NVIC_BIT: u32 = 1 << (this::RECEIVE_INTERRUPT % 32);

registers! {
    // SAFETY: these are the CMSDK UART's, the NVIC's and SysTick's, none of which touches memory.
    unsafe {
        DATA: u32 = this::UART;
        STATE: u32 = this::UART + 0x04;
        CONTROL: u32 = this::UART + 0x08;
        INTERRUPT_CLEAR: u32 = this::UART + 0x0C;
        BAUD_DIVIDER: u32 = this::UART + 0x10;
        NVIC_ENABLE: u32 = NVIC;
        NVIC_DISABLE: u32 = NVIC + 0x080;
        NVIC_UNPEND: u32 = NVIC + 0x180;
        SYSTICK_CONTROL: u32 = 0xE000_E010;
        SYSTICK_RELOAD: u32 = 0xE000_E014;
        SYSTICK_VALUE: u32 = 0xE000_E018;
    }
}

const TRANSMIT: u32 = 1 << 0;
const RECEIVE: u32 = 1 << 1;
const INTERRUPT_ON_RECEIVE: u32 = 1 << 3;
/// Counting, with its exception, from the processor's clock.
const SYSTICK_ON: u32 = 0b111;
const SYSTICK_PERIOD: u32 = 1 << 24;

static PERIODS: AtomicU32 = AtomicU32::new(0);

#[exception]
fn SysTick() {
    PERIODS.fetch_add(1, Ordering::Relaxed);
}

/// The board.
pub struct Mps(());

impl Mps {
    /// Starts its serial port and its clock.
    pub fn start() -> Self {
        BAUD_DIVIDER.set(16);
        CONTROL.set(TRANSMIT | RECEIVE | INTERRUPT_ON_RECEIVE);
        SYSTICK_RELOAD.set(SYSTICK_PERIOD - 1);
        SYSTICK_VALUE.set(0);
        SYSTICK_CONTROL.set(SYSTICK_ON);
        Self(())
    }
}

impl Board for Mps {
    const NAME: &'static str = this::NAME;
    const CLOCK_UNIT: &'static str = "instructions";

    fn read(&mut self) -> Received {
        while STATE.get() & RECEIVE == 0 {
            // SAFETY: this only holds interrupts back. The UART's wakes the core, and is never taken.
            unsafe { asm!("cpsid i") };
            INTERRUPT_CLEAR.set(RECEIVE);
            NVIC_UNPEND.set(NVIC_BIT);
            NVIC_ENABLE.set(NVIC_BIT);
            if STATE.get() & RECEIVE == 0 {
                // SAFETY: this only sleeps.
                unsafe { asm!("wfi") };
            }
            NVIC_DISABLE.set(NVIC_BIT);
            // SAFETY: interrupts were on before, and the UART's is off again.
            unsafe { asm!("dsb", "isb", "cpsie i") };
        }
        Received::Byte(DATA.get() as u8)
    }

    fn write(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            while STATE.get() & TRANSMIT != 0 {}
            DATA.set(byte.into());
        }
    }

    fn clock(&mut self) -> u32 {
        loop {
            let (periods, left) = (PERIODS.load(Ordering::Relaxed), SYSTICK_VALUE.get());
            // At zero, it is not known whether this period has been counted yet.
            if left > 0 && periods == PERIODS.load(Ordering::Relaxed) {
                let ticks = (u64::from(periods) + 1) * u64::from(SYSTICK_PERIOD) - u64::from(left);
                // QEMU runs an instruction each nanosecond.
                return (ticks * 1000 / this::MEGAHERTZ) as u32;
            }
        }
    }

    fn stack_used(&self) -> usize {
        stack::used()
    }
}
