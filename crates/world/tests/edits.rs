//! Edits, undo and rays, against brute force.

use std::collections::HashMap;

use cuesta_world::{
    BlockBox, BlockId, BlockPos, ChunkPos, Column, ColumnPos, Edges, EditError, Face, Generator,
    RayError, Registry, World, glam::DVec3,
};
use fastrand::Rng;

const AIR: BlockId = BlockId::AIR;
const ROCK: BlockId = BlockId(3);

/// Rock under y = 0.
struct Plain;

impl Generator for Plain {
    fn generate(&self, _: ColumnPos) -> Column {
        Column::from_stacks(ROCK, |_, _, stack| {
            stack.up_to(0, ROCK);
        })
    }
}

fn blocks(region: BlockBox) -> impl Iterator<Item = BlockPos> {
    let [x, y, z] = region.size();
    let low = region.min();
    (0..x * y * z).map(move |i| low.offset([i % x, i / x % y, i / x / y].map(|c| c as i32)))
}

#[test]
fn edits_undo_and_redo_agree_with_a_map_of_blocks() {
    let all = BlockBox::new([-24; 3], [24; 3]);
    for seed in 0..4 {
        let mut rng = Rng::with_seed(seed);
        let mut world = World::generated(Registry::standard(), Plain);
        let generated = |pos: BlockPos| (pos, if pos.y < 0 { ROCK } else { AIR });
        let mut history = vec![blocks(all).map(generated).collect::<HashMap<_, _>>()];
        for _ in 0..16 {
            let mut point = || BlockPos::from([(); 3].map(|()| rng.i32(-12..12)));
            let a = point();
            let b = point();
            let block = BlockId(rng.u16(..12));
            let radius = rng.f64() * 12.0;
            let in_sphere = |p: &BlockPos| {
                let squared = (p.x - a.x).pow(2) + (p.y - a.y).pow(2) + (p.z - a.z).pow(2);
                f64::from(squared) <= radius * radius
            };
            let (changed, covered): (_, Vec<BlockPos>) = match rng.u8(..3) {
                0 => (world.set(a, block), vec![a]),
                1 => {
                    (world.fill(BlockBox::new(a, b), block), blocks(BlockBox::new(a, b)).collect())
                }
                _ => (world.sphere(a, radius, block), blocks(all).filter(in_sphere).collect()),
            };
            let mut next = history.last().unwrap().clone();
            let count =
                covered.into_iter().filter(|&pos| next.insert(pos, block) != Some(block)).count();
            assert_eq!(changed, Ok(count as u64));
            history.extend((count > 0).then_some(next));
            world.unload(ColumnPos::new(rng.i32(-1..1), rng.i32(-1..1)));
        }

        let check = |world: &mut World, expected: &HashMap<BlockPos, BlockId>| {
            all.columns().for_each(|column| world.load(column));
            assert!(
                expected.iter().all(|(&pos, &block)| world.get(pos) == Some(block)),
                "seed {seed}"
            );
            world.unload(ColumnPos::new(0, -1));
        };
        for (step, expected) in history.iter().enumerate().rev() {
            check(&mut world, expected);
            assert_eq!(world.undo(), step > 0);
        }
        while world.redo() {}
        check(&mut world, history.last().unwrap());
    }
}

#[test]
fn a_new_edit_ends_redo() {
    let mut world = World::new(Registry::standard());
    world.set([0; 3], ROCK).unwrap();
    world.undo();
    world.set([1; 3], ROCK).unwrap();
    assert!(!world.redo());
}

#[test]
fn large_shapes_fill_whole_chunks_with_one_value() {
    let mut world = World::generated(Registry::standard(), Plain);
    assert_eq!(world.fill(BlockBox::new([-150; 3], [149; 3]), ROCK), Ok(300 * 150 * 300));
    assert_eq!(world.chunk(ChunkPos::new(1, 1, -2)).unwrap().as_uniform(), Some(ROCK));
    let in_sphere = |p: &BlockPos| p.x * p.x + p.y * p.y + p.z * p.z <= 120 * 120;
    let volume = blocks(BlockBox::new([-120; 3], [120; 3])).filter(in_sphere).count() as u64;
    assert_eq!(world.sphere([0; 3], 120.0, AIR), Ok(volume));
    assert_eq!(world.chunk(ChunkPos::new(-1, -1, 0)).unwrap().as_uniform(), Some(AIR));
    assert!(world.undo() && world.undo());
    assert_eq!((world.height(0, 0), world.height(149, -150)), (Some(Some(0)), Some(Some(0))));
}

#[test]
fn the_undo_history_keeps_within_its_limit() {
    let mut world = World::new(Registry::standard());
    for i in 0..100 {
        world.set_note("large", Some(&vec![i; 1 << 20])).unwrap();
        world.sphere([0; 3], 64.0 - f64::from(i % 4), BlockId(1 + u16::from(i) % 8)).unwrap();
        assert!(world.undo_bytes() <= World::UNDO_BYTES);
    }
    let undone = std::iter::from_fn(|| world.undo().then_some(())).count();
    assert!((100..130).contains(&undone), "{undone} edits were kept");
}

#[test]
fn not_loaded_is_not_air() {
    let mut world = World::generated(Registry::standard(), Plain);
    assert_eq!((world.get([0, 9, 0]), world.height(0, 0)), (None, None));
    world.load(ColumnPos::new(0, 0));
    assert_eq!((world.get([0, 9, 0]), world.get([0, -9000, 0])), (Some(AIR), Some(ROCK)));
    assert!(world.snapshot(ChunkPos::new(0, 0, 0)).is_none());
    let ray = world.ray([1.0, 5.0, 1.0], [1.0, 0.0, 0.0], 100.0, |_| true);
    assert_eq!(ray, Err(RayError::NotLoaded(ColumnPos::new(1, 0))));
    assert_eq!(World::new(Registry::new()).height(0, 0), Some(None));
}

#[test]
fn blocks_can_be_at_the_far_corners() {
    let mut world = World::generated(Registry::standard(), Plain);
    let low = BlockBox::WORLD.min();
    let high = BlockBox::WORLD.max();
    for pos in [[1_000_000_000, 16_384, -1_000_000_000].into(), low, high] {
        assert_eq!(world.set(pos, BlockId(4)), Ok(1));
        assert_eq!(world.get(pos), Some(BlockId(4)));
    }
    assert_eq!(world.height(high.x, high.z), Some(Some(high.y + 1)));
}

#[test]
fn bad_edits_are_refused_and_change_nothing() {
    let mut world = World::new(Registry::standard());
    assert!(matches!(world.set([i32::MAX; 3], ROCK), Err(EditError::OutOfBounds { .. })));
    assert!(matches!(world.sphere([i32::MIN; 3], 9.0, ROCK), Err(EditError::OutOfBounds { .. })));
    assert!(matches!(
        world.fill(BlockBox::new([i32::MIN; 3], [i32::MAX; 3]), ROCK),
        Err(EditError::TooLarge(_))
    ));
    assert_eq!(world.set([0; 3], BlockId(999)), Err(EditError::UnknownBlock(BlockId(999))));
    for radius in [-1.0, f64::NAN, f64::INFINITY, 1024.0] {
        assert!(matches!(world.sphere([0; 3], radius, ROCK), Err(EditError::Radius(_))));
    }
    assert!(world.columns().len() == 0 && !world.undo());

    let mut walled = world.cut(BlockBox::new([0; 3], [9; 3])).unwrap().with_edges(Edges::Closed);
    assert!(walled.set([9; 3], ROCK).is_ok() && walled.set([10, 0, 0], ROCK).is_err());
}

#[test]
fn a_cut_has_exactly_the_blocks_in_its_box() {
    let mut world = World::generated(Registry::standard(), Plain);
    let region = BlockBox::new([-70, -70, 3], [5, 10, 66]);
    assert_eq!(world.cut(region).unwrap_err(), EditError::NotLoaded(region));
    region.columns().for_each(|column| world.load(column));
    let cut = world.cut(region).unwrap();
    assert_eq!(cut.chunks().map(|(_, chunk)| chunk.count(ROCK)).sum::<u64>(), 76 * 70 * 64);
    assert!(blocks(region).all(|pos| cut.get(pos) == world.get(pos)));
}

#[test]
fn a_ray_hits_the_nearest_of_all_the_boxes_that_it_crosses() {
    let mut rng = Rng::with_seed(5);
    let mut world = World::new(Registry::standard());
    let solid: Vec<[i32; 3]> = (0..900).map(|_| [(); 3].map(|()| rng.i32(-10..10))).collect();
    solid.iter().for_each(|&pos| drop(world.set(pos, ROCK)));
    for _ in 0..500 {
        let mut vector = || DVec3::from([(); 3].map(|()| rng.f64() * 24.0 - 12.0));
        let origin = vector();
        let direction = vector().normalize();
        let entry = |&pos: &[i32; 3]| {
            let low = DVec3::from(pos.map(f64::from));
            let a = (low - origin) / direction;
            let b = (low + 1.0 - origin) / direction;
            let enter = a.min(b).max_element().max(0.0);
            let leave = a.max(b).min_element();
            (enter < leave && enter <= 15.0).then_some((enter, BlockPos::from(pos)))
        };
        let nearest = solid.iter().filter_map(entry).min_by(|a, b| a.0.total_cmp(&b.0));
        let hit = world.ray(origin, direction * 3.0, 15.0, |_| true).unwrap();
        assert_eq!(hit.map(|hit| hit.pos), nearest.map(|(_, pos)| pos));
        assert!(
            hit.zip(nearest)
                .is_none_or(|(hit, (distance, _))| (hit.distance - distance).abs() < 1e-9)
        );
    }
}

#[test]
fn rays_along_axes_from_a_corner_hit_and_bad_rays_are_refused() {
    let mut world = World::new(Registry::standard());
    for face in Face::ALL {
        let target = face.normal().map(|n| 5 * n);
        world.set(target, ROCK).unwrap();
        for scale in [1.0, 1e-300, 1e300] {
            let direction = face.normal().map(|n| f64::from(n) * scale);
            let hit = world.ray([0.0; 3], direction, 9.0, |_| true).unwrap().unwrap();
            assert_eq!((hit.pos, hit.face), (target.into(), Some(face.opposite())));
        }
    }
    let ray = |origin, direction, reach| world.ray([origin; 3], [direction; 3], reach, |_| true);
    assert_eq!(ray(0.0, 0.0, 1.0), Err(RayError::Direction));
    assert_eq!(ray(0.0, f64::NAN, 1.0), Err(RayError::Direction));
    assert_eq!(ray(0.0, f64::INFINITY, 1.0), Err(RayError::Direction));
    assert_eq!(ray(f64::NAN, 1.0, 1.0), Err(RayError::Origin));
    assert_eq!(ray(1e300, 1.0, 1.0), Err(RayError::Origin));
    assert_eq!(ray(0.0, 1.0, f64::INFINITY), Err(RayError::Reach));
    assert_eq!(ray(0.0, 1.0, -1.0), Err(RayError::Reach));
}
