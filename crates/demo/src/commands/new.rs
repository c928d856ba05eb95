//! `cuesta new`

use std::path::PathBuf;

use anyhow::ensure;
use cuesta_formats::WorldFile;
use serde_json::json;

use crate::{
    cli::Options,
    document::{self, Access},
    output,
    source::{Purpose, has_extension},
};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  cuesta new home.cuesta hills --seed 7\n  cuesta new town.cuesta ground --cells 100"
)]
pub(crate) struct Args {
    /// The file to make
    #[arg(value_name = "WORLD.cuesta")]
    world: PathBuf,
    /// hills, isles, ground, blockland, a .vox file, a heightmap, or a Minecraft world or schematic; the world keeps a copy
    #[arg(default_value = "hills")]
    source: PathBuf,
}

pub(crate) fn run(Args { world, source }: &Args, options: &Options) -> anyhow::Result<()> {
    ensure!(
        !has_extension(source, "cuesta"),
        "{}: it is a world already; copy the file",
        source.display()
    );
    let mut document = document::open(source, options, Access::Read, Purpose::Script)?;
    document.create_file(world).map_err(document::with_advice)?;
    if options.picture.eye.or(options.picture.target).is_some() {
        let pose = document::pose(&document, options)?;
        document::keep_pose(&mut document, pose);
    }
    document.save()?;
    Ok(output::report(
        options.json,
        &json!({ "world": world.to_string_lossy(), "format": WorldFile::FORMAT }),
    )?)
}
