//! The blocks that the generators make.

use cuesta_mesher::Simd;
use cuesta_terrain::{
    Blockland, HeightField, HeightSource, Hills, Landscape, NoiseHeights, TerrainError, fine_view,
    noise,
};
use cuesta_world::{BlockId, BlockPos, Generator, Registry, Samples, World};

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
    for (height, expected) in [(f64::NAN, 0), (f64::INFINITY, 131_072), (f64::NEG_INFINITY, 0)] {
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

#[test]
fn hills_have_one_height_for_a_place_at_every_spacing_and_on_every_kernel() {
    let portable = Hills::new(7, Simd::PORTABLE);
    for simd in Simd::available() {
        for spacing in [1, 16, 2048] {
            let samples = Samples { origin: [-30_000, 999_990_000], spacing, size: [21, 20] };
            let mut heights = [0.0; 420];
            Hills::new(7, simd).fill(samples, &mut heights);
            for (i, height) in heights.into_iter().enumerate() {
                let [x, z] = samples.place(i % 21, i / 21);
                assert_eq!(height.to_bits(), portable.height(x, z).to_bits(), "{simd}");
            }
        }
    }
}

#[test]
fn every_seed_has_oceans_plains_and_high_ranges_and_starts_in_the_open() {
    for seed in 0..12 {
        let (hills, mut heights) = (Hills::new(seed, Simd::detect()), vec![0.0; 400 * 400]);
        hills.fill(Samples { origin: [-40_000; 2], spacing: 200, size: [400; 2] }, &mut heights);
        let share = |test: &dyn Fn(&[f32]) -> bool| {
            heights.windows(2).filter(|w| test(w)).count() as f64 / heights.len() as f64
        };
        assert!((0.2..0.6).contains(&share(&|w| w[0] < 0.0)), "seed {seed}: sea");
        assert!(share(&|w| w[0] > 2.0 && (w[0] - w[1]).abs() < 4.0) > 0.04, "seed {seed}: plains");
        let peak = heights.iter().copied().fold(0.0, f32::max);
        assert!((1500.0..2400.0).contains(&peak), "seed {seed}: {peak}");

        let (eye, target) = fine_view(&hills);
        let along = |blocks: i32| eye + (target - eye).normalize() * f64::from(blocks);
        assert!(
            (0..150)
                .map(along)
                .all(|p| p.y > f64::from(hills.height(p.x as i64, p.z as i64).max(0.0))),
            "seed {seed}"
        );
    }
}

#[test]
fn a_map_stands_on_a_floor_with_its_holes_filled_and_its_outer_gaps_empty() {
    const GAP: f32 = f32::NAN;
    let heights = vec![
        GAP, 10.4, 12.0, 14.0, GAP, 20.0, 30.0, 14.0, 8.5, 20.0, GAP, 20.0, 9.0, 9.0, 10.0, 9.0,
    ];
    let mut world = world_of(HeightField::new(4, heights.clone(), 1.0).unwrap());
    assert_eq!(names_down_from(&mut world, [0, 9, 2], 3), "air grass air");
    let tops: Vec<_> = (0..16).map(|i| world.height(i % 4, i / 4).unwrap().unwrap_or(-1)).collect();
    assert_eq!(tops, [-1, 10, 12, 14, -1, 20, 30, 14, 9, 20, 20, 20, 9, 9, 10, 9]);
    assert_eq!((world.height(4, 0), world.height(-1, 3)), (Some(None), Some(None)));

    let stretched = HeightField::new(4, heights, 8.0).unwrap();
    assert_eq!(
        (stretched.height(16, 8), stretched.height(12, 8), stretched.height(24, 24)),
        (30.0, 25.0, 9.0)
    );
    assert!(stretched.height(25, 24).is_nan());
    for (width, heights, spacing) in [
        (0, vec![], 1.0),
        (2, vec![1.0; 3], 1.0),
        (1, vec![GAP], 1.0),
        (1, vec![1e9], 1.0),
        (1, vec![1.0], 0.0),
    ] {
        assert!(HeightField::new(width, heights, spacing).is_err());
    }
}

#[test]
fn a_wide_sample_of_a_map_is_the_mean_of_the_ground_under_it() {
    let stripes =
        HeightField::new(256, (0..256 * 256).map(|i| (i % 2 * 100) as f32).collect(), 1.0).unwrap();
    let mut heights = [0.0; 16];
    stripes.fill(Samples { origin: [8, 8], spacing: 16, size: [4; 2] }, &mut heights);
    assert_eq!(heights, [50.0; 16]);
}
