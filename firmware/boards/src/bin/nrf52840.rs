//! The nRF52840, wired as on Nordic's development kit: the debugger's serial port at 115200 baud.

#![no_std]
#![no_main]

use tagtone_boards::{registers, stack};
use tagtone_firmware::{Board, Received};

const TRANSMIT_PIN: u32 = 6;
const RECEIVE_PIN: u32 = 8;

const CLOCK: usize = 0x4000_0000;
const UART: usize = 0x4000_2000;
const TIMER: usize = 0x4000_8000;
const FLASH_CONTROLLER: usize = 0x4001_E000;
const GPIO: usize = 0x5000_0000;

registers! {
    // SAFETY: these are the chip's registers. None of them gives DMA a buffer, or writes to the
    // flash that holds the program.
    unsafe {
        VARIANT: u32 = 0x1000_0104;
        STORED_PROTECTION: u32 = 0x1000_1208;
        DISABLE_PROTECTION: u32 = 0x4000_0558;
        FLASH_READY: u32 = FLASH_CONTROLLER + 0x400;
        FLASH_MODE: u32 = FLASH_CONTROLLER + 0x504;
        RESET_CONTROL: u32 = 0xE000_ED0C;
        START_CRYSTAL: u32 = CLOCK;
        CRYSTAL_STARTED: u32 = CLOCK + 0x100;
        CACHE: u32 = FLASH_CONTROLLER + 0x540;
        START_RECEIVING: u32 = UART;
        START_SENDING: u32 = UART + 0x008;
        HAS_RECEIVED: u32 = UART + 0x108;
        HAS_SENT: u32 = UART + 0x11C;
        ERRORS: u32 = UART + 0x480;
        ENABLE: u32 = UART + 0x500;
        SELECT_TRANSMIT: u32 = UART + 0x50C;
        SELECT_RECEIVE: u32 = UART + 0x514;
        RECEIVED: u32 = UART + 0x518;
        TO_SEND: u32 = UART + 0x51C;
        BAUD_RATE: u32 = UART + 0x524;
        START_TIMER: u32 = TIMER;
        CAPTURE: u32 = TIMER + 0x040;
        TIMER_WIDTH: u32 = TIMER + 0x508;
        PRESCALER: u32 = TIMER + 0x510;
        CAPTURED: u32 = TIMER + 0x540;
        SET_HIGH: u32 = GPIO + 0x508;
        CONFIGURE_TRANSMIT: u32 = GPIO + 0x700 + 4 * TRANSMIT_PIN as usize;
        CONFIGURE_RECEIVE: u32 = GPIO + 0x700 + 4 * RECEIVE_PIN as usize;
    }
}

const OUTPUT: u32 = 0b0011;
const PULLED_UP_INPUT: u32 = 0b1100;
const BAUD_115200: u32 = 0x01D7_E000;
const WITHOUT_DMA: u32 = 4;
const THIRTY_TWO_BITS: u32 = 3;
/// 16 MHz divided by two to this power.
const ONE_MEGAHERTZ: u32 = 4;

const ERASED: u32 = u32::MAX;
const UNPROTECTED: u32 = 0x5A;
const READ_ONLY: u32 = 0;
const WRITABLE: u32 = 1;
const SYSTEM_RESET: u32 = 0x05FA_0004;

/// From revision 3, the chip shuts debuggers out at every power cycle unless both UICR.APPROTECT and
/// APPROTECT.DISABLE say otherwise. A lock that someone has stored is kept.
fn admit_debugger() {
    // The variant is four letters, such as AAF0, and the third is F from revision 3.
    if !matches!(VARIANT.get().to_be_bytes(), [_, _, b'F'..=b'Z', _]) {
        return;
    }
    if STORED_PROTECTION.get() == ERASED {
        for (register, value) in [
            (FLASH_MODE, WRITABLE),
            (STORED_PROTECTION, UNPROTECTED),
            (FLASH_MODE, READ_ONLY),
        ] {
            register.set(value);
            while FLASH_READY.get() == 0 {}
        }
        // The chip reads the stored word only at a reset.
        if STORED_PROTECTION.get() == UNPROTECTED {
            RESET_CONTROL.set(SYSTEM_RESET);
        }
    }
    DISABLE_PROTECTION.set(STORED_PROTECTION.get());
}

#[cortex_m_rt::entry]
fn main() -> ! {
    admit_debugger();

    // The internal oscillator is too loose for a serial port.
    START_CRYSTAL.set(1);
    while CRYSTAL_STARTED.get() == 0 {}
    CACHE.set(1);

    SET_HIGH.set(1 << TRANSMIT_PIN);
    CONFIGURE_TRANSMIT.set(OUTPUT);
    CONFIGURE_RECEIVE.set(PULLED_UP_INPUT);
    SELECT_TRANSMIT.set(TRANSMIT_PIN);
    SELECT_RECEIVE.set(RECEIVE_PIN);
    BAUD_RATE.set(BAUD_115200);
    ENABLE.set(WITHOUT_DMA);
    START_SENDING.set(1);
    START_RECEIVING.set(1);

    TIMER_WIDTH.set(THIRTY_TWO_BITS);
    PRESCALER.set(ONE_MEGAHERTZ);
    START_TIMER.set(1);
    tagtone_boards::run(Nrf52840)
}

struct Nrf52840;

impl Board for Nrf52840 {
    const NAME: &'static str = "nrf52840";
    const CLOCK_UNIT: &'static str = "microseconds";

    fn read(&mut self) -> Received {
        loop {
            let errors = ERRORS.get();
            if errors != 0 {
                ERRORS.set(errors);
                return Received::Lost;
            }
            if HAS_RECEIVED.get() != 0 {
                // Reading the byte raises the event again if another waits, so clear it first.
                HAS_RECEIVED.set(0);
                return Received::Byte(RECEIVED.get() as u8);
            }
        }
    }

    fn write(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            HAS_SENT.set(0);
            TO_SEND.set(byte.into());
            while HAS_SENT.get() == 0 {}
        }
    }

    fn clock(&mut self) -> u32 {
        CAPTURE.set(1);
        CAPTURED.get()
    }

    fn stack_used(&self) -> usize {
        stack::used()
    }
}
