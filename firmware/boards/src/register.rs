//! Memory-mapped registers, for the few that a serial port and a clock need.

/// A register that holds a `T`.
#[derive(Clone, Copy)]
pub struct Register<T = u32>(*mut T);

impl<T> Register<T> {
    /// # Safety
    ///
    /// The board has such a register at `address`, and no value written to it touches the
    /// program's memory. Any bits are a `T`.
    pub const unsafe fn at(address: usize) -> Self {
        Self(address as *mut T)
    }

    /// Reads it.
    pub fn get(self) -> T {
        // SAFETY: promised to `at`.
        unsafe { self.0.read_volatile() }
    }

    /// Writes it.
    pub fn set(self, value: T) {
        // SAFETY: promised to `at`.
        unsafe { self.0.write_volatile(value) }
    }
}

/// Names registers by their addresses, as constants: `registers! { unsafe { DATA: u32 = 0x4000; } }`.
///
/// The `unsafe` is the caller's own, who thereby makes [`Register::at`]'s promise for each.
#[macro_export]
macro_rules! registers {
    ($unsafe:tt { $($name:ident: $type:ty = $address:expr;)* }) => {$(
        const $name: $crate::Register<$type> = {
            let address: usize = $address;
            $unsafe { $crate::Register::at(address) }
        };
    )*};
}
