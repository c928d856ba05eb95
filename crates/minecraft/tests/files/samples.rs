//! Real files, against the values that an independent reader found in them.

use std::{collections::HashMap, env, fs, path::Path};

use cuesta_minecraft::{Census, Schematic};
use cuesta_world::{BlockBox, Registry, World};

use crate::{name_at, open, streamed};

fn position(text: &str) -> [i32; 3] {
    let numbers: Vec<i32> = text.split(',').map(|number| number.parse().unwrap()).collect();
    numbers.try_into().unwrap()
}

fn read(path: &Path, is_world: bool) -> (Census, World) {
    if !is_world {
        let schematic = Schematic::open(path, Registry::new()).unwrap();
        return (schematic.census(), schematic.into_world());
    }
    let save = open(path).unwrap();
    let census = save.census().unwrap();
    assert!(save.damage().is_empty(), "{:?}", save.damage());
    (census, streamed(save))
}

#[test]
#[ignore = "needs CUESTA_SAMPLES"]
fn every_minecraft_file_gives_its_expected_values() {
    let folder = Path::new(&env::var_os("CUESTA_SAMPLES").unwrap()).join("minecraft");
    let table = fs::read_to_string(folder.join("expected.tsv")).unwrap();
    let (columns, rows) = table.split_once('\n').unwrap();
    assert!(rows.lines().count() > 10);
    for row in rows.lines() {
        let row: HashMap<&str, &str> = columns.split('\t').zip(row.split('\t')).collect();
        let (file, chunks) = (row["file"], row["chunks_full"].parse().ok());
        let (census, mut world) = read(&folder.join(file), chunks.is_some());
        assert_eq!(census.chunks, chunks.unwrap_or(0), "{file}");
        assert_eq!(census.blocks.values().sum::<u64>().to_string(), row["blocks"], "{file}");
        assert_eq!(
            census.bounds,
            Some(BlockBox::new(position(row["min"]), position(row["max"]))),
            "{file}"
        );
        assert_eq!(census.unknown, [""; 0], "{file}");

        // For numeric ids the table has numbers where we have names.
        let has_names = !row["top_name"].starts_with("legacy:");
        for probe in ["probe_last", "probe_middle", "probe_rarest"] {
            let (pos, expected) = row[probe].split_once(' ').unwrap();
            let name = name_at(&mut world, position(pos));
            assert!(
                if has_names { name == expected } else { name.starts_with("minecraft:") },
                "{file}: {name} at {pos}"
            );
        }
        if has_names {
            assert_eq!(census.blocks.len().to_string(), row["states"], "{file}");
            let top = census
                .blocks
                .iter()
                .filter(|(name, _)| name.split('[').next() == Some(row["top_name"]));
            assert_eq!(
                top.map(|(_, count)| count).sum::<u64>().to_string(),
                row["top_count"],
                "{file}"
            );
        }
    }
}
