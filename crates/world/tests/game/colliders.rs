//! Merged boxes against each block's own.

use std::collections::BTreeSet;

use glam::{DVec3, IVec3};

use crate::*;

const NAMES: [&str; 14] = [
    "air",
    "rock",
    "rock",
    "glass",
    "leaves",
    "water",
    "poppy",
    "slab",
    "stairs[facing=east]",
    "fence",
    "pane",
    "door",
    "trapdoor[half=top]",
    "torch",
];

/// For each row of sixteenths along x, a bit for each that is solid.
type Space = BTreeMap<[i32; 2], [u128; 2]>;

/// The boxes must be within 8 blocks of x = 0.
fn space_of(boxes: impl IntoIterator<Item = [DVec3; 2]>) -> Space {
    let mut space = Space::new();
    for ends in boxes.into_iter().filter(|[low, high]| low.cmplt(*high).all()) {
        let [low, high] = ends.map(|end| (16.0 * end).round().as_ivec3());
        assert!(
            (16.0 * ends[0]).abs_diff_eq(low.as_dvec3(), 1e-3)
                && (16.0 * ends[1]).abs_diff_eq(high.as_dvec3(), 1e-3)
        );
        let mut bits = [0; 2];
        (low.x + 128..high.x + 128).for_each(|x| bits[x as usize / 128] |= 1 << (x % 128));
        for [_, y, z] in places(BlockBox::new(low.with_x(0), (high - 1).with_x(0))) {
            let row = space.entry([y, z]).or_default();
            *row = [row[0] | bits[0], row[1] | bits[1]];
        }
    }
    space
}

fn scramble(world: &mut World, region: BlockBox, edits: usize, rng: &mut Rng) {
    for _ in 0..edits {
        let block = id(world, rng.choice(NAMES).unwrap());
        world.fill(box_in(region, 5, rng), block).unwrap();
    }
}

fn site() -> BlockBox {
    BlockBox::new([-7, -4, -6], [6, 4, 5])
}

#[test]
fn the_boxes_of_any_region_cover_exactly_its_solid_space() {
    for seed in 0..12 {
        let mut rng = Rng::with_seed(seed);
        let mut world = World::new(registry());
        scramble(&mut world, site(), 150, &mut rng);
        for region in [site(), box_in(site(), 9, &mut rng)] {
            let own: Vec<_> = places(region).flat_map(|pos| world.collision_boxes(pos)).collect();
            let merged = world.merged_boxes(region).unwrap();
            assert!(
                merged.len() <= own.len() && (region != site() || 2 * merged.len() < own.len())
            );
            assert!(space_of(merged) == space_of(own), "seed {seed}");
        }
    }
}

#[test]
fn cubes_of_many_kinds_are_covered_once_each() {
    let mut rng = Rng::with_seed(1);
    let mut world = World::new(registry());
    let region = BlockBox::new([0; 3], [69; 3]);
    for shade in 0..300 {
        let color = world.registry_mut().color([shade as u8, 0, 0, 255]).unwrap();
        let block = rng.choice([color, color, AIR, WATER]).unwrap();
        world.fill(box_in(region, 40, &mut rng), block).unwrap();
    }
    let boxes = world.merged_boxes(region).unwrap();
    let blocks_of =
        |[low, high]: [DVec3; 2]| places(BlockBox::new(low.as_ivec3(), high.as_ivec3() - 1));
    let mut covered: Vec<_> = boxes.into_iter().flat_map(blocks_of).collect();
    covered.sort_by_key(|&[x, y, z]| [y, z, x]);
    let is_solid = |&pos: &[i32; 3]| world.registry().kind(world.get(pos).unwrap()).is_solid();
    assert!(covered == places(region).filter(is_solid).collect::<Vec<_>>());
}

#[test]
fn a_floor_of_slabs_is_one_box() {
    let mut world = World::new(registry());
    fill(&mut world, [1, 3, 2], [40, 3, 50], "slab");
    let boxes = world.merged_boxes(BlockBox::new([0; 3], [63; 3])).unwrap();
    assert_eq!(boxes, [[DVec3::new(1.0, 3.0, 2.0), DVec3::new(41.0, 3.5, 51.0)]]);
}

#[test]
fn a_copy_that_takes_only_what_is_reported_stays_right() {
    let mut rng = Rng::with_seed(2);
    let mut world = World::generated(registry(), PLAIN);
    let mut colliders = Colliders::new();
    let mut copy = BTreeMap::new();
    for _ in 0..300 {
        let wanted = [box_in(site(), 12, &mut rng), box_in(site(), 12, &mut rng)];
        match rng.u8(..8) {
            0 => _ = world.undo(),
            1 => world.unload_all(),
            _ => scramble(&mut world, site(), 1, &mut rng),
        }
        for chunk in colliders.update(&mut world, &wanted).unwrap() {
            let old = copy.insert(chunk, colliders.boxes(chunk).to_vec());
            assert_ne!(old.unwrap_or_default(), colliders.boxes(chunk));
        }
        let kept: BTreeSet<_> = wanted.iter().flat_map(|region| region.chunks()).collect();
        site().grown(64).columns().for_each(|pos| world.load(pos));
        for chunk in site().chunks() {
            let origin = IVec3::from(chunk.origin()).as_dvec3();
            let boxes = copy.get(&chunk).into_iter().flatten();
            let boxes: Vec<_> = boxes.map(|ends| ends.map(|end| origin + end.as_dvec3())).collect();
            let fresh = world.merged_boxes(chunk.blocks()).unwrap();
            assert_eq!(boxes, if kept.contains(&chunk) { fresh } else { Vec::new() });
        }
    }
}

#[test]
fn what_is_not_known_has_no_boxes_but_an_error() {
    let mut world = Memory::damaged_plain();
    let region = BlockBox::new([0; 3], [9; 3]);
    assert!(matches!(world.merged_boxes(region), Err(EditError::NotLoaded(_))));
    assert!(matches!(Colliders::new().update(&mut world, &[region]), Err(EditError::Damaged(_))));
    assert!(matches!(world.merged_boxes(region), Err(EditError::Damaged(_))));

    let huge = [0, 3000, 6000].map(|x| BlockBox::new([x, 0, 0], [x + 2047, 2047, 2047]));
    assert!(matches!(Colliders::new().update(&mut world, &huge), Err(EditError::TooManyChunks(_))));
}
