//! A value that serves one call at a time, and refuses another meanwhile.

use core::cell::UnsafeCell;
use core::sync::atomic::{AtomicBool, Ordering};

use crate::status::*;

pub(crate) struct Exclusive<T> {
    is_busy: AtomicBool,
    value: UnsafeCell<T>,
}

/// Frees the value even if its user panics.
struct Turn<'a>(&'a AtomicBool);

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.0.store(false, Ordering::Release);
    }
}

impl<T> Exclusive<T> {
    pub(crate) fn new(value: T) -> Self {
        Self {
            is_busy: AtomicBool::new(false),
            value: UnsafeCell::new(value),
        }
    }

    pub(crate) fn with<R>(&self, work: impl FnOnce(&mut T) -> R) -> Result<R, Status> {
        require(!self.claim(), TAGTONE_ERROR_BUSY)?;
        let _turn = Turn(&self.is_busy);
        // SAFETY: the flag admits one caller. On a CPU that cannot swap it, the header forbids two.
        Ok(work(unsafe { &mut *self.value.get() }))
    }

    /// Sets the flag, and gives what it was.
    #[cfg(target_has_atomic = "8")]
    fn claim(&self) -> bool {
        self.is_busy.swap(true, Ordering::Acquire)
    }

    /// This misses only a thread that is switched in between the two steps.
    #[cfg(not(target_has_atomic = "8"))]
    fn claim(&self) -> bool {
        let was_busy = self.is_busy.load(Ordering::Acquire);
        if !was_busy {
            self.is_busy.store(true, Ordering::SeqCst);
        }
        was_busy
    }
}
