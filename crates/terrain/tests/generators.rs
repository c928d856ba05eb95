//! The blocks that the generators make.

use cuesta_terrain::{Blockland, HeightSource, Landscape, NoiseHeights, TerrainError, noise};
use cuesta_world::{BlockId, BlockPos, Generator, Registry, World};

fn names_down_from(world: &mut World, [x, y, z]: [i32; 3], count: i32) -> String {
    world.load(BlockPos::new(x, y, z).chunk().column());
    let name = |depth| world.registry().get(world.get([x, y - depth, z]).unwrap()).unwrap().name();
    (0..count).map(name).collect::<Vec<_>>().join(" ")
}

fn world_of(heights: impl HeightSource + 'static) -> World {
    let registry = Registry::standard();
    World::generated(registry.clone(), Landscape::new(heights, &registry).unwrap())
}

#[test]
fn land_is_grass_on_soil_on_rock_and_the_sea_lies_on_sand() {
    let mut world = world_of(|x: f64, _: f64| x / 10.0);
    assert_eq!(names_down_from(&mut world, [200, 20, 5], 6), "air grass soil soil soil rock");
    assert_eq!(
        names_down_from(&mut world, [-20, 0, -5], 8),
        "air water water sand sand sand sand rock"
    );
    assert_eq!(names_down_from(&mut world, [10, 1, 0], 2), "air sand");
    assert_eq!(names_down_from(&mut world, [30_000, 3000, 0], 2), "air snow");
    assert_eq!(
        names_down_from(&mut world_of(|x: f64, _: f64| 3.0 * x), [10, 30, 0], 2),
        "air rock"
    );
}

#[test]
fn a_noise_function_gives_the_heights() {
    use noise::NoiseFn;
    let perlin = noise::Perlin::new(4);
    let mut world = world_of(NoiseHeights::new(perlin, 0.01, 50.0));
    for (x, z) in (-9..9).map(|i| (i * 53, i * i * 7)) {
        world.load(BlockPos::new(x, 0, z).chunk().column());
        let expected =
            (50.0 * perlin.get([f64::from(x) * 0.01, f64::from(z) * 0.01])).round() as i32;
        assert_eq!(world.height(x, z), Some(Some(expected.max(0))));
    }
}

#[test]
fn heights_that_are_not_numbers_cause_no_panic() {
    for (height, expected) in [(f64::NAN, 0), (f64::INFINITY, 32_768), (f64::NEG_INFINITY, 0)] {
        let mut world = world_of(move |_: f64, _: f64| height);
        world.load(Default::default());
        assert_eq!(world.height(1, 1), Some(Some(expected)));
    }
    assert!(NoiseHeights::new(noise::Perlin::new(1), f64::NAN, 1.0).height(1, 1).is_nan());
}

#[test]
fn blockland_is_256_across_and_a_quarter_of_each_block() {
    let registry = Registry::standard();
    let blockland = Blockland::new(1, &registry).unwrap();
    let bounds = blockland.bounds().unwrap();
    assert_eq!(bounds.size(), [256; 3]);
    let mut world = World::generated(registry, blockland);
    bounds.columns().for_each(|column| world.load(column));
    let count = |id| world.chunks().map(|(_, chunk)| chunk.count(BlockId(id))).sum::<u64>() as f64;
    let solid = 256f64.powi(3) - count(0);
    assert!((1..=4).all(|id| (count(id) / solid - 0.25).abs() < 0.001));
    let heights: Vec<i32> = (0..256).map(|i| world.height(i, i).unwrap().unwrap()).collect();
    assert!(heights.iter().max().unwrap() - heights.iter().min().unwrap() > 20);
    assert_eq!(world.get([256, 5, 5]), Some(BlockId::AIR));
}

#[test]
fn a_missing_block_is_named() {
    assert_eq!(
        Blockland::new(0, &Registry::new()).unwrap_err(),
        TerrainError::MissingBlock("grass")
    );
}
