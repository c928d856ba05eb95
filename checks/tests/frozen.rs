//! What a release has promised. Nothing in `frozen/` may be edited; add to it instead.

#[path = "../frozen/clients/mod.rs"]
mod clients;

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use cuesta_formats::{Recipe, Source};
use cuesta_mesher::Simd;
use cuesta_terrain::{HeightField, Relief};
use cuesta_world::{ColumnPos, FarGenerator, Samples, Spans, World};
use serde_json::Value;

fn frozen(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("frozen").join(name)
}

/// Whether all that was promised is there. `"*"` is any value, and fields may be added.
fn keeps(promised: &Value, found: &Value) -> bool {
    match promised {
        Value::Object(fields) => fields
            .iter()
            .all(|(name, value)| found.get(name).is_some_and(|found| keeps(value, found))),
        Value::Number(number) => number.as_f64() == found.as_f64(),
        _ => promised == "*" || promised == found,
    }
}

/// Each `$` line is run with `--json`, in a copy of the folder, and must give the lines after it.
#[test]
fn the_commands_give_the_answers_that_they_gave() {
    let desk = tempfile::tempdir().unwrap();
    let test = std::env::current_exe().unwrap();
    for file in fs::read_dir(frozen("")).unwrap().flatten().filter(|entry| entry.path().is_file()) {
        fs::copy(file.path(), desk.path().join(file.file_name())).unwrap();
    }
    let program = test.ancestors().nth(2).unwrap().join("cuesta");
    for step in fs::read_to_string(frozen("commands.txt")).unwrap().split("$ cuesta ").skip(1) {
        let (args, promised) = step.split_once('\n').unwrap();
        let output =
            Command::new(&program).args(args.split(' ')).arg("--json").current_dir(&desk).output();
        let output = output.expect("this test needs the program; test with --workspace");
        let values = |text: &str| {
            text.trim()
                .lines()
                .map(|line| serde_json::from_str(line).unwrap())
                .collect::<Vec<Value>>()
        };
        let promised = values(promised);
        let found = values(str::from_utf8(&output.stdout).unwrap());
        assert_eq!(promised.len(), found.len(), "{args}: {output:?}");
        assert_eq!(
            output.status.success(),
            promised.iter().all(|answer| answer["ok"] != false),
            "{args}: {output:?}"
        );
        promised
            .iter()
            .zip(&found)
            .for_each(|(promised, found)| assert!(keeps(promised, found), "{args}: {found}"));
    }
}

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

/// The sources whose terrain is frozen, each with a name and with the places that are hashed.
fn frozen_sources() -> [(&'static str, Source, &'static [[i32; 3]]); 6] {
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

#[test]
fn generator_1_makes_the_terrain_that_it_made() {
    for simd in Simd::available() {
        let mut found = String::new();
        for (name, source, places) in &frozen_sources() {
            let world = Recipe::new(source.clone()).world(simd).unwrap();
            found.extend(
                places
                    .iter()
                    .map(|&place| format!("{name} {place:?} {:016x}\n", hash(&world, place))),
            );
        }
        assert!(found == fs::read_to_string(frozen("generator1.txt")).unwrap(), "{simd}\n{found}");
    }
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

/// Saved summaries are measured from the far ground, so that may not move either.
#[test]
fn generator_1_makes_the_far_tiles_that_it_made() {
    for simd in Simd::available() {
        let mut found = String::new();
        for (name, source, places) in frozen_sources() {
            let world = Recipe::new(source).world(simd).unwrap();
            let Some(far) = world.generator().unwrap().far() else { continue };
            for &place in places {
                found += &format!("{name} {place:?} {:016x}\n", far_hash(far, place));
            }
        }
        assert!(
            found == fs::read_to_string(frozen("generator1_far.txt")).unwrap(),
            "{simd}\n{found}"
        );
    }
}

/// A host's build takes no notice of our lock file, so the manifest itself must name one version.
#[test]
fn the_noise_under_blockland_cannot_be_upgraded() {
    let manifest = include_str!("../../Cargo.toml");
    assert!(manifest.lines().any(|line| line == r#"noise = "=0.9.0""#));
}
