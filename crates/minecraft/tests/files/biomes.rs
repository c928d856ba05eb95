//! The tints of biomes.

use cuesta_minecraft::{Dimension, MinecraftWorld, Resources};
use cuesta_world::{Generator, PlaceTint};
use fastnbt::{IntArray, Value, nbt};
use tempfile::tempdir;

use crate::write::{self, ZLIB, byte_array, words};

const SWAMP_WATER: [u8; 3] = [0x61, 0x7b, 0x64];
const USUAL_WATER: [u8; 3] = [0x3f, 0x76, 0xe4];

/// At some places of chunk −1, 0, counted from its corner.
fn colors<const N: usize>(
    chunk: &Value,
    resources: &Resources,
    tint: PlaceTint,
    places: [[i64; 2]; N],
) -> [[u8; 3]; N] {
    let folder = tempdir().unwrap();
    write::file(
        folder.path(),
        "r.-1.0.mca",
        &write::region(&[([-1, 0], ZLIB, write::bytes(chunk))]),
    );
    let tints = MinecraftWorld::open(folder.path(), &Dimension::OVERWORLD, resources)
        .unwrap()
        .tints()
        .unwrap();
    places.map(|[x, z]| tints.color(tint, x - 16, z))
}

fn named(biomes: Value) -> Value {
    let section = |y: i8, block: &str, biomes| nbt!({ "Y": y, "block_states": { "palette": [block] }, "biomes": biomes });
    let other = || nbt!({ "palette": ["minecraft:warm_ocean"] });
    let sections =
        [section(-1, "stone", other()), section(0, "stone", biomes), section(1, "air", other())];
    nbt!({ "xPos": -1, "zPos": 0, "sections": sections })
}

#[test]
fn every_form_of_biomes_tints_the_same_places_by_the_biome_at_the_surface() {
    // A swamp, whose id is 6, in the cell from x = 4 and z = 8. The rest is plains.
    let flat: Vec<u8> =
        (0..256).map(|at| if (at % 16 / 4, at / 64) == (1, 2) { 6 } else { 1 }).collect();
    let cells = (0..1024).map(|at| if at == 3 * 16 + 9 { 6 } else { 1 });
    let indices: Vec<usize> = (0..64).map(|at| if at == 3 * 16 + 9 { 2 } else { 0 }).collect();
    let numbered = |biomes: Value| nbt!({ "Level": { "xPos": -1, "zPos": 0, "Biomes": biomes } });
    for chunk in [
        numbered(byte_array(&flat)),
        numbered(nbt!(IntArray::new(flat.iter().map(|&id| id.into()).collect()))),
        numbered(nbt!(IntArray::new(cells.collect()))),
        named(
            nbt!({ "palette": ["mod:moor", "desert", "minecraft:swamp"], "data": words(&indices, 2, true) }),
        ),
    ] {
        let found = colors(
            &chunk,
            &Resources::built_in(),
            PlaceTint::Water,
            [[4, 8], [7, 11], [8, 4], [3, 8], [-9, 0]],
        );
        assert_eq!(
            found,
            [SWAMP_WATER, SWAMP_WATER, USUAL_WATER, USUAL_WATER, PlaceTint::Water.usual()]
        );
    }
}

#[test]
fn grass_takes_its_colour_from_a_packs_map_by_climate_or_else_is_drier_in_a_desert() {
    let grass = |biome: &str, resources: &Resources| {
        colors(&named(nbt!({ "palette": [biome] })), resources, PlaceTint::Grass, [[0, 0]])[0]
    };
    let [desert, jungle] = ["desert", "jungle"].map(|biome| grass(biome, &Resources::built_in()));
    assert!(desert[0] > desert[1] && jungle[1] > jungle[0] + 60, "{desert:?} {jungle:?}");

    let pack = tempdir().unwrap();
    let map = write::png(256, 256, |x, y| [x as u8, y as u8, 7, 255]);
    write::file(pack.path(), "assets/minecraft/textures/colormap/grass.png", &map);
    let resources = Resources::open([pack.path()]).unwrap();
    // A taiga's temperature is 0.25, and its rainfall 0.8.
    assert_eq!(grass("taiga", &resources), [191, 204, 7]);
    assert_eq!(grass("desert", &resources), [0, 255, 7]);
}
