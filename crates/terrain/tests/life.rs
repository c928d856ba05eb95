//! Forests, plants and caves.

use std::collections::BTreeSet;

use cuesta_mesher::Simd;
use cuesta_terrain::{Hills, Landscape};
use cuesta_world::*;

fn meadow() -> World {
    let registry = Registry::standard();
    let land = Landscape::new(
        |x: f64, z: f64| 60.0 + 6.0 * (x / 40.0).sin() * (z / 50.0).cos(),
        &registry,
    )
    .unwrap();
    World::generated(registry.clone(), land.with_life(5, &registry, Simd::detect()).unwrap())
}

fn hills(registry: &Registry, simd: Simd) -> Landscape<Hills> {
    Landscape::new(Hills::new(1, simd), registry).unwrap().with_life(1, registry, simd).unwrap()
}

fn name(world: &World, pos: [i32; 3]) -> &str {
    world.registry().get(world.get(pos).unwrap()).unwrap().name()
}

#[test]
fn trees_are_whole_across_chunk_borders_and_far_tiles_have_the_same_crowns() {
    let mut world = meadow();
    let mut spans = Spans::default();
    BlockBox::new([-200, 0, -200], [200, 0, 200]).columns().for_each(|column| world.load(column));
    let has = |x, z, word: &str| (50..95).any(|y| name(&world, [x, y, z]).ends_with(word));
    let is_leafy = |x, z| has(x, z, "leaves") || has(x, z, "needles");
    let samples = Samples { origin: [-191; 2], spacing: 2, size: [192; 2] };
    world.generator().unwrap().far().unwrap().survey(samples, &mut spans);
    let mut leafy = 0;
    let mut differing = 0;
    for (index, far) in spans.columns().enumerate() {
        let [x, z] = samples.place(index % 192, index / 192).map(|c| c as i32);
        let around = |reach: i32| {
            (-reach..=reach).flat_map(move |dx| (-reach..=reach).map(move |dz| (x + dx, z + dz)))
        };
        if [x, z].iter().any(|c| [63, 1].contains(&(c & 63))) {
            assert!(
                !is_leafy(x, z) || around(4).any(|(x, z)| has(x, z, "log")),
                "leaves hang at {x} {z}"
            );
            assert!(
                !has(x, z, "log") || around(1).filter(|&(x, z)| is_leafy(x, z)).count() >= 5,
                "a bare trunk at {x} {z}"
            );
        }
        leafy += u32::from(is_leafy(x, z));
        differing += u32::from(
            far.last().unwrap().top.round() as i32 - world.height(x, z).flatten().unwrap() > 1
                || (far.len() == 2) != is_leafy(x, z),
        );
    }
    assert!(leafy > 2000 && differing < leafy / 25, "{differing} of {leafy}");
}

#[test]
fn the_forest_keeps_its_mean_height_and_colour_from_level_to_level() {
    let world = meadow();
    let mut spans = Spans::default();
    let means = [2, 4, 8, 32].map(|spacing| {
        spans.clear();
        let samples = Samples {
            origin: [i64::from(spacing / 2); 2],
            spacing,
            size: [1024 / spacing as usize; 2],
        };
        world.generator().unwrap().far().unwrap().survey(samples, &mut spans);
        let mean = |figure: fn(&Span) -> f32| {
            spans.columns().map(|all| f64::from(figure(all.last().unwrap()))).sum::<f64>()
                / samples.count() as f64
        };
        [mean(|span| span.top), mean(|span| span.color[1].into())]
    });
    assert!(
        means
            .windows(2)
            .all(|two| (two[0][0] - two[1][0]).abs() < 0.8 && (two[0][1] - two[1][1]).abs() < 12.0),
        "{means:?}"
    );
}

#[test]
fn hills_have_every_climate_tree_and_plant_and_caves_with_lava_on_every_kernel() {
    let registry = Registry::standard();
    let lands: Vec<_> = Simd::available().map(|simd| hills(&registry, simd)).collect();
    let mut found = BTreeSet::new();
    let mut hollow = 0;
    for pos in (0..400).map(|i| ColumnPos::new(i % 20 * 37 - 370, i / 20 * 37 - 370)) {
        let columns: Vec<Column> = lands.iter().map(|land| land.generate(pos)).collect();
        let (column, others) = columns.split_first().unwrap();
        for y in column.stored() {
            for (id, block) in (0..)
                .map(BlockId)
                .zip(registry.blocks())
                .filter(|(id, _)| column.chunk(y).count(*id) > 0)
            {
                for other in others {
                    assert_eq!(column.chunk(y).count(id), other.chunk(y).count(id));
                }
                assert!(block.name() != "lava" || y == -2);
                found.insert(block.name());
            }
        }
        hollow += column.chunk(-2).count(BlockId::AIR);
    }
    let wanted = "grass dry_grass moss sand snow water lava log birch_log leaves birch_leaves maple_leaves needles acacia_leaves tall_grass dry_tuft poppy daisy";
    assert!(
        hollow > 100_000 && wanted.split(' ').all(|name| found.contains(name)),
        "{hollow} {found:?}"
    );
}

#[test]
fn a_far_column_has_the_same_spans_and_colours_in_any_grid_on_every_kernel() {
    let registry = Registry::standard();
    let portable = hills(&registry, Simd::PORTABLE);
    for simd in Simd::available() {
        let land = hills(&registry, simd);
        for spacing in [1, 2, 3, 4, 8, 64, 1024] {
            let samples = Samples { origin: [7680, 2304], spacing, size: [37, 9] };
            let mut grid = Spans::default();
            land.survey(samples, &mut grid);
            for index in 0..samples.count() {
                let origin = samples.place(index % 37, index / 37);
                let mut single = Spans::default();
                portable.survey(Samples { origin, spacing, size: [1, 1] }, &mut single);
                assert_eq!(grid.column(index), single.column(0), "{simd}, spacing {spacing}");
            }
        }
    }
}
