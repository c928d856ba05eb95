//! The blocks and far tiles that each seed makes.

use std::fs;

use cuesta_formats::{MapSource, Recipe, Source};
use cuesta_mesher::Simd;
use cuesta_terrain::{HeightField, Relief};
use cuesta_world::{ColumnPos, FarGenerator, Samples, Spans, World};

use crate::frozen;

/// One step of FNV-1a.
fn mix(hash: u64, word: u64) -> u64 {
    (hash ^ word).wrapping_mul(0x100_0000_01b3)
}

/// FNV-1a of the place and name of every block in 4×4 columns, a stride apart, down to y = −192.
fn hash(world: &World, [x, z, stride]: [i32; 3]) -> u64 {
    let names: Vec<u64> = world
        .registry()
        .blocks()
        .iter()
        .map(|block| block.name().bytes().map(u64::from).fold(0, mix))
        .collect();
    (0..16).fold(0xcbf2_9ce4_8422_2325, |mut hash, i| {
        let column = world
            .generator()
            .unwrap()
            .generate(ColumnPos::new(x + i % 4 * stride, z + i / 4 * stride));
        for y in -3..column.stored().end {
            // A sum does not depend on the order in which a chunk lists its blocks.
            let place = |pos: [u8; 3]| pos.into_iter().map(u64::from).fold(y as u64, mix);
            let blocks = column
                .chunk(y)
                .blocks()
                .map(|(pos, id)| mix(place(pos.to_array()), names[usize::from(id.0)]));
            hash = blocks
                .map(|word| mix(word >> 29, word))
                .reduce(u64::wrapping_add)
                .map_or(hash, |sum| mix(hash, sum));
        }
        hash
    })
}

/// A source with its name, and the places that are hashed.
type Frozen = (&'static str, Source, &'static [[i32; 3]]);

fn sources_of_release_1() -> [Frozen; 6] {
    let mut rough = Relief::default();
    rough.width = 0.5;
    rough.height = 0.75;
    rough.octaves = 8;
    rough.gain = 0.6;
    let heights = (0..64 * 64).map(|i| (i % 64 * (i / 64) % 301 - 40) as f32).collect();
    [
        (
            "hills 1",
            Source::Hills(1, Relief::default()),
            &[[-2, -2, 1], [100, -200, 97], [15_624_000, -15_624_000, 211]][..],
        ),
        (
            "hills 6",
            Source::Hills(6, Relief::default()),
            &[[-2, -2, 1], [-70, 50, 1], [-15_000_000, 9_000_000, 131]],
        ),
        ("rough hills", Source::Hills(u64::MAX, rough), &[[-150, -150, 100]]),
        ("blockland", Source::Blockland(1), &[[0, 0, 1]]),
        ("ground", Source::Board([37, 50]), &[[-2, -2, 1]]),
        (
            "heightmap",
            Source::Heights(HeightField::new(64, heights, 3.5).unwrap(), Some(9)),
            &[[0, 0, 1]],
        ),
    ]
}

fn sources_of_release_2() -> [Frozen; 5] {
    // The open sea is the same for every seed, so each has a place on a coast.
    // The map runs from under the sea to over the snow line.
    let heights: Vec<f32> =
        (0..96 * 96).map(|i| (i % 96 * 3 + i % 96 * (i / 96) % 7 - 20) as f32).collect();
    let map =
        || MapSource::new(HeightField::with_spacing(96, heights.clone(), [9.5, 7.25]).unwrap());
    [
        (
            "isles 1",
            Source::Isles(1),
            &[[-38, 18, 2], [100, -200, 97], [15_624_000, -15_624_000, 211]],
        ),
        ("isles 5", Source::Isles(5), &[[42, -42, 1], [-20, 5, 7]]),
        ("last isles", Source::Isles(u64::MAX), &[[-15_000_000, 9_000_000, 13]]),
        ("bare map", Source::Map(map().block_size(10.0)), &[[0, 0, 3]]),
        (
            "living map",
            Source::Map(map().block_size(10.0).life(4).sea_level(3)),
            &[[0, 0, 3], [4, 1, 3]],
        ),
    ]
}

/// On every kernel, the hash of each place that has one must be that in the file.
fn assert_hashes(file: &str, sources: &[Frozen], hash: impl Fn(&World, [i32; 3]) -> Option<u64>) {
    for simd in Simd::available() {
        let mut found = String::new();
        for (name, source, places) in sources {
            let world = Recipe::new(source.clone()).world(simd).unwrap();
            for &place in *places {
                found.extend(
                    hash(&world, place).map(|hash| format!("{name} {place:?} {hash:016x}\n")),
                );
            }
        }
        assert!(found == fs::read_to_string(frozen(file)).unwrap(), "{simd}\n{found}");
    }
}

#[test]
fn generator_1_makes_the_terrain_that_it_made() {
    assert_hashes("generator1.txt", &sources_of_release_1(), |world, place| {
        Some(hash(world, place))
    });
}

#[test]
fn the_isles_and_real_land_are_as_they_were() {
    assert_hashes("release2/terrain.txt", &sources_of_release_2(), |world, place| {
        Some(hash(world, place))
    });
}

/// FNV-1a of the heights of every span in one tile of each level, blocky and smooth. Colours are left
/// out, since they follow the block pack.
fn far_hash(far: &dyn FarGenerator, [x, z, _]: [i32; 3]) -> u64 {
    let mut spans = Spans::default();
    for level in 0..=12 {
        let origin = [x, z].map(|column| 64 * i64::from(column >> level << level));
        let samples = Samples { origin, spacing: 1 << level, size: [64; 2] };
        far.survey(samples, &mut spans);
        far.survey_smooth(samples, &mut spans);
    }
    spans.columns().fold(0xcbf2_9ce4_8422_2325, |hash, column| {
        let heights = column.iter().flat_map(|span| [span.bottom, span.top]);
        heights.map(|height| height.to_bits().into()).fold(mix(hash, column.len() as u64), mix)
    })
}

fn far_hash_if_any(world: &World, place: [i32; 3]) -> Option<u64> {
    world.generator().unwrap().far().map(|far| far_hash(far, place))
}

/// Saved summaries are measured from the far ground, so that may not move either.
#[test]
fn generator_1_makes_the_far_tiles_that_it_made() {
    assert_hashes("generator1_far.txt", &sources_of_release_1(), far_hash_if_any);
}

#[test]
fn the_far_tiles_of_the_isles_and_of_real_land_are_as_they_were() {
    assert_hashes("release2/terrain_far.txt", &sources_of_release_2(), far_hash_if_any);
}

/// A host's build takes no notice of our lock file, so the manifest itself must name one version.
#[test]
fn the_noise_under_blockland_cannot_be_upgraded() {
    let manifest = include_str!("../../../Cargo.toml");
    assert!(manifest.lines().any(|line| line == r#"noise = "=0.9.0""#));
}
