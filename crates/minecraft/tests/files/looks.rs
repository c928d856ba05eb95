//! The built-in look. Shapes are checked by casting rays at them.

use cuesta_minecraft::{Resources, Schematic};
use cuesta_world::{BlockId, BlockKind, World, glam::DVec3};
use fastnbt::{Value, nbt};

use crate::write;

/// The blocks in a row along x, a number of blocks apart.
fn row(names: &[&str], step: i32) -> Schematic {
    let blocks: Vec<Value> =
        (0..names.len() as i32).map(|it| nbt!({ "pos": [step * it, 0, 0], "state": it })).collect();
    let file =
        nbt!({ "size": [step * names.len() as i32, 1, 1], "palette": names, "blocks": blocks });
    Schematic::from_bytes(&write::bytes(&file), &Resources::built_in()).unwrap()
}

/// In sixteenths, as a ray from above finds it.
fn height(world: &World, [x, z]: [f64; 2]) -> Option<u8> {
    let hit = world
        .ray(DVec3::new(x / 16.0, 2.0, z / 16.0), DVec3::NEG_Y, 2.5, |block| block != BlockId::AIR)
        .unwrap()?;
    Some((16.0 * (2.0 - hit.distance)).round() as u8)
}

#[test]
fn every_vanilla_block_has_a_look_in_its_default_state_and_a_mods_block_is_unknown() {
    let rows = include_str!("../../data/blocks.tsv").lines().filter(|row| !row.starts_with('#'));
    let mut names: Vec<&str> = rows.map(|row| row.split('\t').next().unwrap()).collect();
    names.extend([
        "grass",
        "grass_path",
        "sign",
        "wall_sign",
        "chain",
        "mod:stone",
        "no_such_block",
    ]);
    let schematic = row(&names, 2);
    assert_eq!(schematic.census().unknown, ["minecraft:no_such_block", "mod:stone"]);

    let world = schematic.to_world();
    let registry = world.registry();
    let block =
        |name: &str| registry.get(registry.find(&format!("minecraft:{name}")).unwrap()).unwrap();
    let kinds = ["stone", "oak_leaves", "red_stained_glass", "water[level=0]"]
        .map(|name| block(name).kind());
    assert_eq!(
        kinds,
        [BlockKind::Opaque, BlockKind::Cutout, BlockKind::Translucent, BlockKind::Liquid]
    );
    assert!(!block("poppy").kind().is_solid() && block("barrier").kind().is_solid());
    assert!(block("torch").glows() && !block("redstone_lamp").glows());
    assert!(block("kelp").liquid().is_some() && block("oak_slab").liquid().is_none());
}

#[test]
fn stairs_rise_towards_their_facing_and_turn_their_corners() {
    // The heights in the north-west, north-east, south-west and south-east.
    for (state, expected) in [
        ("", [16, 16, 8, 8]),
        ("[facing=east]", [8, 16, 8, 16]),
        ("[facing=south,shape=outer_left]", [8, 8, 8, 16]),
        ("[facing=west,shape=outer_right]", [16, 8, 8, 8]),
        ("[facing=north,shape=inner_left]", [16, 16, 16, 8]),
        ("[facing=east,shape=inner_right]", [8, 16, 16, 16]),
        ("[half=top]", [16; 4]),
    ] {
        let world = row(&[&format!("oak_stairs{state}")], 1).to_world();
        let heights = [[4.0, 4.0], [12.0, 4.0], [4.0, 12.0], [12.0, 12.0]]
            .map(|at| height(&world, at).unwrap());
        assert_eq!(heights, expected, "{state}");
    }
}

#[test]
fn thin_blocks_are_where_their_states_put_them() {
    for (name, at, expected) in [
        ("oak_door[facing=east]", [1.0, 8.0], Some(16)),
        ("oak_door[facing=east]", [15.0, 8.0], None),
        ("oak_door[facing=east,hinge=left,open=true]", [8.0, 1.0], Some(16)),
        ("oak_trapdoor", [8.0, 8.0], Some(3)),
        ("oak_trapdoor[facing=south,open=true]", [8.0, 1.0], Some(16)),
        ("oak_fence[south=true]", [8.0, 14.0], Some(15)),
        ("oak_fence[south=true]", [8.0, 2.0], None),
        ("cobblestone_wall[west=low]", [1.0, 8.0], Some(14)),
        ("stone_button[face=floor]", [8.0, 8.0], Some(2)),
        ("snow[layers=3]", [8.0, 8.0], Some(6)),
    ] {
        assert_eq!(height(&row(&[name], 1).to_world(), at), expected, "{name} at {at:?}");
    }
    // With no side set, as from numeric ids, fences find each other.
    assert_eq!(height(&row(&["oak_fence", "birch_fence"], 1).to_world(), [15.0, 8.0]), Some(15));
}
