//! Minecraft's worlds and schematics as sources. They have no recipe, so they can be drawn and meshed, but not saved.

use std::path::Path;

use cuesta_engine::Document;
use cuesta_ground::Layout;
use cuesta_minecraft::{Census, MinecraftWorld, Schematic};
use cuesta_world::{BlockBox, BlockId, BlockPos, Registry, World};
use serde_json::{Value, json};

use super::{Pose, edges, has_extension, view::overview};
use crate::cli::Options;

/// How far from its middle the first view of a world reaches, in blocks.
const FIRST_VIEW: i32 = 192;

fn is_schematic(path: &Path) -> bool {
    ["schem", "schematic", "litematic", "nbt"]
        .iter()
        .any(|extension| has_extension(path, extension))
}

/// A zip may be a heightmap too, so it counts only if it opens as a world.
pub(crate) fn is_source(path: &Path, options: &Options) -> bool {
    // A folder does not hide the built-in source of its name.
    let is_built_in = |name| path.as_os_str().eq_ignore_ascii_case(name);
    is_schematic(path)
        || path.is_dir() && !["hills", "isles", "blockland", "ground"].into_iter().any(is_built_in)
        || path.file_name().is_some_and(|name| name.eq_ignore_ascii_case("level.dat"))
        || ["mca", "mcr", "mcworld"].iter().any(|extension| has_extension(path, extension))
        || has_extension(path, "zip") && open_world(path, options).is_ok()
}

fn open_world(path: &Path, options: &Options) -> anyhow::Result<MinecraftWorld> {
    Ok(MinecraftWorld::open(path, &options.world.dimension, Registry::new())?)
}

pub(crate) fn open(path: &Path, options: &Options) -> anyhow::Result<Document> {
    let world = if is_schematic(path) {
        Schematic::open(path, Registry::new())?.into_world()
    } else {
        World::generated(Registry::new(), open_world(path, options)?)
    };
    let layout = Layout::endless(options.world.cell_size)?;
    Ok(Document::from_world(world.with_edges(edges(options)), layout)?)
}

/// The view that the options ask for, or else a good one.
pub(crate) fn pose(world: &mut World, options: &Options) -> anyhow::Result<Pose> {
    let picture = &options.picture;
    if let Some((eye, target)) = picture.eye.zip(picture.target) {
        return Ok(Pose { eye, target });
    }
    let Pose { eye, target } = overview(first_view(world)?, picture);
    Ok(Pose { eye: picture.eye.unwrap_or(eye), target: picture.target.unwrap_or(target) })
}

/// All of a schematic. Of a world, the blocks near the origin, or near its middle if that is outside it.
fn first_view(world: &mut World) -> anyhow::Result<BlockBox> {
    let bounds = world.bounds().expect("both kinds are finite");
    if world.generator().is_none() {
        return Ok(bounds);
    }
    let (min, max) = (bounds.min(), bounds.max());
    let [x, z] = if bounds.contains([0; 3]) {
        [0, 0]
    } else {
        [min.x.midpoint(max.x), min.z.midpoint(max.z)]
    };
    let near = BlockBox::new(
        [x - FIRST_VIEW, 0, z - FIRST_VIEW],
        [x + FIRST_VIEW - 1, 0, z + FIRST_VIEW - 1],
    );
    let mut places: Option<BlockBox> = None;
    for pos in near.columns() {
        world.try_load(pos)?;
        let Some(column) = world.column(pos) else { continue };
        for y in column.stored() {
            let blocks = column.chunk(y).blocks().filter(|&(_, block)| block != BlockId::AIR);
            let boxes =
                blocks.map(|(local, _)| pos.chunk(y).block(local)).map(|it| BlockBox::new(it, it));
            places = boxes.chain(places).reduce(BlockBox::union);
        }
    }
    Ok(places.unwrap_or(near))
}

/// What `cuesta inspect` reports.
pub(crate) fn inspect(path: &Path, options: &Options) -> anyhow::Result<Value> {
    let census = if is_schematic(path) {
        Schematic::open(path, Registry::new())?.census()
    } else {
        open_world(path, options)?.census()?
    };
    let Census { blocks, unknown, bounds, chunks, .. } = census;
    let mut report = json!({
        "kind": "minecraft",
        "voxels": blocks.values().sum::<u64>(),
        "states": blocks.len(),
        "min": bounds.map(BlockBox::min).map(BlockPos::to_array),
        "max": bounds.map(BlockBox::max).map(BlockPos::to_array),
        "unknown": unknown,
    });
    if !is_schematic(path) {
        report["chunks"] = chunks.into();
    }
    Ok(report)
}
