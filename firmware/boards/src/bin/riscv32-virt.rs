//! QEMU's RISC-V 32 `virt` machine, started with `-bios none`.

#![no_std]
#![no_main]

use core::arch::{asm, global_asm};

use tagtone_boards::{registers, stack};
use tagtone_firmware::{Board, Received};

const UART: usize = 0x1000_0000;
const PLIC: usize = 0x0C00_0000;
const UART_INTERRUPT: usize = 10;

registers! {
    // SAFETY: these are the machine's 16550 UART's and its PLIC's, neither of which touches memory.
    unsafe {
        DATA: u8 = UART;
        INTERRUPT_ON_RECEIVE: u8 = UART + 1;
        STATUS: u8 = UART + 5;
        PRIORITY: u32 = PLIC + 4 * UART_INTERRUPT;
        ENABLE: u32 = PLIC + 0x2000;
        CLAIM: u32 = PLIC + 0x20_0004;
    }
}

const HAS_DATA: u8 = 1 << 0;
const CAN_SEND: u8 = 1 << 5;

// Sets the stack, turns on the FPU, and lets outside interrupts end a `wfi` without being taken.
global_asm!(
    ".pushsection .text.start, \"ax\"",
    ".global _start",
    "_start:",
    "la sp, _stack_start",
    "li t0, 1 << 13",
    "csrs mstatus, t0",
    "li t0, 1 << 11",
    "csrs mie, t0",
    "tail {main}",
    ".popsection",
    main = sym main,
);

extern "C" fn main() -> ! {
    PRIORITY.set(1);
    ENABLE.set(1 << UART_INTERRUPT);
    INTERRUPT_ON_RECEIVE.set(1);
    tagtone_boards::run(Virt)
}

struct Virt;

impl Board for Virt {
    const NAME: &'static str = "riscv32-virt";
    const CLOCK_UNIT: &'static str = "instructions";

    fn read(&mut self) -> Received {
        while STATUS.get() & HAS_DATA == 0 {
            // SAFETY: this only sleeps.
            unsafe { asm!("wfi") };
            CLAIM.set(CLAIM.get());
        }
        Received::Byte(DATA.get())
    }

    fn write(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            while STATUS.get() & CAN_SEND == 0 {}
            DATA.set(byte);
        }
    }

    fn clock(&mut self) -> u32 {
        let instructions;
        // SAFETY: this only reads a counter.
        unsafe { asm!("csrr {}, minstret", out(reg) instructions) };
        instructions
    }

    fn stack_used(&self) -> usize {
        stack::used()
    }
}
