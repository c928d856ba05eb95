//! Soft shade, which reaches far past the chunk that it lights.

use std::collections::BTreeMap;

use cuesta_mesher::{Batch, MeshData, MeshId, MeshOptions, Pool, Remesher};
use cuesta_world::*;
use fastrand::Rng;

const ROCK: BlockId = BlockId(3);

/// Level rock up to y = 0, under a roof from y = 100 that is 300 blocks a side.
struct Porch;

impl Generator for Porch {
    fn generate(&self, pos: ColumnPos) -> Column {
        Column::from_stacks(ROCK, |x, z, stack| {
            stack.up_to(0, ROCK);
            if (64 * pos.x + i32::from(x)).abs().max((64 * pos.z + i32::from(z)).abs()) < 150 {
                stack.up_to(100, BlockId::AIR).up_to(104, ROCK);
            }
        })
    }
}

#[derive(Default, PartialEq)]
struct Lights(BTreeMap<ChunkPos, ChunkLight>);

impl Lights {
    fn show(&mut self, batches: Vec<Batch>) {
        for batch in batches {
            self.0.retain(|&pos, _| !batch.remove.contains(&MeshId::Light(pos)));
            for (id, data) in batch.insert {
                if let (MeshId::Light(pos), MeshData::Light(light)) = (id, data) {
                    self.0.insert(pos, light);
                }
            }
        }
    }

    fn of(world: &mut World) -> Self {
        let mut lights = Self::default();
        lights.show(remesher(0).finish(world).unwrap());
        lights
    }

    /// The sky's level on the ground.
    fn sky(&self, x: i32, z: i32) -> f32 {
        let pos = BlockPos::new(x, -1, z);
        self.0
            .get(&pos.chunk())
            .map_or(15.0, |light| f32::from(light.corner(pos.local(), [0, 1, 0])[0]) / 8.0)
    }
}

fn remesher(workers: usize) -> Remesher {
    Remesher::new(&Pool::new(workers).unwrap(), MeshOptions::new()).with_light(true)
}

fn columns() -> Vec<ColumnPos> {
    BlockBox::new([-256, 0, -256], [255, 0, 255]).columns().collect()
}

#[test]
fn shade_deepens_smoothly_with_the_distance_from_the_sky_and_the_world_does_not_count_it() {
    let mut world = World::generated(Registry::standard(), Porch);
    columns().into_iter().for_each(|pos| world.load(pos));
    let lights = Lights::of(&mut world);
    for x in 0..140 {
        let share = (150 - x) as f32 / 224.0;
        let expected = 14.0 * (1.0 - share * share);
        assert!((lights.sky(x, 3) - expected).abs() < 0.6, "{x}: {}", lights.sky(x, 3));
        assert!((lights.sky(x, 3) - lights.sky(x + 1, 3)).abs() <= 0.25, "{x}");
    }
    assert_eq!(world.light([0, 0, 0]).unwrap().sky, 0);
}

#[test]
fn a_cave_is_not_filled_with_light_by_a_narrow_shaft_but_is_by_a_wide_one() {
    let mut world = World::new(Registry::standard());
    world.fill(BlockBox::new([-70, -2, -70], [70, 62, 70]), ROCK).unwrap();
    world.fill(BlockBox::new([-68, 0, -68], [68, 59, 68]), BlockId::AIR).unwrap();
    for (half, is_lit) in [(2, false), (10, true)] {
        world.fill(BlockBox::new([-half, 60, -half], [half, 62, half]), BlockId::AIR).unwrap();
        assert_eq!(Lights::of(&mut world).sky(50, 0) > 0.0, is_lit);
    }
}

#[test]
fn after_any_edits_and_any_order_of_loading_it_is_what_a_fresh_start_gives() {
    for seed in 0..2 {
        let mut rng = Rng::with_seed(seed);
        let mut world = World::generated(Registry::standard(), Porch);
        let (mut remesher, mut lights) = (remesher(seed as usize), Lights::default());
        let mut columns = columns();
        // From the middle outwards, so that the first to be lit cannot see the sky.
        columns.sort_by_cached_key(|pos| pos.distance_to([0.0; 3]) as u32 + rng.u32(..60));
        for pos in columns {
            world.load(pos);
            lights.show(remesher.update(&mut world, [0.0; 3]).unwrap());
        }
        lights.show(remesher.finish(&mut world).unwrap());
        assert!(lights == Lights::of(&mut world) && lights.sky(0, 0) > 5.0, "{seed}");

        for _ in 0..8 {
            let [x, z] = [(); 2].map(|()| rng.i32(-200..150));
            let (blocks, block) = match rng.u8(..3) {
                0 => (BlockBox::new([x, 100, z], [x + 30, 103, z + 30]), BlockId::AIR),
                1 => (BlockBox::new([x, 0, -150], [x, 99, 150]), ROCK),
                _ => (BlockBox::new([x, 40, z], [x + 50, 41, z + 50]), ROCK),
            };
            world.fill(blocks, block).unwrap();
            lights.show(remesher.update(&mut world, [0.0; 3]).unwrap());
        }
        lights.show(remesher.finish(&mut world).unwrap());
        assert!(lights == Lights::of(&mut world), "{seed}");
    }
}
