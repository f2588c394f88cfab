//! No run loses a file that it was not asked to replace.

use std::fs::{self, File};

use tagtone_tests::Sandbox;

use crate::ANALYZE;

const REVIEWS: &str = "review\nGreat pizza\n";

#[test]
fn an_input_is_known_through_a_redirection_or_a_hard_link() {
    let sandbox = Sandbox::default();
    sandbox
        .pipe(&format!("{ANALYZE} -o piped"), REVIEWS)
        .assert_refused(&["also an input"]);
    fs::hard_link(sandbox.path("piped"), sandbox.path("in.csv")).unwrap();
    sandbox
        .run(&format!("{ANALYZE} in.csv -o piped"))
        .assert_refused(&["also an input"]);
    let appended = File::options().append(true).open(sandbox.path("in.csv"));
    let mut command = sandbox.command(&format!("{ANALYZE} in.csv"));
    assert!(
        !command
            .stdout(appended.unwrap())
            .output()
            .unwrap()
            .status
            .success()
    );
    assert_eq!(sandbox.read("piped"), REVIEWS);
}

#[test]
fn a_read_only_file_and_a_run_of_bad_rows_replace_nothing() {
    let sandbox = Sandbox::default();
    sandbox.write("old.csv", "old");
    let arguments = format!("{ANALYZE} -o old.csv --skip-errors");
    sandbox
        .pipe(&arguments, b"caf\xE9\n")
        .assert_refused(&["every row was skipped"]);
    let mut permissions = fs::metadata(sandbox.path("old.csv")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(sandbox.path("old.csv"), permissions).unwrap();
    sandbox
        .pipe(&arguments, REVIEWS)
        .assert_refused(&["old.csv", "read-only"]);
    assert_eq!(sandbox.read("old.csv"), "old");
}

#[cfg(unix)]
#[test]
fn a_dangling_link_gets_its_target_with_an_ordinary_mode() {
    let sandbox = Sandbox::default();
    std::os::unix::fs::symlink("target.txt", sandbox.path("link.txt")).unwrap();
    sandbox
        .pipe(&format!("{ANALYZE} -o link.txt"), REVIEWS)
        .text();
    assert!(sandbox.path("link.txt").is_symlink());
    assert!(sandbox.read("target.txt").contains("Great pizza"));
    let mode = |name| fs::metadata(sandbox.path(name)).unwrap().permissions();
    assert_eq!(mode("target.txt"), mode("piped"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_report_that_cannot_print_leaves_the_old_page() {
    let sandbox = Sandbox::default();
    sandbox.write("in.csv", REVIEWS);
    sandbox.write("old.html", "old");
    let full = File::options().write(true).open("/dev/full").unwrap();
    let mut command = sandbox.command("report in.csv -o old.html");
    assert!(!command.stdout(full).output().unwrap().status.success());
    assert_eq!(sandbox.read("old.html"), "old");
}
