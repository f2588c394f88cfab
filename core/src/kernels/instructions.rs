//! What each instruction set provides.

use super::in_place::loops::{InPlaceTask, Plain};
use super::int8::product::{Form, MultiplyInt8};
use super::portable::Portable;
use super::simd::Task;

/// How many pieces a kernel wants at once.
#[derive(Clone, Copy)]
pub(crate) struct BatchRows {
    /// A pass runs once it holds more than this: enough to read each weight from afar only once for
    /// many tokens.
    pub(crate) pass: usize,
    /// A layer runs on no more than this, or one window, so that they stay in a core's own cache.
    pub(crate) group: usize,
}

/// One instruction set. A value of the implementing type proves that the CPU has it.
///
/// It may do any product in its own way, as long as the bits come out the same.
pub(super) trait Instructions: Copy {
    const BATCH_ROWS: BatchRows = BatchRows {
        pass: 60,
        group: 140,
    };

    fn detect() -> Option<Self>;

    fn run(self, task: impl Task);

    /// Work on an int8 blob where it lies.
    fn run_in_place(self, task: impl InPlaceTask) {
        task.run_in_place(Plain);
    }

    /// The form in which `multiply` wants rows of so many columns, which may come from a ReLU.
    fn form(self, _columns: usize, is_rectified: bool) -> Form {
        Form::best(is_rectified, false)
    }

    fn multiply(self, product: MultiplyInt8<'_>) {
        self.run(product);
    }
}

impl Instructions for Portable {
    fn detect() -> Option<Self> {
        Some(Self)
    }

    #[inline(never)]
    fn run(self, task: impl Task) {
        task.run(self);
    }
}
