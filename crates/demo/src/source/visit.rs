//! A good first view of an imported world, of which nothing is known until some of it has been read.

use std::collections::BTreeMap;

use cuesta_formats::Import;
use cuesta_world::{BlockBox, BlockId, BlockPos, ColumnPos, Registry, World};
use glam::{DVec2, DVec3, IVec3, Vec3Swizzles};

use super::{Pose, view::overview};
use crate::cli::PictureOptions;

/// How many columns with blocks are read, the nearest to the start first.
const COLUMNS: usize = 49;
/// The blocks between two places whose height is taken.
const STEP: i32 = 2;
/// How far from what it looks at the camera stands in open country, and how far above it.
const STAND_OFF: DVec2 = DVec2::new(90.0, 34.0);

pub(super) fn first_view(
    import: &Import,
    start: BlockPos,
    picture: &PictureOptions,
) -> anyhow::Result<Pose> {
    let mut world = World::generated(Registry::new(), import.clone());
    let tops = read_tops(&mut world, import.columns(), start)?;
    let Some(nearest) = tops.iter().copied().min_by_key(|top| distance_squared(*top, start)) else {
        return Ok(overview(BlockBox::new(start, start), picture));
    };
    let all = box_round(tops.iter().copied()).unwrap_or(BlockBox::new(nearest, nearest));
    let (level, share) = commonest_height(&tops);
    let is_roof = |pos: &BlockPos| pos.y == level && name_at(&world, *pos) == "minecraft:bedrock";
    if share > 0.5 && level > 64 && tops.iter().any(is_roof) {
        return Ok(under_the_roof(&world, &tops, level).unwrap_or(overview(all, picture)));
    }
    // On flat ground, or in the void, there is only what has been built.
    let is_flat = share > 0.75 && !tops.iter().any(|top| top.y == level && is_liquid(&world, *top));
    let built = box_round(tops.iter().copied().filter(|top| is_flat && top.y > level));
    let is_small = tops.len() < COLUMNS * (64 / STEP as usize).pow(2) / 4;
    Ok(match built.or(is_small.then_some(all)) {
        Some(built) => overview(built, picture),
        None => over_the_land(&world, nearest),
    })
}

/// The highest blocks near the start.
fn read_tops(
    world: &mut World,
    columns: &[ColumnPos],
    start: BlockPos,
) -> anyhow::Result<Vec<BlockPos>> {
    let mut columns = columns.to_vec();
    columns.sort_by_key(|pos| distance_squared(pos.blocks().min().offset([32, 0, 32]), start));
    let (mut tops, mut found) = (Vec::new(), Vec::new());
    for pos in columns {
        // A far outpost is not part of the picture.
        let is_apart = |first: &ColumnPos| pos.x.abs_diff(first.x).max(pos.z.abs_diff(first.z)) > 8;
        if found.len() == COLUMNS || found.first().is_some_and(is_apart) {
            break;
        }
        world.try_load(pos)?;
        let (corner, before) = (pos.blocks().min(), tops.len());
        for [x, z] in (0..64 / STEP)
            .flat_map(|z| (0..64 / STEP).map(move |x| [corner.x + STEP * x, corner.z + STEP * z]))
        {
            tops.extend(world.height(x, z).flatten().map(|height| BlockPos::new(x, height - 1, z)));
        }
        found.extend((tops.len() > before).then_some(pos));
    }
    Ok(tops)
}

/// On the map.
fn distance_squared(a: BlockPos, b: BlockPos) -> u128 {
    u128::from(a.x.abs_diff(b.x)).pow(2) + u128::from(a.z.abs_diff(b.z)).pow(2)
}

fn box_round(places: impl Iterator<Item = BlockPos>) -> Option<BlockBox> {
    places
        .map(|pos| BlockBox::new(pos, pos.offset([STEP - 1, 0, STEP - 1])))
        .reduce(BlockBox::union)
}

/// With the share of the places that have it.
fn commonest_height(tops: &[BlockPos]) -> (i32, f64) {
    let mut counts = BTreeMap::new();
    tops.iter().for_each(|top| *counts.entry(top.y).or_insert(0) += 1);
    let (level, count) = counts.into_iter().max_by_key(|&(_, count)| count).unwrap_or_default();
    (level, f64::from(count) / tops.len() as f64)
}

fn name_at(world: &World, pos: BlockPos) -> &str {
    world.get(pos).and_then(|id| world.registry().get(id)).map_or("", |block| block.name())
}

fn is_liquid(world: &World, pos: BlockPos) -> bool {
    world.get(pos).is_some_and(|id| world.registry().kind(id) == cuesta_world::BlockKind::Liquid)
}

fn middle(pos: BlockPos) -> DVec3 {
    IVec3::from(pos).as_dvec3() + 0.5
}

fn directions() -> impl Iterator<Item = DVec3> {
    (0..12)
        .map(|hour| DVec2::from_angle(1.0 + f64::from(hour) * std::f64::consts::TAU / 12.0))
        .map(|way| way.extend(0.0).xzy())
}

/// Looks across a place, from the side that has the most land beyond it and the least in the way.
fn over_the_land(world: &World, place: BlockPos) -> Pose {
    let target = middle(place);
    let height =
        |at: DVec3| world.height(at.x.floor() as i32, at.z.floor() as i32).flatten().map(f64::from);
    let from = |back: DVec3| {
        let at = |tenths: i32| target + back * STAND_OFF.x * f64::from(tenths) / 10.0;
        let highest = (3..=11).filter_map(|tenths| height(at(tenths))).fold(target.y, f64::max);
        let beyond: f64 =
            (-20..0).filter_map(|tenths| height(at(tenths))).map(|y| 40.0 + y - target.y).sum();
        let eye = at(10).with_y((target.y + STAND_OFF.y).max(highest + 12.0));
        (Pose { eye, target: target + 6.0 * DVec3::Y }, beyond / 20.0 - eye.y)
    };
    let best = directions().map(from).max_by(|a, b| a.1.total_cmp(&b.1));
    best.expect("there are twelve").0
}

/// In the Nether: from the middle of the tallest cave, the way that one sees furthest.
fn under_the_roof(world: &World, tops: &[BlockPos], roof: i32) -> Option<Pose> {
    let is_air = |pos: BlockPos| world.get(pos) == Some(BlockId::AIR);
    let tallest_gap = |top: &BlockPos| {
        let places: Vec<BlockPos> = (0..roof).map(|y| BlockPos::new(top.x, y, top.z)).collect();
        let gap = places.split(|&pos| !is_air(pos)).max_by_key(|gap| gap.len())?;
        Some((*gap.get(gap.len() / 2)?, gap.len()))
    };
    let eye = middle(
        tops.iter().step_by(37).filter_map(tallest_gap).max_by_key(|&(_, height)| height)?.0,
    );
    let reach = |way: &DVec3| {
        (1..200)
            .take_while(|&steps| is_air(BlockPos::containing(eye + *way * f64::from(steps))))
            .count()
    };
    Some(Pose { eye, target: eye + 40.0 * directions().max_by_key(reach)? - 8.0 * DVec3::Y })
}
