//! The fuzz targets of Minecraft's schematics, regions and resource packs.

use std::{fs, io::Cursor, path::Path};

use cuesta_minecraft::{Dimension, MinecraftWorld, Resources, Schematic, export_schem};
use cuesta_world::{Generator, PlaceTint, Registry, image};
use fastnbt::{ByteArray, IntArray, LongArray, Value, nbt};

fn bytes(value: Value) -> Vec<u8> {
    fastnbt::to_bytes(&value).unwrap()
}

fn palette() -> Value {
    nbt!([{ "Name": "air" }, { "Name": "oak_stairs", "Properties": { "facing": "east" } }, { "Name": "a:b" }])
}

pub(crate) fn schematics() -> Vec<Vec<u8>> {
    let four = |bytes: [i8; 4]| Value::ByteArray(ByteArray::new(bytes.into()));
    let names = nbt!({ "air": 0, "snow[layers=2]": 1, "water[level=3]": 2 });
    let region = nbt!({
        "Position": { "x": 1, "y": 0, "z": 0 }, "Size": { "x": -2, "y": 1, "z": 2 },
        "BlockStatePalette": palette(), "BlockStates": LongArray::new(vec![0b1001_0100]),
    });
    let files = [
        nbt!({ "Width": 2_i16, "Height": 1_i16, "Length": 2_i16, "Palette": names.clone(), "BlockData": four([0, 1, 2, 1]) }),
        nbt!({ "Schematic": { "Width": 2_i16, "Height": 2_i16, "Length": 1_i16, "Blocks": { "Palette": names, "Data": four([0, 1, 2, 1]) } } }),
        nbt!({ "Width": 2_i16, "Height": 2_i16, "Length": 1_i16, "Blocks": four([53, 64, 53, 64]), "Data": four([0, 1, 2, 8]), "AddBlocks": four([0; 4]) }),
        nbt!({ "Regions": { "a": region } }),
        nbt!({ "size": [2, 1, 1], "palette": palette(), "blocks": [{ "pos": [1, 0, 0], "state": 1 }] }),
    ];
    files.map(bytes).into()
}

/// What is read must come back the same from a file that is written of it.
pub(crate) fn schematic(input: &[u8]) -> bool {
    let Ok(schematic) = Schematic::from_bytes(input, &Resources::built_in()) else { return false };
    let (census, bounds) = (schematic.census(), schematic.bounds());
    assert!(census.bounds.is_none_or(|blocks| bounds.union(blocks) == bounds));
    if bounds.size().iter().product::<u64>() < 4096 {
        let written = export_schem(&schematic.to_world(), bounds).unwrap();
        let again = Schematic::from_bytes(&written, &Resources::built_in()).unwrap();
        assert_eq!(again.bounds(), bounds);
        let _ = schematic.to_model(&mut Registry::new());
    }
    true
}

/// Each is a byte for the compression, and then one chunk.
pub(crate) fn regions() -> Vec<Vec<u8>> {
    let words = || LongArray::new(vec![0x0120_0000_0102; 256]);
    let biomes = nbt!({ "palette": ["swamp", "desert"], "data": LongArray::new(vec![5]) });
    let section = nbt!({ "Y": -1_i8, "block_states": { "palette": palette(), "data": words() }, "biomes": biomes });
    let newest = bytes(nbt!({ "xPos": 0, "zPos": 0, "Status": "full", "sections": [section] }));
    let old = |section, biomes| {
        bytes(
            nbt!({ "DataVersion": 2000, "Level": { "xPos": 0, "zPos": 0, "Sections": [section], "Biomes": biomes } }),
        )
    };
    let paletted = old(
        nbt!({ "Y": 1_i8, "Palette": palette(), "BlockStates": words() }),
        nbt!(IntArray::new(vec![6; 32])),
    );
    let ids = ByteArray::new((0..4096).map(|place| [53, 64, -81, 1, 0][place % 5]).collect());
    let numeric = old(nbt!({ "Y": 0_i8, "Blocks": ids }), nbt!(ByteArray::new(vec![2; 256])));
    let zlib = |nbt: &[u8]| [vec![2], miniz_oxide::deflate::compress_to_vec_zlib(nbt, 6)].concat();
    let lz4 =
        [&b"\x04LZ4Block\x20\x02\0\0\0\x01\0\0\0\0\0\0\0\x10\x0a"[..], b"LZ4Block\x10", &[0; 12]]
            .concat();
    let mut seeds = vec![zlib(&newest), zlib(&numeric), lz4];
    seeds.extend([newest, paletted, numeric].map(|nbt| [vec![3], nbt].concat()));
    seeds
}

pub(crate) fn region(input: &[u8]) -> bool {
    let mut file = vec![0; 8192];
    file[..4].copy_from_slice(&[0, 0, 2, 1]);
    file.extend((input.len() as u32).to_be_bytes().iter().chain(input));
    // The first bytes are also the header's word for a second chunk.
    file[4..4 + input.len().min(4)].copy_from_slice(&input[..input.len().min(4)]);
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "r.0.0.mca", &file);
    let save =
        MinecraftWorld::open(folder.path(), &Dimension::OVERWORLD, &Resources::built_in()).unwrap();
    save.tints().unwrap().color(PlaceTint::Grass, 5, 9);
    save.census().unwrap().chunks > 0
}

/// Each is a block's states, a model, its parent and an animation, with a line break between them.
pub(crate) fn packs() -> Vec<Vec<u8>> {
    let states = [
        r#"{"variants":{"north=false":[{"model":"block/a","x":90,"y":270,"uvlock":true,"weight":2}],"":{"model":"a"}}}"#,
        r#"{"multipart":[{"apply":{"model":"block/a"}},{"when":{"OR":[{"north":"true|low"},{"AND":[{"east":"!true"}]}]},"apply":{"model":"b:a","y":90}}]}"#,
    ];
    let model = r##"{"parent":"block/b","textures":{"all":"block/t","side":"#all","end":{"sprite":"block/t"}}}"##;
    let parents = [
        r##"{"elements":[{"from":[0,0,0],"to":[16,8.5,16],"faces":{"up":{"texture":"#side","uv":[0,1,16,9],"rotation":90,"tintindex":0}}},{"from":[0,0,0],"to":[16,8.5,16],"faces":{"up":{"texture":"#end"}}}]}"##,
        r##"{"elements":[{"from":[1,0,8],"to":[15,16,8],"shade":false,"rotation":{"origin":[8,8,8],"axis":"y","angle":45,"rescale":true,"x":9},"faces":{"north":{"texture":"#all"}}}]}"##,
    ];
    let animation =
        r#"{"animation":{"width":2,"height":2,"frametime":3,"frames":[1,{"index":0,"time":5}]}}"#;
    states
        .iter()
        .flat_map(|states| {
            parents.map(|parent| [states, model, parent, animation].join("\n").into())
        })
        .collect()
}

/// Whatever a pack says, a vanilla block has a look.
pub(crate) fn pack(input: &[u8]) -> bool {
    let folder = tempfile::tempdir().unwrap();
    let assets = folder.path().join("assets/minecraft");
    let names = [
        "blockstates/oak_fence.json",
        "models/block/a.json",
        "models/block/b.json",
        "textures/block/t.png.mcmeta",
    ];
    names
        .iter()
        .zip(input.split(|&byte| byte == b'\n'))
        .for_each(|(name, file)| write(&assets, name, file));
    let mut png = Cursor::new(Vec::new());
    image::RgbaImage::from_pixel(2, 6, [9, 99, 9, 255].into())
        .write_to(&mut png, image::ImageFormat::Png)
        .unwrap();
    write(&assets, "textures/block/t.png", png.get_ref());
    let resources = Resources::open([folder.path()]).unwrap();
    resources.add_block("oak_fence", &mut Registry::new()).unwrap().unwrap();
    true
}

fn write(folder: &Path, name: &str, bytes: &[u8]) {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}
