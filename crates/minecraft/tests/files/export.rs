//! Schematics that are written, and those that are stamped into another world.

use std::collections::HashMap;

use cuesta_minecraft::{Resources, Schematic, export_schem};
use cuesta_world::{Block, BlockBox, BlockKind, Registry, World};
use fastnbt::{Value, nbt};
use flate2::read::GzDecoder;

use crate::{list, named, schematic, write};

#[test]
fn a_written_file_has_sponges_fields_and_its_blocks_in_sponges_order() {
    let mut world = World::new(Registry::new());
    let mut random = fastrand::Rng::with_seed(1);
    let name = |kind: usize| format!("mod:kind{kind}[a=b]");
    let cube = |kind| Block::colored(name(kind), BlockKind::Opaque, [255; 4]);
    // Over 127 kinds, so that some indices take two bytes.
    let ids: Vec<_> = (0..300).map(|kind| world.registry_mut().add(cube(kind)).unwrap()).collect();
    let mut expected = Vec::new();
    for place in 0..11 * 7 * 9 {
        let kind = random.usize(..ids.len());
        world.set([place % 11 - 5, place / 99 + 60, place / 11 % 9], ids[kind]).unwrap();
        expected.push(name(kind));
    }
    let bytes = export_schem(&world, BlockBox::new([-5, 60, 0], [5, 66, 8])).unwrap();

    let file: HashMap<String, Value> = fastnbt::from_reader(GzDecoder::new(&*bytes)).unwrap();
    let numbers = ["Version", "Width", "Height", "Length"].map(|key| file[key].clone());
    assert_eq!(numbers, [Value::Int(2), Value::Short(11), Value::Short(7), Value::Short(9)]);
    let (Value::Compound(palette), Value::ByteArray(data)) = (&file["Palette"], &file["BlockData"])
    else {
        panic!()
    };
    let names: HashMap<i64, &String> =
        palette.iter().map(|(name, index)| (index.as_i64().unwrap(), name)).collect();
    let index = |bytes: &[i8]| {
        bytes.iter().rev().fold(0, |index, byte| index << 7 | i64::from(byte & 0x7f))
    };
    assert!(
        data.split_inclusive(|&byte| byte >= 0).map(|bytes| names[&index(bytes)]).eq(&expected)
    );
}

#[test]
fn our_blocks_become_the_nearest_of_theirs() {
    let mut world = World::new(Registry::standard());
    world.registry_mut().add_extras().unwrap();
    let cases = [
        ("grass", "grass_block"),
        ("wood[axis=x]", "oak_log[axis=x]"),
        ("plank_stairs[facing=west]", "oak_stairs[facing=west]"),
        ("door[facing=east,half=upper,open=true]", "oak_door[facing=east,half=upper,open=true]"),
        ("ladder[facing=east]", "ladder[facing=west]"),
        ("torch[facing=north]", "wall_torch[facing=south]"),
        ("water[level=3]", "water[level=3]"),
        ("#2020c0", "blue_concrete"),
        ("#c0202080", "red_stained_glass"),
        ("#ffd080[emit=12]", "glowstone"),
    ];
    for (x, (ours, _)) in (0..).zip(cases) {
        let block = world.registry_mut().resolve(ours).unwrap();
        world.set([x, 0, 0], block).unwrap();
    }
    let found = named(schematic(&export_schem(&world, BlockBox::new([0; 3], [20, 0, 0])).unwrap()));
    assert_eq!(
        Vec::from_iter(found.into_values()),
        cases.map(|(_, theirs)| format!("minecraft:{theirs}"))
    );

    for (x, id) in (0..).zip(1..world.registry().blocks().len() as u16) {
        world.set([x, 1, 0], cuesta_world::BlockId(id)).unwrap();
    }
    let all = export_schem(&world, BlockBox::new([0, 1, 0], [999, 1, 0])).unwrap();
    assert_eq!(
        Schematic::from_bytes(&all, &Resources::built_in()).unwrap().census().unknown,
        [""; 0]
    );
    let error = export_schem(&world, BlockBox::new([0; 3], [999; 3])).unwrap_err();
    assert!(error.to_string().contains("limit"), "{error}");
}

#[test]
fn a_model_of_a_schematic_turns_with_its_blocks() {
    let palette = [
        "oak_stairs[facing=north]",
        "rail[shape=south_east]",
        "oak_fence[east=true,north=false,south=false,west=false]",
    ];
    let blocks: Vec<Value> =
        (0..3).map(|it| nbt!({ "pos": [it + 1, 0, 0], "state": it })).collect();
    let file = write::bytes(&nbt!({ "size": [5, 1, 1], "palette": palette, "blocks": blocks }));
    let mut world = World::new(Registry::standard());
    let model = Schematic::from_bytes(&file, &Resources::built_in())
        .unwrap()
        .to_model(world.registry_mut())
        .unwrap();
    assert_eq!(model.bounds(), BlockBox::new([1, 0, 0], [3, 0, 0]));
    world.stamp(&model.turned(1, world.registry())).unwrap();
    let expected = list([
        ([1, 0, 2], "minecraft:oak_stairs[facing=west]"),
        ([1, 0, 1], "minecraft:rail[shape=north_east]"),
        ([1, 0, 0], "minecraft:oak_fence[east=false,north=true,south=false,west=false]"),
    ]);
    assert_eq!(named(world.cut(BlockBox::new([0; 3], [9; 3])).unwrap()), expected);
}
