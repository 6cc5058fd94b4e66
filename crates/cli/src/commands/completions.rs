//! `fieldcraft completions`

use clap::CommandFactory;
use clap_complete::Shell;

use crate::{Cli, Exit, output};

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(fieldcraft completions bash)")]
pub struct Args {
    /// The shell that will read the script
    shell: Shell,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "fieldcraft", &mut script);
    output::print(String::from_utf8(script)?.trim_end())?;
    Ok(Exit::Done)
}
