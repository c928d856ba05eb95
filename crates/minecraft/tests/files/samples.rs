//! Real files, against the values that an independent reader found in them.

use std::{collections::HashMap, env, fs, path::Path};

use cuesta_minecraft::{Census, Resources, Schematic};
use cuesta_world::{BlockBox, Face, Registry, World};

use crate::{name_at, open, streamed};

fn position(text: &str) -> [i32; 3] {
    let numbers: Vec<i32> = text.split(',').map(|number| number.parse().unwrap()).collect();
    numbers.try_into().unwrap()
}

fn read(path: &Path, is_world: bool) -> (Census, World) {
    if !is_world {
        let schematic = Schematic::open(path, &Resources::built_in()).unwrap();
        return (schematic.census(), schematic.to_world());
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

#[test]
#[ignore = "needs CUESTA_SAMPLES"]
fn a_real_pack_gives_most_blocks_their_look_and_those_looks_survive_being_stored() {
    let folder = Path::new(&env::var_os("CUESTA_SAMPLES").unwrap()).join("minecraft");
    let pack = Resources::open([folder.join("PixelPerfectionCE.zip")]).unwrap();
    let [plain, packed] = [Resources::built_in(), pack].map(|resources| {
        Schematic::open(folder.join("schem/interieur-exterieur.schem"), &resources)
            .unwrap()
            .to_world()
    });
    let (plain, packed) = (plain.registry(), packed.registry());
    let stored = Registry::from_bytes(&packed.to_bytes()).unwrap();
    let look = |registry: &Registry, name: &str| {
        let id = registry.find(name).unwrap();
        let corners: Vec<_> = registry
            .model_faces(id)
            .iter()
            .map(|face| (face.corners, face.uv, face.layer))
            .collect();
        (registry.kind(id), Face::ALL.map(|face| registry.mean_color(id, face)), corners)
    };
    let names = || plain.blocks().iter().map(|block| block.name());
    names().for_each(|name| assert_eq!(look(packed, name), look(&stored, name), "{name}"));
    let changed = names().filter(|name| look(plain, name) != look(packed, name)).count();
    assert!(4 * changed > 3 * names().count(), "{changed}");
}
