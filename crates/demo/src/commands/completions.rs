//! `cuesta completions`

use std::io::{self, Write};

use clap::CommandFactory;

use super::Cli;

pub(crate) fn run(shell: clap_complete::Shell) -> anyhow::Result<()> {
    // The generator panics if its writer fails, as a closed pipe does.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "cuesta", &mut script);
    Ok(io::stdout().write_all(&script)?)
}
