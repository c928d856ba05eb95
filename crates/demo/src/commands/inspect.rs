//! `cuesta inspect`

use std::path::Path;

use anyhow::ensure;
use cuesta_formats::VoxScene;
use cuesta_world::Registry;
use serde_json::json;

use super::mesh::count_voxels;
use crate::{cli::Options, output, source::has_extension};

pub(crate) fn run(file: &Path, options: &Options) -> anyhow::Result<()> {
    ensure!(has_extension(file, "vox"), "{}: only .vox files can be inspected", file.display());
    let scene = VoxScene::open(file)?;
    let voxels = count_voxels(&scene.to_world(Registry::new())?);
    let report =
        json!({ "kind": "vox", "size": scene.size(), "voxels": voxels, "colors": scene.colors() });
    Ok(output::report(options.json, &report)?)
}
