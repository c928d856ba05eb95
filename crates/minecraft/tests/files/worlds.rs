//! Every form of a sound world.

use std::fs;

use cuesta_minecraft::{Dimension, MinecraftWorld, Resources};
use cuesta_world::{Block, BlockKind, ColumnPos, Generator, Registry, World};
use fastnbt::{Value, nbt};
use tempfile::tempdir;

use crate::{
    Named, list, name_at, named, open, streamed,
    write::{self, ZLIB, byte_array, corner_section, one_block, one_block_region, region, words},
};

fn blocks_of_chunk(pos: [i32; 2], nbt: Vec<u8>) -> Named {
    let folder = tempdir().unwrap();
    let name = format!("r.{}.{}.mca", pos[0].div_euclid(32), pos[1].div_euclid(32));
    write::file(folder.path(), &name, &region(&[(pos, ZLIB, nbt)]));
    let save = open(folder.path().join(name)).unwrap();
    save.census().unwrap();
    assert!(save.damage().is_empty(), "{:?}", save.damage());
    named(streamed(save))
}

#[test]
fn indices_span_words_before_version_2529_and_are_padded_from_it_on() {
    let mut random = fastrand::Rng::with_seed(1);
    for (kinds, bits) in
        [(2, 4), (16, 4), (17, 5), (40, 6), (100, 7), (200, 8), (300, 9), (3000, 12)]
    {
        for version in [1631, 2528, 2529, 2865] {
            let [x, y, z] = [random.i32(-70..70), random.i32(-8..20), random.i32(-70..70)];
            let indices: Vec<usize> = (0..4096).map(|_| random.usize(..kinds)).collect();
            let palette: Vec<Value> =
                (0..kinds).map(|kind| nbt!({ "Name": format!("a:b{kind}") })).collect();
            let data = words(&indices, bits, version >= 2529);
            let chunk = if version < 2865 {
                let sections = nbt!([{ "Y": y as i8, "Palette": palette, "BlockStates": data }, { "Y": 21_i8 }]);
                let level = nbt!({ "xPos": x, "zPos": z, "Status": "full", "Sections": sections });
                write::bytes(&nbt!({ "DataVersion": version, "Level": level }))
            } else {
                let section =
                    nbt!({ "Y": y as i8, "block_states": { "palette": palette, "data": data } });
                write::chunk([x, z], "full", vec![section])
            };
            let expected = (0..).zip(indices).map(|(place, kind)| {
                let pos = [16 * x + place % 16, 16 * y + place / 256, 16 * z + place / 16 % 16];
                (pos, format!("a:b{kind}"))
            });
            assert!(
                blocks_of_chunk([x, z], chunk) == expected.collect(),
                "{kinds} kinds, version {version}"
            );
        }
    }
}

#[test]
fn numeric_ids_get_their_names_of_1_13() {
    let (mut ids, mut add, mut data) = ([0; 4096], [0; 2048], [0; 2048]);
    ids[..5].copy_from_slice(&[1, 1, 53, 139, 0x34]);
    data[..3].copy_from_slice(&[0x50, 0x95, 0x07]);
    add[2] = 0x02;
    let [ids, add, data] = [&ids[..], &add, &data].map(byte_array);
    let sections = nbt!([{ "Y": 1_i8, "Blocks": ids, "Add": add, "Data": data }]);
    let chunk = write::bytes(&nbt!({ "Level": { "xPos": 0, "zPos": 0, "Sections": sections } }));
    let expected = list([
        ([0, 16, 0], "minecraft:stone"),
        ([1, 16, 0], "minecraft:andesite"),
        ([2, 16, 0], "minecraft:oak_stairs[facing=west,half=top,shape=straight]"),
        (
            [3, 16, 0],
            "minecraft:cobblestone_wall[east=false,north=false,south=false,up=true,west=false]",
        ),
        ([4, 16, 0], "legacy:564[data=7]"),
    ]);
    assert_eq!(blocks_of_chunk([0, 0], chunk), expected);
}

#[test]
fn every_form_of_a_palette_entry_gives_one_name() {
    let sorted = "minecraft:oak_log[axis=x,b=c]";
    let properties = nbt!({ "b": "c", "axis": "x" });
    for (palette, name) in [
        (
            nbt!([{ "Name": "cave_air" }, { "Name": "minecraft:oak_log", "Properties": &properties }]),
            sorted,
        ),
        (
            nbt!([{ "": "minecraft:void_air" }, { "id": "oak_log", "properties": &properties }]),
            sorted,
        ),
        (nbt!(["minecraft:structure_void", "minecraft:oak_log"]), "minecraft:oak_log"),
        (nbt!([{ "id": "air" }, { "": "mod:🪵" }]), "mod:🪵"),
    ] {
        let chunk = write::chunk([0, 0], "full", vec![corner_section(palette)]);
        assert_eq!(blocks_of_chunk([0, 0], chunk), list([([0; 3], name)]));
    }
}

#[test]
fn chunks_that_are_not_fully_generated_are_left_out() {
    for (status, blocks) in [
        ("minecraft:full", 4096),
        ("postprocessed", 4096),
        ("minecraft:carvers", 0),
        ("decorated", 0),
    ] {
        let section = nbt!({ "Y": -4_i8, "block_states": { "palette": [{ "Name": "stone" }] } });
        assert_eq!(
            blocks_of_chunk([0, 0], write::chunk([0, 0], status, vec![section])).len(),
            blocks,
            "{status}"
        );
    }
}

#[test]
fn every_compression_a_chunk_in_its_own_file_and_an_empty_region_are_read() {
    let folder = tempdir().unwrap();
    let mut chunks: Vec<_> =
        (1..=4).map(|x| ([x, 0], x as u8, one_block([x, 0], "stone"))).collect();
    chunks.push(([5, 0], 0x80 | ZLIB, Vec::new()));
    write::file(folder.path(), "region/r.0.0.mca", &region(&chunks));
    write::file(
        folder.path(),
        "region/c.5.0.mcc",
        &write::compress(ZLIB, &one_block([5, 0], "stone")),
    );
    write::file(folder.path(), "region/r.1.0.mca", &[]);
    let save = open(folder.path()).unwrap();
    assert_eq!((save.census().unwrap().chunks, save.damage().len()), (5, 0));
    let expected = (1..=5).map(|x| ([16 * x, 0, 0], "minecraft:stone".to_owned()));
    assert_eq!(named(streamed(save)), expected.collect());
}

#[test]
fn a_world_is_the_same_by_every_path_to_it() {
    let folder = tempdir().unwrap();
    let (region, other) = (one_block_region([-33, 64], "stone"), one_block_region([0, 0], "dirt"));
    let nested = [
        ("__MACOSX/level.dat", &[][..]),
        ("maps/World/backup/level.dat", &[]),
        ("maps/World/backup/region/r.0.0.mca", &other),
        ("maps/World/level.dat", &[]),
        ("maps/World/region/r.-2.2.mca", &region),
    ];
    let files = [
        ("old/level.dat", Vec::new()),
        ("old/region/r.-2.2.mca", region.clone()),
        ("new/dimensions/minecraft/overworld/region/r.-2.2.mca", region.clone()),
        ("renamed (1).MCA", region.clone()),
        ("nested.zip", write::zip(&nested)),
        ("flat.ZIP", write::zip(&[("region\\r.-2.2.mca", &region)])),
    ];
    files.iter().for_each(|(name, bytes)| write::file(folder.path(), name, bytes));
    let paths = ["old", "old/level.dat", "old/region", "old/region/r.-2.2.mca", "new"];
    for path in paths.into_iter().chain(["renamed (1).MCA", "nested.zip", "flat.ZIP"]) {
        let world = streamed(open(folder.path().join(path)).unwrap());
        assert_eq!(named(world), list([([-528, 0, 1024], "minecraft:stone")]), "{path}");
    }
}

#[test]
fn each_dimension_is_found_and_no_name_leaves_the_world() {
    let folder = tempdir().unwrap();
    let dimensions =
        [("overworld", "."), ("nether", "DIM-1"), ("end", "DIM1"), ("a:b/c", "dimensions/a/b/c")];
    for (index, (_, place)) in dimensions.iter().enumerate() {
        let region = one_block_region([0, 0], &format!("a:{index}"));
        write::file(folder.path(), &format!("{place}/region/r.0.0.mca"), &region);
    }
    for (index, (name, _)) in dimensions.iter().enumerate() {
        let save =
            MinecraftWorld::open(folder.path(), &name.parse().unwrap(), &Resources::built_in());
        assert_eq!(name_at(&mut streamed(save.unwrap()), [0; 3]), format!("a:{index}"));
    }
    for name in ["moon", "a:../b", "..:b", "a:/b", "a:b\\c", "a:b:c", ":"] {
        assert!(name.parse::<Dimension>().is_err(), "{name}");
    }
}

#[test]
fn a_block_that_the_registry_has_keeps_its_look_and_others_get_a_steady_colour() {
    let folder = tempdir().unwrap();
    let names = ["minecraft:glass", "mod:pipe[axis=x]", "mod:pipe[axis=y]", "mod:tank"];
    let chunks: Vec<_> =
        (0..).zip(names).map(|(x, name)| ([x, 0], ZLIB, one_block([x, 0], name))).collect();
    write::file(folder.path(), "r.0.0.mca", &region(&chunks));
    let mut registry = Registry::new();
    registry.add(Block::colored(names[0], BlockKind::Translucent, [9, 9, 9, 99])).unwrap();
    let mut world = World::generated(registry, open(folder.path()).unwrap());
    world.try_load(ColumnPos::new(0, 0)).unwrap();
    let [glass, pipe_x, pipe_y, tank] = names.map(|name| {
        let id = world.registry().find(name).unwrap();
        (world.registry().kind(id), world.registry().mean_color(id, cuesta_world::Face::PosY))
    });
    assert_eq!((glass.0, tank.0), (BlockKind::Translucent, BlockKind::Opaque));
    assert!(pipe_x == pipe_y && pipe_x != tank);
}

#[test]
fn a_stamp_changes_with_its_region_alone_and_a_failed_read_is_not_air() {
    let folder = tempdir().unwrap();
    write::file(folder.path(), "r.0.0.mca", &one_block_region([0, 0], "stone"));
    write::file(folder.path(), "r.1.0.mca", &one_block_region([32, 0], "stone"));
    let save = open(folder.path()).unwrap();
    let stamps = || [0, 8].map(|x| save.stamp(ColumnPos::new(x, 0)).unwrap());
    let before = stamps();
    let changed = one_block_region([0, 0], "a_much_longer_name");
    write::file(folder.path(), "r.0.0.mca", &changed);
    assert!(stamps()[0] != before[0] && stamps()[1] == before[1]);

    let mut world = streamed(save);
    fs::remove_file(folder.path().join("r.0.0.mca")).unwrap();
    assert!(world.try_load(ColumnPos::new(0, 0)).is_err() && world.get([0; 3]).is_none());
    write::file(folder.path(), "r.0.0.mca", &changed);
    assert_eq!(name_at(&mut world, [0; 3]), "minecraft:a_much_longer_name");
}

#[test]
fn the_spawn_is_read_in_either_form_and_only_for_its_own_dimension() {
    let pos = || fastnbt::IntArray::new(vec![1, 2, 3]);
    for (data, expected) in [
        (nbt!({ "SpawnX": -5, "SpawnY": 70, "SpawnZ": 9 }), Some([-5, 70, 9])),
        (nbt!({ "spawn": { "pos": pos(), "dimension": "minecraft:overworld" } }), Some([1, 2, 3])),
        (nbt!({ "spawn": { "pos": pos(), "dimension": "minecraft:the_end" } }), None),
        (nbt!("damaged"), None),
    ] {
        let folder = tempdir().unwrap();
        write::file(folder.path(), "region/r.0.0.mca", &one_block_region([0, 0], "stone"));
        write::file(
            folder.path(),
            "level.dat",
            &write::gzip(&write::bytes(&nbt!({ "Data": data }))),
        );
        assert_eq!(open(folder.path()).unwrap().spawn(), expected.map(Into::into));
    }
}

#[test]
fn numeric_stairs_doors_and_tall_plants_get_the_rest_of_their_states_from_their_neighbours() {
    // The data values of stairs are 0 for east, 2 for south and 3 for north.
    let cases = [
        ([1, 0, 1], 53, 0, "shape=outer_left"),
        ([2, 0, 1], 53, 3, "shape=straight"),
        ([5, 0, 1], 53, 0, "shape=inner_right"),
        ([4, 0, 1], 53, 2, "shape=straight"),
        // A straight row is not broken, and stairs of the other half make no corner.
        ([1, 0, 5], 53, 0, "shape=straight"),
        ([1, 0, 6], 53, 0, "shape=straight"),
        ([2, 0, 5], 53, 3, "shape=straight"),
        ([5, 0, 5], 53, 0, "shape=straight"),
        ([6, 0, 5], 53, 7, "shape=straight"),
        ([9, 0, 9], 64, 5, "facing=south,half=lower,hinge=left,open=true"),
        ([9, 1, 9], 64, 8, "facing=south,half=upper,hinge=left,open=true"),
        ([12, 0, 9], 175, 4, "rose_bush[half=lower]"),
        ([12, 1, 9], 175, 10, "rose_bush[half=upper]"),
    ];
    let (mut ids, mut data) = ([0; 4096], [0; 4096]);
    for ([x, y, z], id, value, _) in cases {
        let place = (x + 16 * z + 256 * y) as usize;
        (ids[place], data[place]) = (id, value);
    }
    let halves: Vec<u8> = data.chunks(2).map(|pair| pair[0] | pair[1] << 4).collect();
    let section = nbt!({ "Y": 0_i8, "Blocks": byte_array(&ids), "Data": byte_array(&halves) });
    let chunk = nbt!({ "Level": { "xPos": 0, "zPos": 0, "Sections": [section] } });
    let file = nbt!({ "Width": 16_i16, "Height": 16_i16, "Length": 16_i16, "Blocks": byte_array(&ids), "Data": byte_array(&data) });
    for found in [
        blocks_of_chunk([0, 0], write::bytes(&chunk)),
        named(crate::schematic(&write::bytes(&file))),
    ] {
        for (pos, .., expected) in cases {
            assert!(found[&pos].contains(expected), "{pos:?}: {}", found[&pos]);
        }
    }
}
