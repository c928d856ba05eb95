//! The built-in pictures. Each is one of Cuesta's own, painted again in a block's colour.

use cuesta_world::{AtlasTile, FaceLook, Registry, RegistryError};
use image::{Rgba, RgbaImage};
use rustc_hash::FxHashMap;

use super::material::{Material, tint_of};
use crate::tables::{self, look_up};

const COLORS: &str = include_str!("../../data/colors.txt");
const TEXTURES: &str = include_str!("../../data/textures.txt");
/// The mean of a picture that a tint multiplies.
const UNDER_A_TINT: [u8; 3] = [216; 3];

/// Those that a registry has been given.
#[derive(Default)]
pub(super) struct Painted {
    /// By their name in the table and their colour.
    tiles: FxHashMap<(&'static str, [u8; 3]), AtlasTile>,
    /// By the name of a block, which may have thousands of states.
    materials: FxHashMap<String, Material>,
}

impl Painted {
    pub(super) fn material(
        &mut self,
        block: &str,
        registry: &mut Registry,
    ) -> Result<Material, RegistryError> {
        if let Some(&material) = self.materials.get(block) {
            return Ok(material);
        }
        let color = color_of(block);
        let tint = tint_of(block).filter(|_| color.is_none());
        let names = look_up(TEXTURES, block).expect("the last pattern fits every name");
        let names: Vec<&'static str> = names.split('/').collect();
        let [side, top, bottom] = [0, 1, 2].map(|index| -> Result<_, RegistryError> {
            let name = names.get(index).unwrap_or(&names[0]);
            let look =
                FaceLook::textured(self.tile(name, color.unwrap_or(UNDER_A_TINT), registry)?);
            Ok(tint.filter(|_| !name.starts_with('=')).map_or(look, |tint| look.tint(tint)))
        });
        let material = Material { side: side?, top: top?, bottom: bottom?, front: None };
        self.materials.insert(block.to_owned(), material);
        Ok(material)
    }

    fn tile(
        &mut self,
        name: &'static str,
        color: [u8; 3],
        registry: &mut Registry,
    ) -> Result<AtlasTile, RegistryError> {
        if let Some(&tile) = self.tiles.get(&(name, color)) {
            return Ok(tile);
        }
        let tile = registry.add_texture(&paint(name, color))?;
        self.tiles.insert((name, color), tile);
        Ok(tile)
    }
}

/// One that its biome tints has none.
pub(crate) fn color_of(block: &str) -> Option<[u8; 3]> {
    tables::color(look_up(COLORS, block)?)
}

fn paint(name: &str, color: [u8; 3]) -> RgbaImage {
    match name {
        // Its stem stays green.
        "flower" => recolored(own("poppy"), color, |_, Rgba([red, green, ..])| red > green),
        // The lightest stones of the gravel give the places of its grains.
        "ore" => {
            let gravel = own("gravel");
            let mean = mean_brightness(gravel.pixels());
            recolored(own("rock"), color, |[x, y], _| {
                brightness(gravel.get_pixel(x, y)) > 1.12 * mean
            })
        }
        _ => name.strip_prefix('=').map_or_else(|| recolored(own(name), color, |_, _| true), own),
    }
}

/// One of the default pack's pictures.
fn own(name: &str) -> RgbaImage {
    let file = cuesta_assets::file(&format!("textures/{name}.png"))
        .expect("the table names real pictures");
    image::load_from_memory(file).expect("they are PNG files").into_rgba8()
}

fn brightness(Rgba([red, green, blue, _]): &Rgba<u8>) -> f32 {
    0.3 * f32::from(*red) + 0.6 * f32::from(*green) + 0.1 * f32::from(*blue)
}

fn mean_brightness<'a>(pixels: impl Iterator<Item = &'a Rgba<u8>>) -> f32 {
    let seen: Vec<f32> = pixels.filter(|pixel| pixel[3] > 0).map(brightness).collect();
    seen.iter().sum::<f32>() / seen.len() as f32
}

/// The chosen pixels get a colour as their mean, and keep their light and shade and their alpha.
fn recolored(
    mut picture: RgbaImage,
    color: [u8; 3],
    is_chosen: impl Fn([u32; 2], Rgba<u8>) -> bool,
) -> RgbaImage {
    let chosen =
        picture.enumerate_pixels_mut().filter(|(x, y, pixel)| is_chosen([*x, *y], **pixel));
    let chosen: Vec<&mut Rgba<u8>> = chosen.map(|(.., pixel)| pixel).collect();
    let mean = mean_brightness(chosen.iter().map(|pixel| &**pixel));
    for pixel in chosen {
        let shade = brightness(pixel) / mean;
        pixel.0[..3].copy_from_slice(&color.map(|channel| (f32::from(channel) * shade) as u8));
    }
    picture
}
