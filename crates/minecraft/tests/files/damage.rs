//! Files that are damaged, too large or something else.

use cuesta_minecraft::{Cause, Resources, Schematic};
use fastnbt::nbt;
use tempfile::tempdir;

use crate::{
    list, named, open, schematics, streamed,
    write::{self, ZLIB, byte_array, corner_section, one_block, one_block_region, region},
};

/// Lists in lists, under a key that no reader looks at.
fn nested(depth: usize) -> Vec<u8> {
    [&[10, 0, 0, 9, 0, 1, b'x'][..], &[9, 0, 0, 0, 1].repeat(depth), &[0; 6]].concat()
}

#[test]
fn one_damaged_chunk_is_reported_by_its_position_and_the_rest_opens() {
    let (pos, sound) = ([-2, 1], one_block([-2, 1], "dirt"));
    let in_chunk = |section| region(&[(pos, ZLIB, write::chunk(pos, "full", vec![section]))]);
    let stored = |method, bytes: &[u8]| region(&[(pos, method, bytes.to_vec())]);
    let spoiled = |method| {
        let mut file = stored(method, &sound);
        file[8192 + 40] ^= 1;
        file
    };
    let few_words = nbt!({ "palette": ["air", "dirt"], "data": write::words(&[0; 64], 4, true) });
    let past_palette =
        nbt!({ "palette": ["air", "dirt"], "data": write::words(&[2; 4096], 4, true) });
    for (mut file, words) in [
        (spoiled(ZLIB), "damaged"),
        (spoiled(4), "LZ4"),
        (stored(9, &sound), "unknown compression 9"),
        (stored(0x82, &[]), "c.-2.1.mcc is missing"),
        (stored(ZLIB, &sound[..sound.len() - 9]), "cut short"),
        (stored(ZLIB, &nested(100_000)), "limit of 512 levels"),
        (stored(ZLIB, &vec![0; 33 << 20]), "limit of 33554432 bytes"),
        (in_chunk(nbt!({ "Y": 0_i8, "block_states": few_words })), "4,096 blocks"),
        (in_chunk(nbt!({ "Y": 0_i8, "block_states": past_palette })), "not in its palette"),
        (in_chunk(corner_section(nbt!(["air", "x".repeat(300)]))), "255 bytes"),
    ] {
        // A sound chunk is appended, in the same column of Cuesta's chunks.
        file.resize(file.len().next_multiple_of(4096), 0);
        let entry = ((file.len() / 4096) << 8 | 1) as u32;
        file[4 * 31..4 * 32].copy_from_slice(&entry.to_be_bytes());
        file.extend(&one_block_region([-1, 0], "stone")[8192..]);
        let folder = tempdir().unwrap();
        write::file(folder.path(), "r.-1.0.mca", &file);

        let save = open(folder.path()).unwrap();
        assert_eq!(save.census().unwrap().chunks, 1, "{words}");
        let [damage] = &save.damage()[..] else { panic!("{words}: {:?}", save.damage()) };
        let message = damage.to_string();
        assert!(
            message.contains("r.-1.0.mca, chunk -2, 1: ") && message.contains(words),
            "{message}"
        );
        assert_eq!(named(streamed(save)), list([([-16, 0, 0], "minecraft:stone")]));
    }
}

#[test]
fn what_is_no_java_world_gets_a_message_that_names_it_and_says_why() {
    let folder = tempdir().unwrap();
    let entities = region(&[([0, 0], ZLIB, write::bytes(&nbt!({ "DataVersion": 3955 })))]);
    for (path, file, bytes, words) in [
        ("phone", "phone/db/CURRENT", Vec::new(), "Bedrock"),
        (
            "a.mcworld",
            "a.mcworld",
            write::zip(&[("level.dat", &[]), ("db/CURRENT", &[])]),
            "Bedrock",
        ),
        ("beta", "beta/region/r.0.0.mcr", Vec::new(), "before Minecraft 1.2"),
        ("bare", "bare/level.dat", Vec::new(), "no regions of the dimension minecraft:overworld"),
        (
            "two.zip",
            "two.zip",
            write::zip(&[("a/level.dat", &[]), ("b/level.dat", &[])]),
            "several worlds",
        ),
        ("cut.zip", "cut.zip", b"PK\x03\x04".to_vec(), "cut short"),
        ("r.0.0.mca", "r.0.0.mca", vec![1; 100], "header is cut short"),
        ("r.1.0.mca", "r.1.0.mca", Vec::new(), "no chunks"),
        ("mobs.mca", "mobs.mca", entities, "holds no blocks"),
        ("r.2000000000.0.mca", "r.2000000000.0.mca", one_block_region([0, 0], "dirt"), "limit"),
        ("notes.txt", "notes.txt", Vec::new(), "not a world"),
    ] {
        write::file(folder.path(), file, &bytes);
        let message = open(folder.path().join(path)).unwrap_err().to_string();
        assert!(message.contains(path) && message.contains(words), "{message}");
    }
    assert!(matches!(open(folder.path().join("gone")).unwrap_err().cause, Cause::Io(_)));
}

#[test]
fn a_schematic_that_is_damaged_or_past_a_limit_is_refused() {
    let sponge = |side: i16, data: &[u8]| {
        let (palette, data) = (nbt!({ "stone": 0 }), byte_array(data));
        write::bytes(
            &nbt!({ "Width": side, "Height": side, "Length": side, "Palette": palette, "BlockData": data }),
        )
    };
    let structure = |size: [i32; 3], pos: [i32; 3]| {
        let blocks = nbt!([{ "pos": pos.to_vec(), "state": 0 }]);
        write::bytes(&nbt!({ "size": size.to_vec(), "palette": ["stone"], "blocks": blocks }))
    };
    let many_values = [&[10, 0, 0, 9, 0, 0, 10, 1, 0, 0, 0][..], &vec![0; (1 << 24) + 1]].concat();
    let folder = tempdir().unwrap();
    for (bytes, words) in [
        (Vec::new(), "cut short"),
        (b"hello".to_vec(), "damaged"),
        (write::gzip(&sponge(1, &[0]))[..30].to_vec(), "damaged"),
        (write::bytes(&nbt!({ "Data": {} })), "no Sponge"),
        (sponge(2, &[0; 7]), "not as many"),
        (sponge(2, &[0; 9]), "not as many"),
        (sponge(1, &[1]), "not in its palette"),
        (sponge(0, &[]), "under 1"),
        (sponge(30_000, &[0]), "limit of 268435456 blocks"),
        (sponge(-1, &[0]), "limit of 32768"),
        (structure([1; 3], [0, 1, 0]), "outside its box"),
        (structure([1, i32::MAX, 1], [0; 3]), "limit of 32768"),
        (nested(100_000), "limit of 512 levels"),
        (many_values, "limit of 8388608 values"),
    ] {
        write::file(folder.path(), "a.schem", &bytes);
        let message = Schematic::open(folder.path().join("a.schem"), &Resources::built_in())
            .unwrap_err()
            .to_string();
        assert!(message.contains("a.schem: ") && message.contains(words), "{words}: {message}");
    }
}

/// A few bytes are changed, often to the values that lengths go wrong at.
fn mutated(bytes: &[u8], random: &mut fastrand::Rng) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..random.usize(1..4) {
        let place = random.usize(..bytes.len());
        bytes[place] = [0, 1, 0x7f, 0x80, 0xff, random.u8(..13), random.u8(..)][random.usize(..7)];
    }
    bytes
}

#[test]
fn no_mutated_schematic_panics_or_has_blocks_outside_its_box() {
    let mut random = fastrand::Rng::with_seed(2);
    let others = [
        schematics::overlapping_litematic(),
        schematics::mcedit(nbt!({ "AddBlocks": byte_array(&[0, 0]) })),
        schematics::structure(nbt!({ "palette": ["air", "stone"] })),
    ];
    let mut opened = 0;
    for bytes in schematics::sponges().iter().chain(&others).cycle().take(6000) {
        let Ok(schematic) =
            Schematic::from_bytes(&mutated(bytes, &mut random), &Resources::built_in())
        else {
            continue;
        };
        opened += 1;
        if opened % 16 == 0 {
            let bounds = schematic.bounds();
            assert!(schematic.census().bounds.is_none_or(|blocks| blocks.union(bounds) == bounds));
        }
    }
    assert!(opened > 100, "{opened}");
}

#[test]
fn every_mutated_chunk_is_read_or_reported() {
    let mut random = fastrand::Rng::with_seed(3);
    let palette = nbt!([{ "Name": "air" }, { "Name": "log", "Properties": { "axis": "x" } }]);
    let sections = nbt!([{ "Y": 0_i8, "block_states": { "palette": [{ "Name": "stone" }] } }, corner_section(palette)]);
    let sound = write::bytes(&nbt!({ "xPos": 0, "zPos": 0, "sections": sections }));
    let chunks: Vec<_> = (0..1024)
        .map(|place| ([place % 32, place / 32], 3, mutated(&sound, &mut random)))
        .collect();
    let folder = tempdir().unwrap();
    write::file(folder.path(), "r.0.0.mca", &region(&chunks));
    let save = open(folder.path()).unwrap();
    let (read, damaged) = (save.census().unwrap().chunks, save.damage().len() as u64);
    assert!(
        read + damaged == 1024 && read > 100 && damaged > 100,
        "{read} read, {damaged} damaged"
    );
}
