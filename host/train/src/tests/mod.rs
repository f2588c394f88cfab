//! Tests that cross modules.

mod encoders;
mod parity;
mod resumption;
mod systems;

use crate::hardware::Hardware;
use crate::network::student::Student;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../..")
        .join(path)
}

/// A student with random weights, and its blob.
fn toy() -> (Student, Vec<u8>) {
    stored("format-1/toy.tagtone").unwrap()
}

fn stored(fixture: &str) -> anyhow::Result<(Student, Vec<u8>)> {
    Student::open(
        &in_repository("tests/fixtures").join(fixture),
        Hardware::EXACT,
    )
}

/// libtorch has one random generator for all threads.
fn own_generator() -> MutexGuard<'static, ()> {
    static GENERATOR: Mutex<()> = Mutex::new(());
    GENERATOR.lock().unwrap_or_else(PoisonError::into_inner)
}
