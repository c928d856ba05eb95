//! A `Volume`, against its density asked one block at a time.

use std::ops::Range;

use cuesta_terrain::{Spot, TerrainError, Volume};
use cuesta_world::{
    BlockId, BlockPos, Column, ColumnPos, FarGenerator, Generator, GeneratorId, Registry, Samples,
    Span, Spans,
};
use fastrand::Rng;

fn block(name: &str) -> BlockId {
    Registry::standard().find(name).unwrap()
}

/// Shelves and hollows, with NaN in places.
fn shelves(x: f64, y: f64, z: f64) -> f64 {
    let hole = if (x + y + z).rem_euclid(61.0) == 0.0 { f64::NAN } else { 0.0 };
    (x / 9.0).sin() + (y / 5.0 + z / 13.0).sin() - y / 70.0 + hole
}

/// A rule that uses all that it is told.
fn rule() -> impl Fn(BlockPos, u32, Option<u32>) -> BlockId + Copy {
    let [grass, moss, sand, soil, rock] = ["grass", "moss", "sand", "soil", "rock"].map(block);
    move |pos, depth, headroom| match (depth, headroom) {
        (0, None) => grass,
        (0, Some(..7)) => moss,
        (0..3, _) => soil,
        _ if (pos.x + 2 * pos.y + 3 * pos.z) % 5 == 0 => sand,
        _ => rock,
    }
}

struct Case {
    heights: Range<i32>,
    bedrock: BlockId,
    sea_level: i32,
}

fn cases() -> [Case; 4] {
    let rock = block("rock");
    [
        Case { heights: -64..128, bedrock: rock, sea_level: 5 },
        Case { heights: -37..70, bedrock: BlockId::AIR, sea_level: -999 },
        Case { heights: 3..41, bedrock: rock, sea_level: 999 },
        Case { heights: -1..0, bedrock: BlockId::AIR, sea_level: 0 },
    ]
}

impl Case {
    fn volume(&self) -> impl Generator + FarGenerator {
        let rule = rule();
        let rule = move |spot: Spot| rule(spot.pos, spot.depth, spot.headroom);
        let volume = Volume::new(shelves, self.heights.clone(), rule, &Registry::standard());
        volume.unwrap().with_bedrock(self.bedrock).with_sea(self.sea_level, block("water"))
    }

    /// From y = −130 to 130.
    fn expected(&self, x: i32, z: i32) -> Vec<BlockId> {
        let (rule, water, end) = (rule(), block("water"), self.heights.end);
        let is_solid = |y: i32| y < end && shelves(x.into(), y.into(), z.into()) as f32 > 0.0;
        let at = |y: i32| {
            if y < self.heights.start {
                return self.bedrock;
            } else if !is_solid(y) {
                return if y < self.sea_level.min(end) { water } else { BlockId::AIR };
            }
            let gap = (y..).find(|&y| !is_solid(y)).unwrap();
            let headroom = (gap..end).position(is_solid).map(|it| it as u32);
            rule(BlockPos::new(x, y, z), (gap - 1 - y) as u32, headroom)
        };
        (-130..130).map(at).collect()
    }
}

fn blocks_of(column: &Column, x: i32, z: i32) -> Vec<BlockId> {
    let at = |y| BlockPos::new(x, y, z);
    (-130..130).map(|y| column.chunk(at(y).chunk().y).get(at(y).local())).collect()
}

fn survey(far: &impl FarGenerator, origin: [i64; 2], spacing: u32, size: [usize; 2]) -> Spans {
    let mut spans = Spans::default();
    far.survey(Samples { origin, spacing, size }, &mut spans);
    spans
}

#[test]
fn chunks_hold_what_the_density_and_the_rule_say_of_each_block() {
    let mut rng = Rng::with_seed(1);
    for case in cases() {
        let column = case.volume().generate(ColumnPos::new(-1, 2));
        for _ in 0..60 {
            let (x, z) = (rng.i32(-64..0), rng.i32(128..192));
            assert_eq!(blocks_of(&column, x, z), case.expected(x, z), "{x}, {z}");
        }
    }
}

#[test]
fn at_spacing_one_far_columns_fill_exactly_the_blocks_of_the_chunks() {
    let (registry, water) = (Registry::standard(), block("water"));
    for case in cases() {
        let spans = survey(&case.volume(), [-64, 128], 1, [40, 9]);
        assert_eq!(spans.columns().count(), 360);
        for (index, spans) in (0..).zip(spans.columns()).step_by(7) {
            assert!(spans.is_sorted_by(|a, b| a.top <= b.bottom), "{spans:?}");
            for (y, block) in (-130..).zip(case.expected(index % 40 - 64, index / 40 + 128)) {
                let span = spans.iter().find(|it| (it.bottom..it.top).contains(&(y as f32)));
                let is_water = (block != BlockId::AIR).then_some(block == water);
                assert_eq!(span.map(|it| it.color[3] < 255), is_water, "{y} in {spans:?}");
                if let Some(span) = span.filter(|span| span.top == y as f32 + 1.0) {
                    assert_eq!(span.color, Span::from_block(&registry, block, 0, 1).color);
                }
            }
        }
    }
}

#[test]
fn a_far_column_is_the_same_in_every_grid() {
    for (case, spacing) in cases().into_iter().zip([2, 8, 64, 4096]) {
        let volume = case.volume();
        let grid = Samples { origin: [-300, 77], spacing, size: [66, 9] };
        let all = survey(&volume, grid.origin, spacing, grid.size);
        for index in (0..grid.count()).step_by(13) {
            let alone = survey(&volume, grid.place(index % 66, index / 66), spacing, [1; 2]);
            assert_eq!(all.column(index), alone.column(0));
        }
    }
}

#[test]
fn far_heights_are_to_the_block_at_any_spacing() {
    let rock = block("rock");
    // Ground up to 21.25, and a slab from 100.5 to 150.5.
    let density = |_: f64, y: f64, _: f64| (21.25 - y).max(25.0 - (y - 125.5).abs());
    let volume = Volume::new(density, -5..200, move |_| rock, &Registry::standard()).unwrap();
    for spacing in [1, 2, 4, 8, 64, 1 << 16] {
        let spans = survey(&volume, [0; 2], spacing, [1; 2]);
        let heights: Vec<_> = spans.column(0).iter().map(|it| [it.bottom, it.top]).collect();
        assert_eq!(heights, [[-5.0, 22.0], [101.0, 151.0]], "{spacing}");

        let mut smooth = Spans::default();
        volume.survey_smooth(Samples { origin: [0; 2], spacing, size: [1; 2] }, &mut smooth);
        assert!((smooth.column(0)[0].top - 21.75).abs() < 1e-3);
    }
}

#[test]
fn heights_past_the_limits_are_refused_and_a_name_is_passed_on() {
    let volume = |start, end| {
        Volume::new(shelves, Range { start, end }, |_| BlockId(1), &Registry::standard())
    };
    for (start, end) in [(0, 0), (9, 1), (0, 8193), (i32::MIN, 0), (131_000, 131_500)] {
        assert!(matches!(volume(start, end), Err(TerrainError::OutOfRange { .. })), "{start}");
    }
    let name = GeneratorId::new("shelves", 2);
    assert_eq!(volume(0, 8192).unwrap().with_identity(name.clone()).identity(), Some(name));
}

#[test]
fn from_afar_a_slope_has_the_sides_of_its_top_layer_and_a_cliff_those_of_what_is_under_it() {
    let registry = Registry::standard();
    let [grass, rock] = ["grass", "rock"].map(block);
    let rule = move |spot: Spot| if spot.depth == 0 { grass } else { rock };
    for (slope, expected) in [(0.8, grass), (5.0, rock)] {
        let density = move |x: f64, y: f64, _: f64| 200.0 + slope * x - y;
        let volume = Volume::new(density, 0..400, rule, &registry).unwrap();
        for spacing in [1, 4, 32] {
            let span = survey(&volume, [0; 2], spacing, [1; 2]).column(0)[0];
            assert_eq!(span.side_color, Span::from_block(&registry, expected, 0, 1).side_color);
        }
    }
}

#[test]
fn from_afar_the_underside_of_an_island_is_not_of_its_top_layer() {
    let registry = Registry::standard();
    let [grass, rock] = ["grass", "rock"].map(block);
    let rule = move |spot: Spot| if spot.depth == 0 { grass } else { rock };
    let wedge = |x: f64, y: f64, _: f64| (90.0 - y).min(y - x.abs());
    let volume = Volume::new(wedge, -9..99, rule, &registry).unwrap();
    let spans = survey(&volume, [24, 0], 8, [1; 2]);
    let [underside, turf] = spans.column(0) else { panic!("{spans:?}") };
    assert_eq!(*turf, Span::from_block(&registry, grass, 89, 90));
    let rock = Span::from_block(&registry, rock, 25, 89);
    assert_eq!(*underside, Span { color: underside.color, ..rock });
}
