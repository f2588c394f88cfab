//! The `tagtone` command.

fn main() -> std::process::ExitCode {
    tagtone::commands::run(std::env::args_os())
}
