//! The kernels' tests pass over a kernel that is not detected, so a run that is meant for one must
//! be seen to have had it.

use std::process::Command;

use anyhow::{Context, ensure};
use tagtone_core::Kernel;

/// Runs the core's tests, and fails unless they pass on exactly these kernels, fastest first.
pub fn test(tests: &mut Command, expected: &[&str]) -> anyhow::Result<()> {
    let output = tests.output().context("cannot run cargo")?;
    let said = String::from_utf8([output.stderr, output.stdout].concat())?;
    eprint!("{said}");
    ensure!(output.status.success(), "the kernels' tests failed");
    let tested = tested(&said);
    ensure!(
        tested == expected,
        "the tests ran on {tested:?}, and are meant to run on {expected:?}"
    );
    Ok(())
}

/// The tests name each kernel that they lack.
fn tested(said: &str) -> Vec<&'static str> {
    let is_tested = |name: &&str| !said.contains(&format!("kernel {name}: NOT TESTED"));
    Kernel::NAMES.iter().copied().filter(is_tested).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn passing_tests_are_not_enough_without_the_kernel() {
        let passes = |detected: &[&str]| {
            let lacking = Kernel::NAMES.iter().filter(|name| !detected.contains(name));
            let mut tests = Command::new("echo");
            tests.args(lacking.map(|name| format!("kernel {name}: NOT TESTED,")));
            test(&mut tests, &["neon-dot", "neon", "portable"]).is_ok()
        };
        assert!(passes(&["neon-dot", "neon", "portable"]));
        assert!(!passes(&["neon", "portable"]));
        assert!(!passes(Kernel::NAMES));
    }

    /// The standard library asks the CPU by other code than the core does.
    #[cfg(target_arch = "x86_64")]
    #[test]
    fn each_kernel_that_this_cpu_can_run_is_detected() {
        use std::is_x86_feature_detected as has;
        let avx2 = has!("avx2") && has!("fma") && has!("f16c");
        let avx512 = has!("avx512f") && has!("avx512bw") && has!("avx512vl");
        for (name, can_run) in [
            ("avx2", avx2),
            ("avx-vnni", avx2 && has!("avxvnni")),
            ("avx512-vnni", avx2 && avx512 && has!("avx512vnni")),
        ] {
            assert_eq!(Kernel::named(name).is_some(), can_run, "{name}");
        }
    }
}
