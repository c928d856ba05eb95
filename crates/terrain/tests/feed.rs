//! The change feed, pins and blocks without meshes, while terrain streams.

use std::collections::BTreeMap;

use cuesta_mesher::Pool;
use cuesta_terrain::{Landscape, Terrain, TerrainOptions};
use cuesta_world::*;
use fastrand::Rng;

fn waves() -> World {
    let registry = Registry::standard();
    let land =
        Landscape::new(|x: f64, z: f64| 20.0 * (x / 70.0).sin() * (z / 90.0).cos(), &registry);
    World::generated(registry, land.unwrap())
}

fn settle(terrain: &mut Terrain, world: &mut World, at: [f64; 3]) -> usize {
    let mut batches = terrain.update(world, &[at]).unwrap().len();
    while !terrain.is_settled() {
        terrain.wait();
        batches += terrain.update(world, &[at]).unwrap().len();
    }
    batches
}

/// A reader of the feed that keeps two copies: one of what is loaded, and one of every edit anywhere.
struct Mirror {
    reader: FeedReader,
    loaded: BTreeMap<ColumnPos, Column>,
    edited: BTreeMap<BlockPos, BlockId>,
}

impl Mirror {
    fn read(&mut self, world: &mut World, generated: &mut World) {
        let changes = world.read_changes(&self.reader).unwrap();
        for change in &changes.chunks {
            generated.load(change.pos.column());
            for BlockChange { pos, old, new, .. } in change.blocks().unwrap() {
                assert_eq!(self.edited.insert(pos, new).or(generated.get(pos)), Some(old));
                assert!(change.region.contains(pos) && old != new);
            }
            if let Some(column) = self.loaded.get_mut(&change.pos.column()) {
                let mut chunk = column.chunk(change.pos.y).clone();
                change.blocks().unwrap().for_each(|block| chunk.set(block.pos.local(), block.new));
                column.set_chunk(change.pos.y, chunk);
            }
        }
        for &(pos, change) in &changes.columns {
            let was_loaded = match change {
                ColumnChange::Dropped => self.loaded.remove(&pos),
                _ => self.loaded.insert(pos, world.column(pos).unwrap().clone()),
            };
            assert_eq!(was_loaded.is_some(), change != ColumnChange::Loaded);
        }
    }
}

/// Edits lie within this of the origin along x and z, and a tenth of it along y.
const SPREAD: i32 = 400;

fn edit_at_random(world: &mut World, rng: &mut Rng, written: &mut Vec<BlockPos>) {
    let mut place = || BlockPos::from([1, 10, 1].map(|shorter| rng.i32(-SPREAD..SPREAD) / shorter));
    let (at, scattered) = (place(), [(); 8].map(|()| place()));
    // The same few places are written again and again too.
    let at = if rng.bool() { at } else { written.get(rng.usize(..20)).copied().unwrap_or(at) };
    let block = BlockId(rng.u16(..5));
    written.extend(scattered.into_iter().chain([at, at.offset([2, 2, 2])]));
    match rng.u8(..8) {
        0 => _ = world.undo(),
        1 => _ = world.redo(),
        2 => _ = world.unload(at.chunk().column()),
        3 => _ = world.set_many_direct(scattered.map(|pos| (pos, block))).unwrap(),
        4 => assert!(
            world.transaction(|it| it.set(at, block).and(it.set([0, i32::MAX, 0], block))).is_err()
        ),
        _ => _ = world.fill(BlockBox::new(at, at.offset([2, 2, 2])), block).unwrap(),
    }
}

#[test]
fn readers_at_any_pace_each_rebuild_the_world_exactly_while_terrain_streams() {
    for seed in 0..2 {
        let mut rng = Rng::with_seed(seed);
        let mut world = waves();
        let mut generated = waves();
        let options = TerrainOptions::new().distance(600.0).detail(1.0);
        let mut terrain =
            Terrain::new(&world, &Pool::new(seed as usize).unwrap(), options).unwrap();
        let mut mirrors = [1, 7, 60, 599].map(|pace| {
            let reader = world.subscribe(FeedDetail::Blocks);
            (pace, Mirror { reader, loaded: BTreeMap::new(), edited: BTreeMap::new() })
        });
        let mut written = Vec::new();
        for frame in 0..600 {
            let angle = f64::from(frame) / 40.0;
            terrain.update(&mut world, &[[300.0 * angle.cos(), 0.0, 300.0 * angle.sin()]]).unwrap();
            edit_at_random(&mut world, &mut rng, &mut written);
            for (_, mirror) in mirrors.iter_mut().filter(|(pace, _)| frame % pace == 0) {
                mirror.read(&mut world, &mut generated);
            }
        }

        for (pace, mirror) in &mut mirrors {
            mirror.read(&mut world, &mut generated);
            assert_eq!(mirror.loaded.len(), world.columns().len());
            for (pos, y) in world.columns().flat_map(|pos| (-2..2).map(move |y| (pos, y))) {
                let [ours, theirs] =
                    [&mirror.loaded[&pos], world.column(pos).unwrap()].map(|it| it.chunk(y));
                assert!(
                    (0..12).all(|block| ours.count(BlockId(block)) == theirs.count(BlockId(block))),
                    "{pace}"
                );
            }
        }
        for &pos in &written {
            [&mut world, &mut generated].into_iter().for_each(|it| it.load(pos.chunk().column()));
            for (pace, mirror) in &mirrors {
                assert_eq!(
                    mirror.edited.get(&pos).copied().or(generated.get(pos)),
                    world.get(pos),
                    "{pace}"
                );
            }
        }
    }
}

#[test]
fn a_reader_that_never_reads_holds_little_however_often_blocks_change_and_columns_come_and_go() {
    let held_by_a_reader = |rounds: i32| {
        let mut world = waves();
        let reader = world.subscribe(FeedDetail::Blocks);
        for round in 0..rounds {
            let writes =
                (0..20).map(|column| ([64 * column, round % 4, 0], BlockId(1 + round as u16 % 5)));
            world.set_many_direct(writes).unwrap();
            world.load(ColumnPos::new(round, 99));
            world.unload_all();
        }
        -allocation_counter::measure(|| drop(reader)).bytes_current
    };
    let few = held_by_a_reader(10);
    let many = held_by_a_reader(100);
    assert!(few > 0 && many < few * 5 / 4 && many < 20 * 1000, "{few} {many}");
}

#[test]
fn a_pinned_column_is_loaded_and_stays_and_goes_once_it_is_unpinned() {
    let mut world = waves();
    let options = TerrainOptions::new().distance(600.0).detail(1.0);
    let mut terrain = Terrain::new(&world, &Pool::new(1).unwrap(), options).unwrap();
    let [pinned, loaded] = [500, 600].map(|x| ColumnPos::new(x, 0));
    world.pin(pinned);
    world.load(loaded);
    for x in [0.0, 2000.0] {
        settle(&mut terrain, &mut world, [x, 0.0, 0.0]);
        assert!(world.column(pinned).is_some() && world.column(loaded).is_none());
    }
    world.unpin(pinned);
    settle(&mut terrain, &mut world, [2000.0, 0.0, 0.0]);
    assert!(world.column(pinned).is_none());
}

#[test]
fn a_column_that_is_edited_far_from_any_viewer_stays_for_a_while() {
    let mut world = waves();
    let options = TerrainOptions::new().distance(600.0).detail(1.0);
    let mut terrain = Terrain::new(&world, &Pool::new(0).unwrap(), options).unwrap();
    settle(&mut terrain, &mut world, [0.0; 3]);
    let far_away = BlockPos::new(50_000, 99, 0);
    world.set_direct(far_away, BlockId(1)).unwrap();
    let stays =
        |_: &u32| terrain.update(&mut world, &[[0.0; 3]]).is_ok() && world.get(far_away).is_some();
    assert!((100..200).contains(&(0..999).take_while(stays).count()));
}

#[test]
fn a_column_that_was_edited_in_view_goes_when_the_viewer_does() {
    let mut world = waves();
    let options = TerrainOptions::new().distance(200.0).detail(1.0);
    let mut terrain = Terrain::new(&world, &Pool::new(0).unwrap(), options).unwrap();
    settle(&mut terrain, &mut world, [0.0; 3]);
    let near = BlockPos::new(9, 99, 9);
    world.set(near, BlockId(1)).unwrap();
    settle(&mut terrain, &mut world, [0.0; 3]);
    let stays = |_: &u32| {
        terrain.wait();
        terrain.update(&mut world, &[[50_000.0, 0.0, 0.0]]).is_ok() && world.get(near).is_some()
    };
    assert!((0..999).take_while(stays).count() < 60);
}

#[test]
fn a_server_streams_every_column_in_range_and_no_mesh() {
    let mut world = waves();
    let options = TerrainOptions::new().blocks_only(150.0);
    let mut terrain = Terrain::new(&world, &Pool::new(1).unwrap(), options).unwrap();
    for at in [[0.0; 3], [90.0, 0.0, -30.0], [5000.0, 0.0, 5000.0]] {
        world.set_direct(BlockPos::containing(at).offset([0, 99, 0]), BlockId(1)).unwrap();
        world.unload_all();
        assert_eq!(settle(&mut terrain, &mut world, at), 0);
        for degrees in 0..360 {
            let (z, x) = f64::from(degrees).to_radians().sin_cos();
            let edge = BlockPos::containing([at[0] + 149.0 * x, 0.0, at[2] + 149.0 * z]);
            assert!(
                terrain.is_ready(&world, BlockBox::new(edge, edge)) && world.get(edge).is_some()
            );
        }
        assert!(world.columns().all(|pos| pos.distance_to(at) < 150.0 + 64.0 + 50.0));
        assert!(!world.has_stale_summaries());
    }
    assert!(Terrain::new(&world, &Pool::new(0).unwrap(), options.blocks_only(1e9)).is_err());
}
