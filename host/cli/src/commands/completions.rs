//! `tagtone completions`

use std::io::{self, Write};

use clap::CommandFactory;
use clap_complete::Shell;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  source <(tagtone completions bash)
  tagtone completions zsh > ~/.zfunc/_tagtone
  tagtone completions fish > ~/.config/fish/completions/tagtone.fish")]
pub struct Arguments {
    /// The shell to complete in.
    shell: Shell,
}

pub fn run(arguments: Arguments) -> anyhow::Result<()> {
    // The generator panics if it cannot write, so it is not given a pipe that may close.
    let mut script = Vec::new();
    clap_complete::generate(
        arguments.shell,
        &mut super::Arguments::command(),
        "tagtone",
        &mut script,
    );
    Ok(io::stdout().write_all(&script)?)
}
