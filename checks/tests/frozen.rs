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
use cuesta_world::{ColumnPos, World};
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
    let (desk, test) = (tempfile::tempdir().unwrap(), std::env::current_exe().unwrap());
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
        let (promised, found) = (values(promised), values(str::from_utf8(&output.stdout).unwrap()));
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

/// FNV-1a of the place and name of every block in 4×4 columns, a stride apart, down to y = −192.
fn hash(world: &World, [x, z, stride]: [i32; 3]) -> u64 {
    let mix = |hash: u64, word: u64| (hash ^ word).wrapping_mul(0x100_0000_01b3);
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

#[test]
fn generator_1_makes_the_terrain_that_it_made() {
    let mut rough = Relief::default();
    (rough.width, rough.height, rough.octaves, rough.gain) = (0.5, 0.75, 8, 0.6);
    let heights = (0..64 * 64).map(|i| (i % 64 * (i / 64) % 301 - 40) as f32).collect();
    let sources = [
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
    ];
    for simd in [Simd::detect(), Simd::PORTABLE] {
        let mut found = String::new();
        for (name, source, places) in &sources {
            let world = Recipe::new(source.clone()).world(simd).unwrap();
            found.extend(
                places
                    .iter()
                    .map(|&place| format!("{name} {place:?} {:016x}\n", hash(&world, place))),
            );
        }
        assert!(found == fs::read_to_string(frozen("generator1.txt")).unwrap(), "\n{found}");
    }
}
