//! A pack's pictures: single textures, animation strips, and the tiles of a ready-made atlas.

use std::{collections::HashMap, io::Cursor};

use image::{ImageReader, RgbaImage, imageops};

use super::fields::{Item, Problem};
use crate::{Atlas, AtlasTile, BlockKind, Registry};

/// The most pixels in a picture: 8,192 by 8,192.
const MAX_PIXELS: u64 = 1 << 26;
/// The most in all of a pack's pictures, which is what bounds the time to decode them.
const ALL_PIXELS: u64 = 1 << 29;

pub(super) type Read<'a> = dyn FnMut(&str) -> Result<Vec<u8>, String> + 'a;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Texture {
    pub(super) tile: AtlasTile,
    /// What its alpha suggests.
    pub(super) kind: BlockKind,
}

#[derive(PartialEq, Eq, Hash)]
enum Name {
    File(String, u8),
    Tile([u32; 2]),
}

pub(super) struct Textures<'a, 'r> {
    read: &'a mut Read<'r>,
    /// The ready-made atlas, and the edge of its tiles.
    sheet: Option<(RgbaImage, u32)>,
    added: HashMap<Name, Texture>,
    pixels: u64,
}

impl<'a, 'r> Textures<'a, 'r> {
    pub(super) fn new(atlas: Option<Item>, read: &'a mut Read<'r>) -> Result<Self, Problem> {
        let mut textures = Self { read, sheet: None, added: HashMap::new(), pixels: 0 };
        let Some(atlas) = atlas else { return Ok(textures) };
        let fields = atlas.fields(&["image", "tile_size"])?;
        let (Some(image), Some(size)) = (fields.get("image"), fields.get("tile_size")) else {
            return Err(atlas.problem("give the atlas an image = \"FILE.png\" and a tile_size"));
        };
        let sheet = textures.picture(image)?;
        let (width, height) = sheet.dimensions();
        let edge = size.integer(1..=width.min(height))?;
        if width % edge != 0 || height % edge != 0 {
            return Err(size.problem(format!("choose a tile_size that divides {width}×{height}")));
        }
        textures.sheet = Some((sheet, edge));
        Ok(textures)
    }

    fn picture(&mut self, item: Item) -> Result<RgbaImage, Problem> {
        let name = item.text()?;
        let bytes = (self.read)(name).map_err(|why| item.problem(why))?;
        let unreadable = |why: &dyn std::fmt::Display| {
            item.problem(format!("{name:?} cannot be read ({why}); save it as a PNG"))
        };
        let reader = || ImageReader::new(Cursor::new(&bytes)).with_guessed_format();
        let size = reader().map_err(|e| unreadable(&e))?.into_dimensions();
        let (width, height) = size.map_err(|e| unreadable(&e))?;
        if !(1..=MAX_PIXELS).contains(&(u64::from(width) * u64::from(height))) {
            let text =
                format!("{name:?} is {width}×{height}; scale it to at most {MAX_PIXELS} pixels");
            return Err(item.problem(text));
        }
        self.pixels += u64::from(width) * u64::from(height);
        if self.pixels > ALL_PIXELS {
            return Err(item.problem(format!(
                "the pictures have over {ALL_PIXELS} pixels in all; scale them down"
            )));
        }
        let picture = reader().map_err(|e| unreadable(&e))?.decode();
        Ok(picture.map_err(|e| unreadable(&e))?.into_rgba8())
    }

    /// A file's name, a tile's number, or a tile's `[column, row]`.
    fn name(&self, item: Item, rate: u8) -> Result<Name, Problem> {
        if let Ok(file) = item.text() {
            return Ok(Name::File(file.to_owned(), rate));
        }
        let advice = "give a file's name in double quotes, or add an [atlas] to take tiles from";
        let (sheet, edge) = self.sheet.as_ref().ok_or_else(|| item.problem(advice))?;
        let across = sheet.width() / edge;
        let down = sheet.height() / edge;
        Ok(Name::Tile(match item.pair() {
            Some([column, row]) => [column.integer(0..=across - 1)?, row.integer(0..=down - 1)?],
            None => item.integer(0..=across * down - 1).map(|n| [n % across, n / across])?,
        }))
    }

    pub(super) fn get(
        &mut self,
        item: Item,
        rate: u8,
        registry: &mut Registry,
    ) -> Result<Texture, Problem> {
        let name = self.name(item, rate)?;
        if let Some(&texture) = self.added.get(&name) {
            return Ok(texture);
        }
        let frames = match (&name, &self.sheet) {
            (Name::Tile([x, y]), Some((sheet, edge))) => {
                vec![frame(sheet, x * edge, y * edge, *edge)]
            }
            _ => strip(&self.picture(item)?).map_err(|why| item.problem(why))?,
        };
        let alphas = || frames.iter().flat_map(RgbaImage::pixels).map(|texel| texel[3]);
        let kind = match () {
            () if alphas().all(|alpha| alpha == 255) => BlockKind::Opaque,
            () if alphas().all(|alpha| alpha == 255 || alpha == 0) => BlockKind::Cutout,
            () => BlockKind::Translucent,
        };
        let tile = registry.add_animation(&frames, rate).map_err(|error| item.problem(error))?;
        self.added.insert(name, Texture { tile, kind });
        Ok(Texture { tile, kind })
    }
}

/// The frames of a column or a row of squares.
fn strip(picture: &RgbaImage) -> Result<Vec<RgbaImage>, String> {
    let (width, height) = picture.dimensions();
    let edge = width.min(height);
    let length = width.max(height);
    if length % edge != 0 || length / edge > 255 {
        return Err(format!(
            "the picture is {width}×{height}; make it a square, or a strip of up to 255 squares"
        ));
    }
    let starts = (0..length).step_by(edge as usize);
    Ok(starts.map(|start| frame(picture, start % width, start % height, edge)).collect())
}

/// A square of a picture, scaled down if the atlas cannot hold it.
fn frame(picture: &RgbaImage, x: u32, y: u32, edge: u32) -> RgbaImage {
    let square = imageops::crop_imm(picture, x, y, edge, edge).to_image();
    match edge > Atlas::MAX_TILE_SIZE {
        true => imageops::thumbnail(&square, Atlas::MAX_TILE_SIZE, Atlas::MAX_TILE_SIZE),
        false => square,
    }
}
