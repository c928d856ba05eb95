//! Each parser as a function of bytes, with sound inputs to start from. None may panic or hang.

#[allow(dead_code, unreachable_pub, reason = "commands are parsed here, and not run")]
#[path = "../../crates/engine/src/script/command.rs"]
mod command;
#[path = "game.rs"]
mod game;
#[allow(unreachable_pub, reason = "the engine exports these")]
#[path = "../../crates/engine/src/script/lines.rs"]
mod lines;
#[path = "minecraft.rs"]
mod minecraft;
#[path = "saves.rs"]
mod saves;

use std::io::{Cursor, Write};

use cuesta_formats::{Encoding, Heightmap, HeightmapOptions, VoxScene, export_vox};
use cuesta_terrain::HeightField;
use cuesta_world::{BlockBox, BlockId, Registry, World, image};
use exr::prelude::{Image, SpecificChannels, Vec2, WritableImage};

pub(crate) struct Target {
    pub(crate) name: &'static str,
    pub(crate) seeds: fn() -> Vec<Vec<u8>>,
    /// Returns whether the input was accepted.
    pub(crate) run: fn(&[u8]) -> bool,
}

pub(crate) const TARGETS: [Target; 12] = [
    Target { name: "vox", seeds: scenes, run: vox },
    Target { name: "table", seeds: tables, run: |input| heightmap(input, &["csv", "xyz"]) },
    Target { name: "picture", seeds: pictures, run: |input| heightmap(input, &BINARY) },
    Target { name: "pack", seeds: packs, run: pack },
    Target { name: "script", seeds: scripts, run: script },
    Target { name: "save", seeds: saves::seeds, run: saves::run },
    Target { name: "schematic", seeds: minecraft::schematics, run: minecraft::schematic },
    Target { name: "region", seeds: minecraft::regions, run: minecraft::region },
    Target { name: "resources", seeds: minecraft::packs, run: minecraft::pack },
    Target { name: "definitions", seeds: definitions, run: registry },
    Target { name: "sharing", seeds: game::conversations, run: game::conversation },
    Target { name: "ticks", seeds: game::schedules, run: game::schedule },
];

fn scenes() -> Vec<Vec<u8>> {
    let mut world = World::new(Registry::standard());
    let glass = world.registry().find("glass").unwrap();
    world.fill(BlockBox::new([0; 3], [1, 2, 1]), glass).unwrap();
    world.set([300, 1, 0], BlockId(4)).unwrap();
    vec![export_vox(&world).unwrap()]
}

fn vox(input: &[u8]) -> bool {
    let Ok(scene) = VoxScene::from_bytes(input) else { return false };
    let world = scene.to_world(Registry::new()).unwrap();
    let bounds = world.bounds().unwrap();
    assert_eq!(bounds.size(), scene.size().map(u64::from));
    assert!(world.chunks().all(|(pos, _)| pos.blocks().intersection(bounds).is_some()));
    true
}

fn tables() -> Vec<Vec<u8>> {
    let texts = [
        "\u{feff}Title\r\n;a;b;c\r\n0;1,5;\"2\";NA\r\n1;4;1 234,5;-9999;\r\n2;7;8;9\r\n",
        "# note\n5,9,7\n30,8,12\n1e1,,3\n",
        "0\t1\t2\n50\t60\t55\n52\t61\t57\n",
        "ncols 2\nnrows 2\nxllcorner 0\ncellsize 1\nNODATA_value -1\n1 2\n-1 4.5\n",
        "lon,lat,z (ft)\n6,45,5\n6.001,45,7\n6,45.001,NA\n6.001,45.001,8\n",
    ];
    let wide = "\u{feff}5 9\n7 3".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files = texts.map(Vec::from).into_iter().chain([wide]);
    files.map(|file| [vec![0, 0], file].concat()).collect()
}

const BINARY: [&str; 8] = ["png", "raw", "r8", "r16", "r32", "n44w072.hgt", "zip", "raw.gz"];

fn pictures() -> Vec<Vec<u8>> {
    use image::ImageFormat::{Bmp, Jpeg, Png};
    use tiff::encoder::{TiffEncoder, colortype};
    let grey = image::GrayImage::from_fn(4, 4, |x, y| [(9 * x + 40 * y) as u8].into());
    let write = |encode: &dyn Fn(&mut Cursor<Vec<u8>>)| {
        let mut file = Cursor::new(Vec::new());
        encode(&mut file);
        [vec![0, 0], file.into_inner()].concat()
    };
    let mut seeds = Vec::from(
        [Png, Bmp, Jpeg].map(|format| write(&|file| grey.write_to(file, format).unwrap())),
    );
    seeds.push(write(&|file| {
        TiffEncoder::new(file)
            .unwrap()
            .write_image::<colortype::Gray32Float>(2, 2, &[1.0, 2.0, f32::NAN, 4.0])
            .unwrap()
    }));
    seeds.push(write(&|file| {
        TiffEncoder::new(file).unwrap().write_image::<colortype::RGB8>(2, 1, &[7; 6]).unwrap()
    }));
    seeds.extend(
        (1..6).map(|kind| [vec![kind, 0], vec![1; if kind % 2 == 0 { 16 } else { 18 }]].concat()),
    );
    seeds.extend(containers());
    seeds
}

/// A tiled GeoTIFF, an OpenEXR file, a zip and a gzip file.
fn containers() -> [Vec<u8>; 4] {
    use tiff_reader::{Tag, TagValue, constants::Compression};
    let scale = "<a><Item sample=\"0\" role=\"scale\">0.5</Item></a>";
    let tiles = tiff_writer::ImageBuilder::new(20, 9)
        .sample_type::<i16>()
        .tiles(16, 16)
        .compression(Compression::Zstd)
        .tag(Tag::new(33_550, TagValue::Double(vec![30.0, 20.0, 0.0])))
        .tag(Tag::new(34_735, TagValue::Short(vec![1, 1, 0, 1, 3072, 0, 1, 2227])))
        .tag(Tag::new(42_112, TagValue::Ascii(scale.into())))
        .tag(Tag::new(42_113, TagValue::Ascii("-1".into())));
    let mut tiff =
        tiff_writer::TiffWriter::new(Cursor::new(Vec::new()), Default::default()).unwrap();
    let tiles = tiff.add_image(tiles).unwrap();
    tiff.write_block(&tiles, 0, &[7i16; 256]).unwrap();
    tiff.write_block_sparse(&tiles, 1).unwrap();

    let mut floats = Cursor::new(Vec::new());
    let channels = SpecificChannels::rgb(|at: Vec2<usize>| (at.x() as f32, 0.5f32, 0.5f32));
    Image::from_channels((4, 3), channels).write().to_buffered(&mut floats).unwrap();

    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in [("a.asc", "ncols 1 nrows 1 cellsize 2 5"), ("a.prj", "Units FEET")] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    gzip.write_all(&[3; 18]).unwrap();
    [
        (0, tiff.finish().unwrap().into_inner()),
        (0, floats.into_inner()),
        (6, zip.finish().unwrap().into_inner()),
        (7, gzip.finish().unwrap()),
    ]
    .map(|(kind, file)| [vec![kind, 0], file].concat())
}

/// The first byte picks the extension, and the second the options.
fn heightmap(input: &[u8], extensions: &[&str]) -> bool {
    let [kind, choices, file @ ..] = input else { return false };
    let pick = |shift: u8| usize::from(choices >> shift & 3);
    let mut options = HeightmapOptions::default();
    options.encoding =
        [None, Some(Encoding::Brightness), Some(Encoding::Terrarium), Some(Encoding::Mapbox)]
            [pick(0)];
    options.raw_size = [None, Some([3, 2]), Some([0, 0]), Some([u32::MAX; 2])][pick(2)];
    [options.header, options.index_column] =
        [4, 6].map(|shift| [None, Some(true), Some(false), None][pick(shift)]);
    let extension = extensions[usize::from(*kind) % extensions.len()];
    let Ok(map) = Heightmap::from_bytes(file, extension, options) else { return false };
    let ([width, rows], summary) = (map.size(), map.summary());
    assert!(
        width * rows == map.values().len()
            && summary.min <= summary.max
            && summary.mean.is_finite()
    );
    if width * rows < 1 << 16 {
        if let Some(metres) = map.good_block_size(4096) {
            let _ = map.clone().into_field(metres, 1.0);
        }
        let _ = HeightField::new(width, map.into_heights(1.0, 255.0), 1.0);
    }
    true
}

fn packs() -> Vec<Vec<u8>> {
    let sheet = "[atlas]\nimage = 'textures/rock.png'\ntile_size = 4\n[blocks.a]\nside = [1, 2]\ntop = 3\nbottom = 0\nfps = 9";
    let plain = "[Blocks.\"b c\"]\ncolour = '#10203040'\nkind = 'liquid'\nshape = 'stairs'\nemit = 3\nplant = true";
    let parts = cuesta_assets::PACK.split("\n\n").filter(|part| part.contains("[blocks."));
    let states = "[models]\nm = [{ from = [0, 0, 0], to = [9, 4.5, 16], top = { overlay = 'textures/leaves.png', tint = 'grass' } }]\n\
        [blocks.a]\ncolor = '#102030'\nlevels = 2\n[blocks.b]\ntexture = 'textures/rock.png'\nmodel = 'm'\n\
        states = { axis = ['y', 'x'] }\nvariants = [{ when = { axis = 'x' }, liquid = 'a' }]\nproperties = { c = [1] }";
    let models = cuesta_assets::EXTRAS.split("\n\n").filter(|part| part.contains("model = ["));
    parts.chain(models).chain([sheet, plain, states]).map(Vec::from).collect()
}

fn pack(input: &[u8]) -> bool {
    let (text, mut registry) = (String::from_utf8_lossy(input), Registry::new());
    let added = registry
        .add_pack(&text, |name| cuesta_assets::file(name).map(Vec::from).ok_or_else(String::new));
    assert!(added.is_ok() || registry == Registry::new());
    for (id, block) in (0..).zip(registry.clone().blocks()) {
        assert_eq!(registry.resolve(block.name()), Ok(BlockId(id)));
    }
    added.is_ok()
}

fn scripts() -> Vec<Vec<u8>> {
    let script = include_str!("../frozen/edits.txt");
    let wide =
        "\u{feff}sphere;1;2;3;1,5;“rock”\r\n".encode_utf16().flat_map(u16::to_be_bytes).collect();
    script.lines().map(Vec::from).chain([wide]).collect()
}

fn script(input: &[u8]) -> bool {
    let is_sound = |line: &str| command::is_blank_line(line) || command::parse(line).is_ok();
    lines::script_lines(input).map_while(Result::ok).filter(|line| !is_sound(line)).count() == 0
}

/// Records without their kind and checksum, and not compressed, so that a change to them is seen.
fn definitions() -> Vec<Vec<u8>> {
    let record = |name: &str| {
        let mut registry = Registry::new();
        cuesta_minecraft::Resources::built_in().add_block(name, &mut registry).unwrap();
        let bytes = registry.to_bytes();
        let packed = &bytes[2..bytes.len() - 4];
        miniz_oxide::inflate::decompress_to_vec_zlib(packed).unwrap_or(packed.to_vec())
    };
    ["oak_fence[waterlogged=true]", "wall_torch", "water[level=3]", "grass_block"]
        .map(record)
        .into()
}

fn registry(input: &[u8]) -> bool {
    let mut bytes = [&[3, 0], input].concat();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    let Ok(registry) = Registry::from_bytes(&bytes) else { return false };
    assert!(Registry::from_bytes(&registry.to_bytes()).is_ok());
    Registry::new().copy_blocks(&registry).is_ok()
}
