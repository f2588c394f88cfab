//! The Raspberry Pi Pico 2, as a USB serial port.

#![no_std]
#![no_main]

use rp235x_hal::block::ImageDef;
use rp235x_hal::clocks::init_clocks_and_plls;
use rp235x_hal::timer::CopyableTimer0;
use rp235x_hal::usb::UsbBus;
use rp235x_hal::{Timer, Watchdog, pac};
use tagtone_boards::stack;
use tagtone_firmware::{Board, Received};
use usb_device::bus::UsbBusAllocator;
use usb_device::prelude::{StringDescriptors, UsbDevice, UsbDeviceBuilder, UsbVidPid};
use usbd_serial::{SerialPort, USB_CLASS_CDC};

const CRYSTAL_HERTZ: u32 = 12_000_000;

/// The identifiers that pid.codes sets aside for testing. A product needs its own.
const USB_ID: UsbVidPid = UsbVidPid(0x1209, 0x0001);

/// Below 18, the HAL can lose a race with Windows while the device is being enumerated.
const CONTROL_PACKET_BYTES: u8 = 64;

#[unsafe(link_section = ".start_block")]
#[used]
static IMAGE: ImageDef = ImageDef::secure_exe();

#[rp235x_hal::entry]
fn main() -> ! {
    let mut chip = pac::Peripherals::take().expect("nothing has taken them");
    let resets = &mut chip.RESETS;
    let watchdog = &mut Watchdog::new(chip.WATCHDOG);
    let clocks = init_clocks_and_plls(
        CRYSTAL_HERTZ,
        chip.XOSC,
        chip.CLOCKS,
        chip.PLL_SYS,
        chip.PLL_USB,
        resets,
        watchdog,
    )
    .expect("the board's crystal gives these clocks");
    let timer = Timer::new_timer0(chip.TIMER0, resets, &clocks);
    let bus = UsbBusAllocator::new(UsbBus::new(
        chip.USB,
        chip.USB_DPRAM,
        clocks.usb_clock,
        true,
        resets,
    ));
    let serial = SerialPort::new(&bus);
    let device = UsbDeviceBuilder::new(&bus, USB_ID)
        .strings(&[StringDescriptors::default().product("Tagtone")])
        .expect("there is one language")
        .max_packet_size_0(CONTROL_PACKET_BYTES)
        .expect("full-speed USB allows this size")
        .device_class(USB_CLASS_CDC)
        .build();
    tagtone_boards::run(Pico {
        device,
        serial,
        timer,
    })
}

/// USB is polled only while reading and writing. During an analysis the host simply waits.
struct Pico<'a> {
    device: UsbDevice<'a, UsbBus>,
    serial: SerialPort<'a, UsbBus>,
    timer: Timer<CopyableTimer0>,
}

impl Board for Pico<'_> {
    const NAME: &'static str = "pico2";
    const CLOCK_UNIT: &'static str = "microseconds";

    fn read(&mut self) -> Received {
        let mut byte = [0];
        loop {
            self.device.poll(&mut [&mut self.serial]);
            if let Ok(1) = self.serial.read(&mut byte) {
                return Received::Byte(byte[0]);
            }
        }
    }

    fn write(&mut self, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            self.device.poll(&mut [&mut self.serial]);
            bytes = &bytes[self.serial.write(bytes).unwrap_or(0)..];
        }
    }

    fn clock(&mut self) -> u32 {
        self.timer.get_counter_low()
    }

    fn stack_used(&self) -> usize {
        stack::used()
    }
}
