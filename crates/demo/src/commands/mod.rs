//! The command line, and one module for each command. Its names are a contract: add, and change none.

pub(crate) mod bench;
pub(crate) mod completions;
pub(crate) mod doctor;
pub(crate) mod edit;
pub(crate) mod inspect;
pub(crate) mod mesh;
pub(crate) mod new;
pub(crate) mod render;

use std::path::PathBuf;

use clap::{Parser, Subcommand};

use crate::cli::Options;

const EXAMPLES: &str = "\
Examples:
  cuesta                                  fly over endless hills
  cuesta ground                           build a village
  cuesta castle.vox                       look at a MagicaVoxel scene
  cuesta N44W072.hgt --life               fly over real land, with forests
  cuesta saves/World --resources a.zip    fly over a Minecraft world
  cuesta render --seed 7 -o hills.png     draw one frame, with no display
  cuesta new home.cuesta                  make a world that is saved; open it with cuesta home.cuesta
  cuesta mesh castle.vox -o castle.glb    export a mesh
  cuesta mesh blockland --repeat 20       time the mesher

In the window, F1 lists the keys.";

/// A fast voxel engine on Vulkan. With no command, it opens a window.
#[derive(Parser)]
#[command(name = "cuesta", version, after_help = EXAMPLES)]
pub(crate) struct Cli {
    /// hills, isles, ground, blockland, a .vox file, a heightmap, a Minecraft world or schematic, or a .cuesta world
    #[arg(default_value = "hills")]
    pub(crate) source: PathBuf,
    #[command(subcommand)]
    pub(crate) command: Option<Command>,
    #[command(flatten)]
    pub(crate) options: Options,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Draw one fully loaded frame to a PNG; needs no display
    Render(render::Args),
    /// Mesh a finite source on the worker pool; needs no Vulkan
    Mesh(mesh::Args),
    /// Say what a file holds
    Inspect {
        /// A .vox file, a heightmap, a Minecraft world or schematic, or a .cuesta world
        file: PathBuf,
    },
    /// Make a saved world; never overwrites
    New(new::Args),
    /// Run edit commands from a file or standard input; needs no Vulkan
    Edit(edit::Args),
    /// Measure this machine
    Bench(bench::Args),
    /// List Vulkan devices, the SIMD level, and what is missing with how to get it
    Doctor,
    /// Print completions for a shell
    #[command(after_help = "Example:\n  source <(cuesta completions bash)")]
    Completions { shell: clap_complete::Shell },
}
