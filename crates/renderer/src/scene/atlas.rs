//! The atlas on the GPU: one array image with mipmaps, and a table of where each tile is in it.

use ash::vk;
use cuesta_layout::animation;
use cuesta_world::{Atlas, image::RgbaImage};

use super::{
    mipmaps,
    squares::{Square, Squares},
};
use crate::{
    error::{RenderError, Result},
    gpu::{Image, MipLevel, Owned, UploadContext, shader_data::TileData},
};

pub(crate) struct AtlasImage {
    /// It stands in for a plain image that is bound but not read.
    pub(crate) first_layer: Owned<vk::ImageView>,
    pub(crate) image: Image,
    /// Of a layer, in texels.
    pub(crate) side: u32,
    /// Whether any layer has several tiles.
    pub(crate) is_shared: bool,
    pub(super) tiles: Vec<TileData>,
    /// For each tile, whether some block draws it without its clear texels.
    pub(super) cutout_tiles: Vec<bool>,
}

impl AtlasImage {
    /// It must live until its copy has run.
    pub(super) fn new(
        upload: &mut UploadContext,
        atlas: &Atlas,
        cutout_tiles: Vec<bool>,
    ) -> Result<Self> {
        let plan = Squares::plan(atlas, upload.context.limits.max_image_array_layers)
            .ok_or(RenderError::Unsupported("an image with layers enough for the atlas"))?;
        let image = Image::tiles(upload.context, "cuesta atlas", plan.side, plan.layers)?;
        let first_layer = image.layer("cuesta atlas", vk::Format::R8G8B8A8_SRGB, 0)?;

        // Each level has its texels for every layer in turn.
        let blank = |level: u32| {
            vec![[0; 4]; plan.layers as usize * ((plan.side >> level) as usize).pow(2)]
        };
        let mut levels: Vec<Vec<[u8; 4]>> = (0..=plan.side.ilog2()).map(blank).collect();
        let mut tiles = Vec::new();
        for (tile, &square) in atlas.tiles().zip(&plan.squares) {
            let picture = atlas.picture(tile).expect("it is one of the atlas's own tiles");
            let chain =
                mipmaps::chain(&stretched(picture, square.side), cutout_tiles[tile.index()]);
            for (level, (into, texels)) in levels.iter_mut().zip(chain).enumerate() {
                paste(&texels, square, level, plan.side, into);
            }
            let moves = atlas.animation(tile);
            let animation =
                animation::FRAMES.put(moves.frames.into()) | animation::RATE.put(moves.rate.into());
            tiles.push(TileData { square: plan.word(square), animation });
        }
        let mut staged = Vec::new();
        for (level, texels) in levels.iter().enumerate() {
            staged.push(MipLevel { size: plan.side >> level, texels: upload.stage(texels)? });
        }
        upload.fill_image(&image, staged);
        let is_shared = plan.squares.iter().any(|square| square.side < plan.side);
        Ok(Self { first_layer, image, side: plan.side, is_shared, tiles, cutout_tiles })
    }
}

/// Scaled up without smoothing.
fn stretched(picture: &RgbaImage, side: u32) -> RgbaImage {
    RgbaImage::from_fn(side, side, |x, y| {
        picture[(x * picture.width() / side, y * picture.height() / side)]
    })
}

/// Copies one mipmap of a tile into that level of the image.
fn paste(texels: &[[u8; 4]], square: Square, level: usize, layer_side: u32, into: &mut [[u8; 4]]) {
    let [side, layer_side] = [square.side, layer_side].map(|pixels| pixels as usize >> level);
    let top = square.layer as usize * layer_side + square.row as usize * side;
    for (y, row) in texels.chunks(side).enumerate() {
        into[(top + y) * layer_side + square.column as usize * side..][..side].copy_from_slice(row);
    }
}
