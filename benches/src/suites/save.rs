//! What opening and saving cost with a hundred edited chunks, and with a hundred thousand.

use std::{path::Path, sync::Arc, time::Instant};

use anyhow::Context;
use cuesta_formats::{Recipe, Source, WorldFile};
use cuesta_ground::Ground;
use cuesta_world::{BlockBox, BlockId, World, glam::dvec3};
use serde_json::{Value, json};

use super::{Settings, settle, time};

const LAVA: BlockId = BlockId(4);

fn open(path: &Path, settings: &Settings) -> anyhow::Result<(World, Ground)> {
    let file = WorldFile::open(path)?;
    let recipe = Recipe::read(&file)?;
    let mut world = recipe.world(settings.simd)?;
    world.attach(Arc::new(file))?;
    let ground = Ground::new(&world, recipe.layout()?)?;
    Ok((world, ground))
}

/// A world in a new file.
pub(super) fn create(path: &Path, source: Source, settings: &Settings) -> anyhow::Result<World> {
    WorldFile::create(path, &Recipe::new(source))?;
    Ok(open(path, settings)?.0)
}

pub(super) fn save(world: &mut World) -> anyhow::Result<()> {
    Ok(world.save().context("the world has a file")?.write()?)
}

fn edited_hills(path: &Path, chunks: i32, settings: &Settings) -> anyhow::Result<World> {
    let mut world = create(path, Source::Hills(settings.seed, Default::default()), settings)?;
    for i in 0..chunks {
        // All but the first hundred are 500 km away, ten to a column.
        let x = if i < 100 { 0 } else { 500_000 } + i / 10 % 100 * 64;
        world.set([x, i % 10 * 64, i / 1000 * 64], LAVA)?;
    }
    save(&mut world).map(|()| world)
}

/// Runs the suite.
pub fn run(settings: &Settings) -> anyhow::Result<Value> {
    let folder = tempfile::tempdir()?;
    let paths = ["few", "many"].map(|name| folder.path().join(name).with_extension("cuesta"));
    edited_hills(&paths[0], 100, settings)?;
    edited_hills(&paths[1], 100_000, settings)?;
    let mut opening = [f64::MAX; 2];
    let mut saving = [f64::MAX; 2];
    for round in 0..settings.rounds.min(5) {
        for (index, path) in paths.iter().enumerate() {
            let start = Instant::now();
            let (mut world, _ground) = open(path, settings)?;
            let eye = dvec3(0.0, 300.0, 0.0);
            let mut terrain = settings.stream(&mut world, eye)?;
            opening[index] = opening[index].min(start.elapsed().as_secs_f64());
            world.set([round as i32, 700, 9], LAVA)?;
            settle(&mut terrain, &mut world, eye)?;
            saving[index] = saving[index].min(time(|| save(&mut world))?);
        }
    }
    let compare = |[few, many]: [f64; 2]| json!({ "with_100_ms": 1e3 * few, "with_100000_ms": 1e3 * many, "ratio": many / few });

    let mut world = edited_hills(&folder.path().join("fill.cuesta"), 0, settings)?;
    let fill = time(|| {
        world.fill(BlockBox::new([1, -499, 1], [1000, 500, 1000]), LAVA)?;
        save(&mut world)
    })?;
    Ok(
        json!({ "open": compare(opening), "save": compare(saving), "fill_1000_cubed_seconds": fill }),
    )
}
