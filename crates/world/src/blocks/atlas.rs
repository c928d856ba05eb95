//! All block textures as equal tiles of one image.

use std::{collections::HashMap, sync::Arc};

use glam::Vec4;
use image::{Rgba, RgbaImage};

use super::derived::Derived;
use crate::{Layer, RegistryError, srgb};

/// A texture's place in an [`Atlas`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AtlasTile(u16);

impl AtlasTile {
    /// The tile's number. Tiles count from 0, row by row.
    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// How a tile moves: the tiles that follow it in the atlas are its further frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Animation {
    /// 1 for a still texture.
    pub frames: u8,
    /// Frames a second.
    pub rate: u8,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Texture {
    image: Arc<RgbaImage>,
    /// The bits of its mean colour, in linear light.
    mean: [u32; 4],
    /// The bits of its [`Atlas::rect`], which is asked for once for each quad of a mesh.
    rect: [u32; 4],
    animation: Animation,
    /// What its alpha suggests; in the first frame of an animation, that of them all.
    layer: Layer,
}

/// The textures of a [`Registry`](crate::Registry), as a grid of square tiles.
///
/// Tiles are as large as the largest texture; smaller textures are scaled up without smoothing.
/// That is done only for whoever asks: [`Atlas::picture`] has each at its own size.
/// Clones share their pixels, and comparing an atlas with its clone is immediate.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Atlas {
    textures: Arc<Vec<Texture>>,
    tile_size: u32,
    /// A ready-made strip keeps its single column.
    is_strip: bool,
    white: Option<AtlasTile>,
    /// Of all the textures, each counted as a square.
    pixels: u64,
    derived: Arc<HashMap<Derived, AtlasTile>>,
}

impl Atlas {
    /// The most tiles in an atlas.
    pub const MAX_TILES: usize = 16_384;
    /// The longest edge of a texture, in pixels.
    pub const MAX_TILE_SIZE: u32 = 256;
    /// The most pixels in all the textures, each at its own size and counted as a square.
    pub const MAX_PIXELS: u64 = 1 << 27;

    pub(crate) fn new(is_strip: bool) -> Self {
        Self {
            textures: Arc::default(),
            tile_size: 1,
            is_strip,
            white: None,
            pixels: 0,
            derived: Arc::default(),
        }
    }

    /// Refuses textures that are too large or too many, or that are not square unless they `may_be_oblong`.
    pub(crate) fn check(
        &self,
        textures: &[&RgbaImage],
        may_be_oblong: bool,
    ) -> Result<(), RegistryError> {
        let mut pixels = self.pixels;
        for (width, height) in textures.iter().map(|texture| texture.dimensions()) {
            let fits = [width, height].iter().all(|side| (1..=Self::MAX_TILE_SIZE).contains(side));
            if !fits || (width != height && !may_be_oblong) {
                return Err(RegistryError::TextureSize { width, height });
            }
            pixels += u64::from(width.max(height)).pow(2);
        }
        if self.textures.len() + textures.len() > Self::MAX_TILES || pixels > Self::MAX_PIXELS {
            return Err(RegistryError::TooManyTextures);
        }
        Ok(())
    }

    pub(crate) fn add(&mut self, texture: &RgbaImage) -> Result<AtlasTile, RegistryError> {
        self.check(&[texture], true)?;
        let (width, height) = texture.dimensions();
        self.tile_size = self.tile_size.max(width).max(height);
        self.pixels += u64::from(width.max(height)).pow(2);
        let layer = |texel: &Rgba<u8>| match texel[3] {
            u8::MAX => Layer::Opaque,
            0 => Layer::Cutout,
            _ => Layer::Translucent,
        };
        let weighted = |texel: Vec4| texel.truncate().extend(1.0) * texel.w;
        let sum: Vec4 = texture.pixels().map(|texel| weighted(srgb::decode(texel.0))).sum();
        let mean = (sum.truncate() / sum.w.max(1e-9)).extend(sum.w / (width * height) as f32);
        Arc::make_mut(&mut self.textures).push(Texture {
            image: Arc::new(texture.clone()),
            mean: mean.to_array().map(f32::to_bits),
            rect: [0; 4],
            animation: Animation { frames: 1, rate: 0 },
            layer: texture.pixels().map(layer).max().unwrap_or(Layer::Opaque),
        });
        self.place_last_tile();
        Ok(AtlasTile(self.textures.len() as u16 - 1))
    }

    /// Gives the last tile its rectangle, and moves the others if the grid has grown for it.
    fn place_last_tile(&mut self) {
        let grid = self.grid();
        let textures = Arc::make_mut(&mut self.textures);
        let rect = |index: usize| rect_in(grid, AtlasTile(index as u16)).map(f32::to_bits);
        let has_grown = textures[0].rect != rect(0);
        let first = if has_grown { 0 } else { textures.len() - 1 };
        for (index, texture) in textures.iter_mut().enumerate().skip(first) {
            texture.rect = rect(index);
        }
    }

    pub(crate) fn add_frames(
        &mut self,
        frames: &[RgbaImage],
        rate: u8,
    ) -> Result<AtlasTile, RegistryError> {
        let count = u8::try_from(frames.len()).ok().filter(|&count| count > 0);
        let animation =
            Animation { frames: count.ok_or(RegistryError::Frames(frames.len()))?, rate };
        let first = self.textures.len();
        self.check(&frames.iter().collect::<Vec<_>>(), false)?;
        frames.iter().try_for_each(|frame| self.add(frame).map(drop))?;
        let added = &mut Arc::make_mut(&mut self.textures)[first..];
        added[0].animation = animation;
        added[0].layer = added.iter().map(|frame| frame.layer).fold(Layer::Opaque, Layer::max);
        Ok(AtlasTile(first as u16))
    }

    /// The tile that has the same frames as one of another atlas. It is added if there is none.
    pub(crate) fn import(
        &mut self,
        other: &Self,
        tile: AtlasTile,
    ) -> Result<AtlasTile, RegistryError> {
        let Some(first) = other.textures.get(tile.index()) else { return Ok(self.or_white(None)) };
        let Animation { frames, rate } = first.animation;
        let theirs = &other.textures[tile.index()..][..frames.into()];
        let is_same = |(a, b): (&Texture, &Texture)| {
            (a.mean, a.animation) == (b.mean, b.animation) && a.image == b.image
        };
        let mut runs = self.textures.windows(theirs.len());
        match runs.position(|ours| ours.iter().zip(theirs).all(is_same)) {
            Some(index) => Ok(AtlasTile(index as u16)),
            None if frames == 1 => self.add(&first.image),
            None => self
                .add_frames(&theirs.iter().map(|it| (*it.image).clone()).collect::<Vec<_>>(), rate),
        }
    }

    /// The tile that is made from others in some way. It is made only once.
    pub(crate) fn derive(&mut self, derived: Derived) -> Result<AtlasTile, RegistryError> {
        if let Some(&tile) = self.derived.get(&derived) {
            return Ok(tile);
        }
        let Animation { frames, rate } = derived.animation(self);
        let frames: Vec<_> = (0..frames).map(|frame| derived.frame(self, frame)).collect();
        let tile = self.add_frames(&frames, rate)?;
        Arc::make_mut(&mut self.derived).insert(derived, tile);
        Ok(tile)
    }

    /// One frame of a tile that this atlas has. A short animation starts again.
    pub(crate) fn frame(&self, tile: AtlasTile, frame: u8) -> &RgbaImage {
        &self.textures[tile.index() + usize::from(frame % self.animation(tile).frames)].image
    }

    /// The layer that a tile's alpha suggests.
    pub(crate) fn layer(&self, tile: AtlasTile) -> Layer {
        self.textures.get(tile.index()).map_or(Layer::Opaque, |texture| texture.layer)
    }

    /// A tile's picture as it was given, at its own size, unless this atlas lacks it.
    pub fn picture(&self, tile: AtlasTile) -> Option<&RgbaImage> {
        self.textures.get(tile.index()).map(|texture| &*texture.image)
    }

    /// How a tile moves.
    pub fn animation(&self, tile: AtlasTile) -> Animation {
        self.textures.get(tile.index()).map_or(Animation { frames: 1, rate: 0 }, |t| t.animation)
    }

    /// A tile's mean colour in linear light, weighted by alpha, and its mean alpha.
    pub(crate) fn mean(&self, tile: AtlasTile) -> Vec4 {
        self.textures.get(tile.index()).map_or(Vec4::ZERO, |t| t.mean.map(f32::from_bits).into())
    }

    pub(crate) fn ensure_white(&mut self) -> Result<(), RegistryError> {
        if self.white.is_none() {
            self.white = Some(self.add(&RgbaImage::from_pixel(1, 1, Rgba([255; 4])))?);
        }
        Ok(())
    }

    /// The tile that a block's face shows: its own, or the white one that plain colours share.
    #[inline]
    pub(crate) fn or_white(&self, tile: Option<AtlasTile>) -> AtlasTile {
        tile.or(self.white).unwrap_or(AtlasTile(0))
    }

    /// Every tile, in order.
    pub fn tiles(&self) -> impl ExactSizeIterator<Item = AtlasTile> + use<> {
        (0..self.textures.len() as u16).map(AtlasTile)
    }

    /// The edge of every tile, in pixels.
    pub fn tile_size(&self) -> u32 {
        self.tile_size
    }

    /// Tiles across and down.
    fn grid(&self) -> (u32, u32) {
        let count = self.textures.len() as u32;
        let across = if self.is_strip { 1 } else { (count - 1).isqrt() + 1 };
        (across, count.div_ceil(across))
    }

    /// A tile's rectangle in [`Atlas::image`], as `[left, top, right, bottom]` from 0 to 1.
    #[inline]
    pub fn rect(&self, tile: AtlasTile) -> [f32; 4] {
        match self.textures.get(tile.index()) {
            Some(texture) => bytemuck::cast(texture.rect),
            None => self.rect_of_foreign(tile),
        }
    }

    /// Where a tile that this atlas lacks would be.
    #[cold]
    fn rect_of_foreign(&self, tile: AtlasTile) -> [f32; 4] {
        rect_in(self.grid(), tile)
    }

    /// One tile's pixels. A tile that this atlas lacks is clear.
    pub fn tile_image(&self, tile: AtlasTile) -> RgbaImage {
        let size = self.tile_size;
        match self.textures.get(tile.index()) {
            Some(Texture { image: texture, .. }) => RgbaImage::from_fn(size, size, |x, y| {
                texture[(x * texture.width() / size, y * texture.height() / size)]
            }),
            None => RgbaImage::new(size, size),
        }
    }

    /// The whole atlas, in sRGB with straight alpha.
    pub fn image(&self) -> RgbaImage {
        let (across, down) = self.grid();
        let size = self.tile_size;
        let mut image = RgbaImage::new(across * size, down * size);
        for tile in self.tiles() {
            let x = u32::from(tile.0) % across * size;
            let y = u32::from(tile.0) / across * size;
            image::imageops::replace(&mut image, &self.tile_image(tile), x.into(), y.into());
        }
        image
    }
}

/// A tile's rectangle in a grid of so many tiles across and down.
fn rect_in((across, down): (u32, u32), tile: AtlasTile) -> [f32; 4] {
    let column = u32::from(tile.0) % across;
    let row = u32::from(tile.0) / across;
    let u = |c: u32| c as f32 / across as f32;
    let v = |r: u32| r as f32 / down as f32;
    [u(column), v(row), u(column + 1), v(row + 1)]
}
