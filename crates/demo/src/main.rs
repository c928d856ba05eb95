//! The `cuesta` program. It is the engine's first embedder, and uses only the crates' public API.

mod cli;
mod commands;
mod document;
mod gpu;
mod heap;
mod interrupt;
mod output;
mod source;
mod stage;
mod window;

use std::{
    io::{self, Write},
    process::ExitCode,
};

use clap::Parser;

use crate::commands::{Cli, Command};

fn main() -> ExitCode {
    let Cli { source, command, options } = Cli::parse();
    output::show_warnings();
    interrupt::survive_file_size_limit();
    let result = match command {
        None => window::run(&source, &options),
        Some(Command::Render(args)) => commands::render::run(&args, &options),
        Some(Command::Mesh(args)) => commands::mesh::run(&args, &options),
        Some(Command::Inspect { file }) => commands::inspect::run(&file, &options),
        Some(Command::New(args)) => commands::new::run(&args, &options),
        Some(Command::Edit(args)) => commands::edit::run(&args, &options),
        Some(Command::Bench(args)) => commands::bench::run(&args, &options),
        Some(Command::Doctor) => commands::doctor::run(&options),
        Some(Command::Completions { shell }) => commands::completions::run(shell),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        // Whoever was reading has had enough.
        Err(error)
            if error
                .downcast_ref::<io::Error>()
                .is_some_and(|e| e.kind() == io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            let _ = writeln!(io::stderr(), "error: {}", format!("{error:#}").replace('\n', " "));
            ExitCode::FAILURE
        }
    }
}
