//! Block packs.

use std::io::Cursor;

use cuesta_world::{
    BlockKind, Face, PackError, Registry,
    image::{DynamicImage, ImageFormat, Rgba, RgbaImage},
};

fn picture(name: &str) -> Result<Vec<u8>, String> {
    let grey = DynamicImage::from(RgbaImage::from_pixel(4, 4, Rgba([90, 90, 90, 255])));
    let image: DynamicImage = match name {
        "grey8.png" => grey.into_luma8().into(),
        "grey16.png" => grey.into_luma16().into(),
        "rgb16.png" => grey.into_rgb16().into(),
        "holes.png" => {
            RgbaImage::from_fn(32, 32, |x, _| Rgba([0, 200, 0, 255 * (x % 2) as u8])).into()
        }
        "strip.png" => RgbaImage::from_fn(8, 24, |_, y| Rgba([(y / 8) as u8, 0, 0, 128])).into(),
        "sheet.png" => {
            RgbaImage::from_fn(6, 4, |x, y| Rgba([(x / 2) as u8, (y / 2) as u8, 9, 255])).into()
        }
        "odd.png" => RgbaImage::new(5, 7).into(),
        "text.png" => return Ok(b"hello".to_vec()),
        _ => return Err(format!("there is no {name}")),
    };
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, ImageFormat::Png).unwrap();
    Ok(bytes.into_inner())
}

#[test]
fn a_pack_gives_kinds_faces_colours_tiles_and_frames() {
    let mut registry = Registry::standard();
    let toml = r##"
        atlas = { image = "sheet.png", tile_size = 2 }
        [blocks.ROCK]
        texture = "grey8.png"
        top = "grey16.png"
        north = "rgb16.png"
        [blocks]
        hedge = { texture = "holes.png" }
        fire = { Texture = "strip.png", fps = 12, emit = 9 }
        crate = { side = 5, top = [1, 0], bottom = 0 }
        ink = { colour = "102030c0", kind = "Liquid" }
    "##;
    registry.add_pack(toml, picture).unwrap();
    let id = |name| registry.find(name).unwrap();
    let kinds = ["rock", "hedge", "fire", "ink"].map(|name| registry.kind(id(name)));
    assert_eq!(
        kinds,
        [BlockKind::Opaque, BlockKind::Cutout, BlockKind::Translucent, BlockKind::Liquid]
    );
    assert_eq!(
        (id("rock"), registry.atlas().tile_size()),
        (Registry::standard().find("rock").unwrap(), 32)
    );
    assert!(
        Face::ALL.iter().all(|&face| registry.mean_color(id("rock"), face) == [90, 90, 90, 255])
    );
    let faces = [Face::PosX, Face::PosY].map(|face| registry.mean_color(id("crate"), face));
    assert_eq!(faces, [[2, 1, 9, 255], [1, 0, 9, 255]]);
    let animation = registry.atlas().animation(registry.tile(id("fire"), Face::PosY));
    assert_eq!((animation.frames, animation.rate), (3, 12));
}

#[test]
fn an_error_gives_the_line_and_a_suggestion_and_changes_nothing() {
    for (rest, line, advice) in [
        ("[blocks.b]\ntextrue = 'grey8.png'", 4, "did you mean \"texture\""),
        ("[blocks.b]\ncolor = 'red'", 4, "#rrggbb"),
        ("kind = 'opaqe'", 3, "did you mean \"opaque\""),
        ("[block.b]", 3, "did you mean \"blocks\""),
        ("[blocks.b]\ntop = 'grey8.png'", 3, "for every face"),
        ("texture = 'odd.png'", 3, "make it a square"),
        ("texture = 'text.png'", 3, "save it as a PNG"),
        ("texture = 3", 3, "add an [atlas]"),
        ("fps = 0", 3, "from 1 to 255"),
        ("texture = \"art\\x.png\"", 3, "with / and not"),
        ("[blocks.air]\ncolor = '#000000'", 3, "another name"),
        ("[blocks.a]", 3, "duplicate"),
    ] {
        let (mut registry, toml) =
            (Registry::standard(), format!("[blocks.a]\ncolor = '#ffffff'\n{rest}\n"));
        let PackError { line: found, problem, .. } = registry.add_pack(&toml, picture).unwrap_err();
        assert!(found == line && problem.contains(advice), "{rest}: line {found}: {problem}");
        assert!(registry == Registry::standard());
    }
}
