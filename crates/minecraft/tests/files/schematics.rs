//! Every form of a sound schematic.

use cuesta_world::BlockBox;
use fastnbt::{Value, nbt};

use crate::{
    list, named, schematic,
    write::{self, byte_array, words},
};

fn with(mut compound: Value, more: Value) -> Value {
    let (Value::Compound(entries), Value::Compound(more)) = (&mut compound, more) else {
        panic!("both must be compounds");
    };
    entries.extend(more);
    compound
}

fn size(x: i16, y: i16, z: i16) -> Value {
    nbt!({ "Width": x, "Height": y, "Length": z })
}

/// Version 1 with no `Version`, 2 with a false `DataVersion`, and 3.
pub(crate) fn sponges() -> [Vec<u8>; 3] {
    let palette = nbt!({ "minecraft:air": 0, "stone": 1, "minecraft:oak_slab[waterlogged=false,type=top]": 300 });
    let data = byte_array(&[0, 1, 0, 0, 0xac, 0x02, 0, 1, 0, 0, 0, 0, 0]);
    let first = with(size(3, 2, 2), nbt!({ "Palette": &palette, "BlockData": &data }));
    let second = with(first.clone(), nbt!({ "Version": 2, "DataVersion": 1343 }));
    let third =
        with(size(3, 2, 2), nbt!({ "Version": 3, "Blocks": { "Palette": palette, "Data": data } }));
    [first, second, nbt!({ "Schematic": third })].map(|file| write::bytes(&file))
}

#[test]
fn sponge_files_are_known_by_what_they_hold_with_gzip_or_without() {
    let slab = "minecraft:oak_slab[type=top,waterlogged=false]";
    let expected =
        list([([1, 0, 0], "minecraft:stone"), ([1, 0, 1], slab), ([0, 1, 0], "minecraft:stone")]);
    for bytes in sponges().into_iter().flat_map(|bytes| [write::gzip(&bytes), bytes]) {
        let world = schematic(&bytes);
        assert_eq!(world.bounds(), Some(BlockBox::new([0; 3], [2, 1, 1])));
        assert_eq!(named(world), expected);
    }
}

fn region(
    [x, y, z]: [i32; 3],
    size: [i32; 3],
    names: &[&str],
    indices: &[usize],
    bits: usize,
) -> Value {
    let palette: Vec<Value> = names.iter().map(|name| nbt!({ "Name": name })).collect();
    nbt!({
        "Position": { "x": x, "y": y, "z": z },
        "Size": { "x": size[0], "y": size[1], "z": size[2] },
        "BlockStatePalette": palette,
        "BlockStates": words(indices, bits, false),
    })
}

/// The regions are written in the order given, which a `Value` would not keep.
fn litematic(first: Value, second: Value) -> Vec<u8> {
    #[derive(serde::Serialize)]
    struct Regions {
        z: Value,
        a: Value,
    }
    let file = std::collections::HashMap::from([("Regions", Regions { z: first, a: second })]);
    fastnbt::to_bytes(&file).unwrap()
}

pub(crate) fn overlapping_litematic() -> Vec<u8> {
    let first = region([10, 5, 7], [3, 1, 1], &["air", "a:first"], &[1, 1, 1], 2);
    litematic(first, region([12, 5, 7], [-2, -2, -1], &["air", "a:second"], &[0, 1, 1, 0], 2))
}

#[test]
fn litematica_data_starts_at_the_lowest_corner_a_later_block_wins_and_air_erases_nothing() {
    let expected = list([
        ([0, 1, 0], "a:first"),
        ([1, 1, 0], "a:second"),
        ([2, 1, 0], "a:first"),
        ([2, 0, 0], "a:second"),
    ]);
    assert_eq!(named(schematic(&overlapping_litematic())), expected);
}

#[test]
fn litematica_indices_span_words() {
    let names = ["a:0", "a:1", "a:2", "a:3", "a:4"];
    let indices: Vec<usize> = (0..70).map(|x| x * x % 7 % 5).collect();
    let file = litematic(
        region([0; 3], [70, 1, 1], &names, &indices, 3),
        region([0; 3], [1; 3], &["air"], &[0], 2),
    );
    let expected = (0..).zip(indices).map(|(x, index)| ([x, 0, 0], names[index].to_owned()));
    assert_eq!(named(schematic(&file)), expected.collect());
}

pub(crate) fn mcedit(more: Value) -> Vec<u8> {
    let arrays =
        nbt!({ "Blocks": byte_array(&[35, 2, 0, 159]), "Data": byte_array(&[14, 3, 0, 1]) });
    write::bytes(&with(with(size(1, 2, 2), arrays), more))
}

#[test]
fn mcedit_ids_get_names_and_their_high_bits_are_in_each_programs_order() {
    let mapping = nbt!({ "mod:pipe": 258_i16, "minecraft:wool": 35_i16 });
    for (more, second) in [
        (
            nbt!({ "AddBlocks": byte_array(&[0x01, 0]), "SchematicaMapping": mapping }),
            "mod:pipe[data=3]",
        ),
        (nbt!({ "AddBlocks": byte_array(&[0x10, 0, 0]), "WEOriginX": 0 }), "legacy:258[data=3]"),
    ] {
        let expected = list([
            ([0, 0, 0], "minecraft:red_wool"),
            ([0, 0, 1], second),
            ([0, 1, 1], "minecraft:orange_terracotta"),
        ]);
        assert_eq!(named(schematic(&mcedit(more))), expected);
    }
}

pub(crate) fn structure(palette: Value) -> Vec<u8> {
    let blocks = nbt!([{ "pos": [1, 70, 3], "state": 1 }, { "pos": [0, 0, 0], "state": 0 }]);
    write::bytes(&with(nbt!({ "size": [2, 80, 4], "blocks": blocks }), palette))
}

#[test]
fn a_structure_uses_its_palette_or_the_first_of_several() {
    let [oak, birch] =
        ["oak_log", "birch_log"].map(|log| nbt!([{ "Name": "air" }, { "Name": log }]));
    for palette in [nbt!({ "palette": &oak }), nbt!({ "palettes": [&oak, birch] })] {
        assert_eq!(
            named(schematic(&structure(palette))),
            list([([1, 70, 3], "minecraft:oak_log")])
        );
    }
}
