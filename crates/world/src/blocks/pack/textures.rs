//! A pack's pictures: single textures, animation strips, and the tiles of a ready-made atlas.

use std::{collections::HashMap, io::Cursor};

use image::{ImageReader, RgbaImage, imageops};

use super::fields::{Item, Problem};
use crate::{Atlas, AtlasTile, Registry};

/// The most pixels in a picture: 8,192 by 8,192.
const MAX_PIXELS: u64 = 1 << 26;
/// The most in all of a pack's pictures, which is what bounds the time to decode them.
const ALL_PIXELS: u64 = 1 << 29;

pub(super) type Read<'a> = dyn FnMut(&str) -> Result<Vec<u8>, String> + 'a;

/// How a file that is not square is taken.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Picture {
    /// As the frames of an animation, at so many a second.
    Strip(u8),
    /// As one picture, which a model's faces show pieces of.
    Whole,
}

#[derive(PartialEq, Eq, Hash)]
enum Name {
    File(String, Picture),
    Tile([u32; 2]),
}

pub(super) struct Textures<'a, 'r> {
    read: &'a mut Read<'r>,
    /// The ready-made atlas, and the edge of its tiles.
    sheet: Option<(RgbaImage, u32)>,
    added: HashMap<Name, AtlasTile>,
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
    fn name(&self, item: Item, picture: Picture) -> Result<Name, Problem> {
        if let Ok(file) = item.text() {
            return Ok(Name::File(file.to_owned(), picture));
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
        picture: Picture,
        registry: &mut Registry,
    ) -> Result<AtlasTile, Problem> {
        let name = self.name(item, picture)?;
        if let Some(&tile) = self.added.get(&name) {
            return Ok(tile);
        }
        let rate = if let Picture::Strip(rate) = picture { rate } else { 0 };
        let tile = match (&name, &self.sheet) {
            (Name::Tile([x, y]), Some((sheet, edge))) => {
                registry.add_animation(&[frame(sheet, x * edge, y * edge, *edge)], rate)
            }
            _ if picture == Picture::Whole => {
                registry.add_picture(&small_enough(self.picture(item)?))
            }
            _ => {
                let frames = strip(&self.picture(item)?).map_err(|why| item.problem(why))?;
                registry.add_animation(&frames, rate)
            }
        };
        let tile = tile.map_err(|error| item.refusal(error))?;
        self.added.insert(name, tile);
        Ok(tile)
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

/// A square of a picture.
fn frame(picture: &RgbaImage, x: u32, y: u32, edge: u32) -> RgbaImage {
    small_enough(imageops::crop_imm(picture, x, y, edge, edge).to_image())
}

/// Scales a picture down if the atlas cannot hold it.
fn small_enough(picture: RgbaImage) -> RgbaImage {
    let [width, height] =
        [picture.width(), picture.height()].map(|side| side.min(Atlas::MAX_TILE_SIZE));
    if (width, height) == picture.dimensions() {
        picture
    } else {
        imageops::thumbnail(&picture, width, height)
    }
}
