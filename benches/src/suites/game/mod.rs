//! What a game adds to a world: ticks, colliders, and changes on the wire.

mod ticks;

use anyhow::Context;
use cuesta_world::{BlockBox, BlockId, Colliders, FeedDetail, Registry, World};
use fastrand::Rng;
use serde_json::{Value, json};

use super::{Settings, models, time};
use crate::Scene;

/// Runs the suite.
pub fn run(settings: &Settings) -> anyhow::Result<Value> {
    let mut scenes = Value::Null;
    let named = Scene::NAMES.into_iter().filter_map(Scene::named);
    for mut scene in named.chain([models::town()?]) {
        let figures = colliders(&mut scene, settings)?;
        scenes[&scene.name] = figures;
    }
    Ok(json!({
        "ticks": ticks::run(settings)?,
        "colliders": scenes,
        "wire": { "within_256_bytes": wire_bytes(256)?, "within_8192_bytes": wire_bytes(8192)? },
    }))
}

/// The boxes of every chunk of a scene, against their meshes.
fn colliders(scene: &mut Scene, settings: &Settings) -> anyhow::Result<Value> {
    let chunks: Vec<BlockBox> = scene.world.chunks().map(|(pos, _)| pos.blocks()).collect();
    let mut merging = f64::MAX;
    let mut meshing = f64::MAX;
    let mut boxes = 0;
    for _ in 0..settings.rounds {
        let mut colliders = Colliders::new();
        merging = merging.min(time(|| Ok(colliders.update(&mut scene.world, &chunks)?))?);
        boxes = chunks.iter().map(|chunk| colliders.boxes(chunk.min().chunk()).len()).sum();
        // The first run grows the mesher's buffers.
        let mut mesher = scene.mesher(settings.meshing);
        for _ in 0..2 {
            meshing = meshing.min(time(|| Ok(mesher()))?);
        }
    }
    Ok(json!({ "boxes": boxes, "ms": merging * 1e3, "over_meshing": merging / meshing }))
}

/// The bytes for each of 1,000 blocks of eight kinds, which are scattered over a square of this width.
fn wire_bytes(width: i32) -> anyhow::Result<f64> {
    const BLOCKS: usize = 1000;
    let mut world = World::new(Registry::standard());
    let reader = world.subscribe(FeedDetail::Blocks);
    let mut rng = Rng::with_seed(1);
    let write =
        |_| ([rng.i32(0..width), rng.i32(0..256), rng.i32(0..width)], BlockId(rng.u16(1..=8)));
    let changed = world.set_many_direct((0..BLOCKS).map(write))?;
    let changes = world.read_changes(&reader).context("it is this world's reader")?;
    let messages = changes.to_messages(world.registry()).context("it asked for blocks")?;
    Ok(messages.iter().map(Vec::len).sum::<usize>() as f64 / changed as f64)
}
