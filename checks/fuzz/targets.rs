//! Each parser as a function of bytes, with sound inputs to start from. None may panic or hang.

#[allow(dead_code, unreachable_pub, reason = "commands are parsed here, and not run")]
#[path = "../../crates/engine/src/script/command.rs"]
mod command;
#[allow(unreachable_pub, reason = "the engine exports these")]
#[path = "../../crates/engine/src/script/lines.rs"]
mod lines;
#[path = "saves.rs"]
mod saves;

use std::io::Cursor;

use cuesta_formats::{Encoding, Heightmap, HeightmapOptions, VoxScene, export_vox};
use cuesta_terrain::HeightField;
use cuesta_world::{BlockBox, BlockId, Registry, World, image};

pub(crate) struct Target {
    pub(crate) name: &'static str,
    pub(crate) seeds: fn() -> Vec<Vec<u8>>,
    /// Returns whether the input was accepted.
    pub(crate) run: fn(&[u8]) -> bool,
}

pub(crate) const TARGETS: [Target; 6] = [
    Target { name: "vox", seeds: scenes, run: vox },
    Target { name: "table", seeds: tables, run: |input| heightmap(input, &["csv"]) },
    Target { name: "picture", seeds: pictures, run: |input| heightmap(input, &BINARY) },
    Target { name: "pack", seeds: packs, run: pack },
    Target { name: "script", seeds: scripts, run: script },
    Target { name: "save", seeds: saves::seeds, run: saves::run },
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
    ];
    let wide = "\u{feff}5 9\n7 3".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files = texts.map(Vec::from).into_iter().chain([wide]);
    files.map(|file| [vec![0, 0], file].concat()).collect()
}

const BINARY: [&str; 6] = ["png", "raw", "r8", "r16", "r32", "hgt"];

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
    seeds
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
        let _ = HeightField::new(width, map.into_heights(1.0, 255.0), 1.0);
    }
    true
}

fn packs() -> Vec<Vec<u8>> {
    let sheet = "[atlas]\nimage = 'textures/rock.png'\ntile_size = 4\n[blocks.a]\nside = [1, 2]\ntop = 3\nbottom = 0\nfps = 9";
    let plain = "[Blocks.\"b c\"]\ncolour = '#10203040'\nkind = 'liquid'\nshape = 'stairs'\nemit = 3\nplant = true";
    let parts = cuesta_assets::PACK.split("\n\n").filter(|part| part.contains("[blocks."));
    parts.chain([sheet, plain]).map(Vec::from).collect()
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
