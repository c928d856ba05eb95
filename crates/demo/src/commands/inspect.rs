//! `cuesta inspect`

use std::path::Path;

use anyhow::{Context, bail, ensure};
use cuesta_formats::{Heightmap, HeightmapSummary, Source, VoxScene};
use cuesta_ground::GroundError;
use cuesta_world::Registry;
use serde_json::json;

use super::mesh::count_voxels;
use crate::{
    cli::Options,
    document::{self, Access},
    output,
    source::{Purpose, has_extension, known_files, minecraft::Minecraft},
};

pub(crate) fn run(file: &Path, options: &Options) -> anyhow::Result<()> {
    if has_extension(file, "cuesta") {
        return world(file, options);
    }
    if let Some(files) = Minecraft::open(file, options)? {
        return Ok(output::report(options.json, &files.inspect()?)?);
    }
    if Heightmap::is_heightmap(file) {
        let map = options.map.read(file)?;
        let [width, height] = map.size();
        let HeightmapSummary { min, max, mean, missing, .. } = map.summary();
        // A whole number is written as one.
        let [min, max] = [min, max].map(|value| match value.fract() == 0.0 && value.abs() < 1e15 {
            true => json!(value as i64),
            false => json!(value),
        });
        let report = json!({ "kind": "heightmap", "width": width, "height": height, "min": min, "max": max, "mean": mean, "missing": missing, "spacing": map.spacing() });
        return Ok(output::report(options.json, &report)?);
    }
    ensure!(
        has_extension(file, "vox"),
        "{}: it cannot be inspected; give {}",
        file.display(),
        known_files(file)
    );
    let scene = VoxScene::open(file)?;
    let voxels = count_voxels(&scene.to_world(Registry::new())?);
    let report =
        json!({ "kind": "vox", "size": scene.size(), "voxels": voxels, "colors": scene.colors() });
    Ok(output::report(options.json, &report)?)
}

fn world(file: &Path, options: &Options) -> anyhow::Result<()> {
    let document = document::open(file, options, Access::Read, Purpose::Script)?;
    let unchecked = || format!("{}: it cannot be checked", file.display());
    let mut audit = document.world.audit().with_context(unchecked)?;
    if let Some(Source::Import(import)) = document::source(&document) {
        audit.damage.extend(import.audit().with_context(unchecked)?);
    }
    let buildings = document.ground.audit(&document.world);
    if let Some(failure) = buildings.iter().find(|error| matches!(error, GroundError::Store(_))) {
        bail!("{}: it cannot be checked: {failure}", file.display());
    }
    if !audit.damaged_summaries.is_empty() {
        let advice = "some far summaries are damaged; the edit command `repair` replaces them";
        output::note(&format!("{}: {advice}", file.display()));
    }
    let damage = audit
        .damage
        .iter()
        .map(ToString::to_string)
        .chain(
            audit
                .damaged_data
                .iter()
                .map(|pos| format!("the data of the block at {pos} is damaged")),
        )
        .chain(buildings.iter().map(ToString::to_string));
    damage.for_each(|damage| output::note(&format!("{}: {damage}", file.display())));
    let report = json!({
        "kind": "world",
        "format": document.file().map(|file| file.format()),
        "edited_chunks": audit.edited_chunks,
        "buildings": document.ground.buildings().len(),
        "damaged_chunks": audit.damage.iter().map(|damage| damage.region.min().to_array()).collect::<Vec<_>>(),
        "damaged_summaries": audit.damaged_summaries.len(),
    });
    Ok(output::report(options.json, &report)?)
}
